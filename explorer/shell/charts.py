"""Shows Plotly figures.

`st.plotly_chart` draws afresh whenever its figure changes, which loses the zoom at every click. It
reports no clicks in 3-D, and saves large figures as a bitmap inside an SVG. So charts are a small
component of our own, on the plotly.js that the plotly package ships.
"""

import re
from collections.abc import Callable
from importlib import resources
from typing import Any, NamedTuple

import plotly.graph_objects as go
import streamlit as st
from plotly.io.json import to_json_plotly
from streamlit.components.v1 import declare_component

from explorer.shell.components import mount


class Serialised(NamedTuple):
    """A figure as it is sent, for one that is worth keeping between runs."""

    text: str
    height: int

    @classmethod
    def of(cls, figure: go.Figure) -> "Serialised":
        return cls(figure.to_json(validate=False), figure.layout.height)


def chart(
    figure: go.Figure | Serialised,
    key: str,
    *,
    overlay: dict[str, list[dict[str, Any]]] | None = None,
    on_click: Callable[[Any], None] | None = None,
    viewpoint: str | None = None,
    filename: str | None = None,
    scroll_zoom: bool = False,
) -> None:
    """Show a figure at the width of its container.

    `on_click` is called with the `customdata` of a clicked point, before the page runs again. The
    user's zoom and camera last for as long as `viewpoint` stays the same; without one, until the
    figure changes. An `overlay` adds `traces` or `shapes`; the browser changes shapes on their own.
    """
    text, height = figure if isinstance(figure, Serialised) else Serialised.of(figure)
    data = {
        "script": _plotly_address(),
        "figure": text,
        "overlay": to_json_plotly(overlay or {}),
        "height": height,
        "filename": file_stem(filename or key),
        "viewpoint": viewpoint or str(hash(text)),
        "clickable": on_click is not None,
        "scrollZoom": scroll_zoom or "gl3d",
    }
    mount("chart", key, data, on_click)


def file_stem(name: str) -> str:
    """A landscape's name as part of a file name."""
    return re.sub(r"[^\w.=-]+", "-", name).strip("-.")[:100] or "lonscape"


def _plotly_address() -> str:
    # Declaring a folder as a component is how an app has Streamlit serve files from outside its own.
    served = declare_component("plotly", path=str(resources.files("plotly") / "package_data"))
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{'/' if base else ''}{base}/component/{served.name}/plotly.min.js"
