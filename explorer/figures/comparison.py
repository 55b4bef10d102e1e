"""Figures over many landscapes. Each marker's `customdata` is a landscape's name."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.figures.theme import COLOURS, MUTED, SYMBOLS, plain, themed, translucent

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
# How far apart coinciding markers are set, as shares of the width and the height
_SPREAD = np.array([0.0045, 0.013])


def distribution_figure(families: pd.DataFrame, metric: str, title: str) -> go.Figure:
    """A box for each condition and footing, over one marker for each family of repeats."""
    levels, axis = _scaled(families[metric], title)
    figure = go.Figure()
    for name, colour, _, group in _series(families):
        figure.add_box(
            y=levels[group.index],
            name=name.replace(" · ", "<br>").replace("scaling, ", "scaling,<br>"),
            customdata=group["name"].tolist(),
            hovertext=[
                f"{plain(label)}<br>{value:.4g}"
                + (f", the median of {repeats} repeats" if repeats > 1 else "")
                for label, value, repeats in zip(
                    group["family"], group[metric], group["repeats"], strict=True
                )
            ],
            hoverinfo="text",
            hoveron="points",
            boxpoints="all",
            jitter=0.6,
            pointpos=0,
            marker={"color": colour, "size": 7, "opacity": 0.8},
            line={"color": colour, "width": 1.2},
            fillcolor=translucent(colour, 0.12),
        )
    return themed(figure, height=300, showlegend=False, margin={"t": 8}, yaxis=axis)


def difficulty_figure(
    table: pd.DataFrame, metric: str, difficulty: str, titles: tuple[str, str]
) -> go.Figure:
    """A metric against difficulty. Landscapes of infinite difficulty sit on a line above the rest."""
    (x, x_axis), (y, y_axis) = _scaled(table[metric], titles[0]), _scaled(table[difficulty], titles[1])
    figure = go.Figure()
    if (unsolved := np.isinf(y)).any():
        solved = y[~unsolved] if not unsolved.all() else pd.Series([0.0])
        never = solved.max() + 0.2 * (np.ptp(solved) or solved.max() or 1)
        y = y.mask(unsolved, never)
        figure.add_hline(
            never,
            line={"color": MUTED, "dash": "dot", "width": 1},
            layer="below",
            label={"text": "no hit", "textposition": "start", "padding": 8},
        )
    places = _set_apart(pd.DataFrame({"x": x, "y": y}))
    for name, colour, symbol, group in _series(table):
        figure.add_scatter(
            x=places["x"][group.index],
            y=places["y"][group.index],
            name=name,
            showlegend=True,
            mode="markers",
            customdata=group["name"].tolist(),
            hovertext=[
                f"{plain(label)}<br>{titles[0]} {value:.4g}<br>{titles[1]} "
                + (f"{cost:,.6g}" if cost < np.inf else "never")
                for label, value, cost in zip(group["name"], group[metric], group[difficulty], strict=True)
            ],
            hoverinfo="text",
            marker={"color": colour, "symbol": symbol + "-open" * bool(group["sampled"].any()), "size": 8},
        )
    return themed(figure, height=520, xaxis=x_axis, yaxis=y_axis)


def _set_apart(places: pd.DataFrame) -> pd.DataFrame:
    """Markers that coincide go on a small spiral, so that each can be seen and clicked."""
    turn = places.groupby(["x", "y"]).cumcount().to_numpy()
    crowd = places.groupby(["x", "y"])["x"].transform("size").to_numpy()
    radius = np.sqrt(turn * np.minimum(1, 25 / crowd))
    spiral = radius[:, None] * np.column_stack([np.cos(turn * _GOLDEN_ANGLE), np.sin(turn * _GOLDEN_ANGLE)])
    return places + spiral * _SPREAD * (places.max() - places.min()).to_numpy()


def _series(table: pd.DataFrame) -> list[tuple[str, str, str, pd.DataFrame]]:
    """Name, colour, symbol and rows. Colour and symbol follow the condition; footings are kept apart."""
    conditions = sorted(table["condition"].unique(), key=lambda name: (len(name), name))
    mixed = table["footing"].nunique() > 1
    series = []
    for index, condition in enumerate(conditions):
        style = COLOURS[index % len(COLOURS)], SYMBOLS[index % len(SYMBOLS)]
        for footing, group in table[table["condition"] == condition].groupby("footing"):
            series.append((plain(f"{condition} · {footing}" if mixed else condition), *style, group))
    return series


def _scaled(values: pd.Series, title: str) -> tuple[pd.Series, dict[str, Any]]:
    """Levels and their axis. Counts that span powers of ten are logarithmic, with a place for zero."""
    values = values.astype(float)
    positive = values[np.isfinite(values) & (values > 0)]
    if positive.empty or values.min() < 0 or positive.max() <= 50 * positive.min():
        return values, {"title": title}
    low, high = np.floor(np.log10(positive.min())), np.log10(positive.max())
    powers = np.arange(low, np.floor(high) + 1, (high - low) // 8 + 1)
    ticks = {power: f"{10**power:,.8g}" for power in powers.tolist()}
    zero = low - 0.12 * (high - low)
    if values.min() == 0:
        ticks[zero] = "0"
    axis = {"title": title, "tickvals": list(ticks), "ticktext": list(ticks.values())}
    return np.log10(values.mask(values == 0, 10**zero)), axis
