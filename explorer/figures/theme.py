"""One look for every figure, legible on light and dark pages and to colour-blind readers."""

import html
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's palette, with grey for its black, which a dark page would swallow.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b800", "#8a8f98")
# Series differ in shape as well, so that colour is never the only cue.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "triangle-down", "pentagon")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
# From worst to best: viridis without its darkest end.
SEQUENTIAL = ("#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725")
HIT = "#e8590c"
SELECTION = "#d6338a"
MUTED = "#8a8f98"
GRID = "rgba(138,143,152,0.2)"

_AXIS = {"gridcolor": GRID, "linecolor": GRID, "zeroline": False, "automargin": True, "exponentformat": "e"}
_TEMPLATE = go.layout.Template(
    layout={
        "font": {"family": '"Source Sans", "Helvetica Neue", Arial, sans-serif', "size": 13},
        "colorway": COLOURS,
        "paper_bgcolor": "white",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 8, "t": 32, "b": 8},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "polar": {
            "bgcolor": "rgba(0,0,0,0)",
            "angularaxis": {"gridcolor": GRID},
            "radialaxis": {"gridcolor": GRID},
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
    }
)


def themed(figure: go.Figure, *, height: int = 360, **layout: Any) -> go.Figure:
    """Give a figure our template, in place of the one that importing Streamlit makes the default.

    It is dark on white. A page puts in its own text and background colours as it draws.
    """
    figure.layout.template = _TEMPLATE
    return figure.update_layout(height=height, **layout)


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity:.3f})"


def plain(text: object, longest: int = 80) -> str:
    """Users' text for a name, title or hover label, where Plotly would otherwise read tags and links."""
    whole = str(text)
    shown = whole if len(whole) <= longest else whole[: longest - 1] + "…"
    return html.escape(shown, quote=False).replace("%{", "&#37;{")
