"""A local optima network, in a force layout or with fitness as height."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.figures.canvas import Canvas, View
from explorer.figures.scale import FitnessScale, is_level
from explorer.figures.theme import COLOURS, GRID, HIT, MUTED, SEQUENTIAL, SYMBOLS, plain, themed, translucent

_Series = tuple[str, np.ndarray, dict[str, Any]]  # a name in the legend, rows of the optima, and their style

_MOST_ARROWS = 350


def network_figure(
    optima: pd.DataFrame,
    edges: pd.DataFrame,
    *,
    maximise: bool,
    view: View = "force",
    fitness_title: str = "Fitness",
    hit_title: str = "Hit",
    arrows: bool = False,
    groups: pd.Categorical | None = None,
    height: int = 560,
) -> go.Figure:
    """Draw `optima` (label, fitness, hit, basin_size, x, y) and all of `edges` (source, target, weight).

    Edge ends are row numbers of `optima`, and so is each marker's `customdata`.
    Colour shows the fitness, or else each optimum's category in `groups`. A `sink` column marks the traps,
    and `hops_to_best` those that tie for the best.
    """
    hit = optima["hit"].to_numpy(bool)
    canvas = Canvas(optima, view)
    scale, sizes = canvas.scale, canvas.sizes
    traces = _edge_traces(canvas, edges[edges["source"] != edges["target"]], arrows)

    hover = _hover_texts(optima, fitness_title)
    # The best are drawn last, on top.
    order = np.argsort(scale.levels if maximise else -scale.levels, kind="stable")
    others, hits = order[~hit[order]], order[hit[order]]
    if groups is None:
        sink = optima["sink"].to_numpy(bool) if "sink" in optima else np.zeros(len(optima), bool)
        series = _by_fitness(others, sink, scale, maximise, fitness_title if view == "force" else None)
    else:
        series = _by_group(others, groups)
    outline = {"color": translucent(MUTED, 0.9), "width": 0 if canvas.crowded else 0.6}
    for name, rows, style in series:
        symbol = style["symbol"] if view != "3d" or style["symbol"] == "circle" else "square"
        size = sizes[rows] * (1.15 if symbol.startswith("triangle") else 1)
        marker = style | {"symbol": symbol, "size": size, "opacity": 0.95, "line": outline}
        traces.append(canvas.markers(rows, name, marker, hover))
    if hits.size:
        star = {"symbol": "diamond", "size": np.maximum(sizes[hits], 9 if hits.size < 200 else 3)}
        if view != "3d":  # which has no stars
            star = {"symbol": "star", "size": np.maximum(1.3 * sizes[hits], 16 if hits.size < 200 else 6)}
        marker = star | {"color": HIT, "opacity": 1, "line": {"color": "#ffb380", "width": 0.7}}
        traces.append(canvas.markers(hits, hit_title, marker, hover))
    elif len(optima) > 1 and np.ptp(scale.levels):
        best = (
            order[optima["hops_to_best"].to_numpy()[order] == 0] if "hops_to_best" in optima else order[-1:]
        )
        frame = {"symbol": "diamond-open", "size": 1.3 * sizes[best] + 8, "color": HIT, "line": {"width": 2}}
        traces.append(canvas.markers(best, "Best", frame, hover))

    fitness_axis = {"title": {"text": fitness_title}} | scale.axis()
    legend = {"itemsizing": "constant", "itemclick": False, "itemdoubleclick": False}
    return themed(go.Figure(traces), height=height, legend=legend, **_axes(view, fitness_axis, canvas.places))


def _by_fitness(
    rows: np.ndarray, sink: np.ndarray, scale: FitnessScale, maximise: bool, bar_title: str | None
) -> list[_Series]:
    if not rows.size:
        return []
    low, high = scale.levels[rows].min(), scale.levels[rows].max()
    varies = not is_level(scale.levels[rows])
    bar = {
        "title": {"text": bar_title},
        "thickness": 10,
        "len": 0.6,
        "outlinewidth": 0,
        "exponentformat": "e",
    }
    colours = {
        "colorscale": list(SEQUENTIAL if maximise else SEQUENTIAL[::-1]),
        "cmin": low,
        "cmax": high,
        "colorbar": bar | scale.axis(),
    }
    series: list[_Series] = []
    for name, symbol, chosen in [("Optimum", "circle", ~sink), ("Sink", "triangle-down", sink)]:
        if (own := rows[chosen[rows]]).size:
            with_bar = bool(bar_title and not series)
            shaded = colours | {"color": scale.levels[own], "showscale": with_bar}
            series.append((name, own, {"symbol": symbol} | (shaded if varies else {"color": SEQUENTIAL[2]})))
    return series


def _by_group(rows: np.ndarray, groups: pd.Categorical) -> list[_Series]:
    styles = itertools.cycle(zip(COLOURS, SYMBOLS, strict=True))
    return [
        (plain(name, 30), own, {"color": colour, "symbol": symbol})
        for code, (name, (colour, symbol)) in enumerate(zip(groups.categories, styles, strict=False))
        if (own := rows[groups.codes[rows] == code]).size
    ]


def _edge_traces(canvas: Canvas, edges: pd.DataFrame, arrows: bool) -> list[dict[str, Any]]:
    """A trace has one width, so edges go in three classes of weight."""
    if edges.empty:
        return []
    opacity = float(np.clip(8 / np.sqrt(len(edges)), 0.1, 0.5))
    weights = edges["weight"].to_numpy(float)
    classes = np.searchsorted(np.quantile(weights, [0.6, 0.9]), weights)
    traces = [
        canvas.lines(edges[classes == index], MUTED, width, opacity * emphasis)
        for index, (width, emphasis) in enumerate([(0.8, 1), (1.3, 1.2), (2, 1.4)])
        if (classes == index).any()
    ]
    if arrows and canvas.type == "scatter" and len(edges) <= _MOST_ARROWS:
        starts, ends = canvas.ends(edges)
        head = {"symbol": "arrow", "angleref": "previous", "size": np.tile([0, 8, 0], len(edges))}
        marker = head | {"color": MUTED, "line": {"width": 0}}
        traces.append(canvas.segments(starts, starts + 0.7 * (ends - starts), mode="markers", marker=marker))
    return traces


def _hover_texts(optima: pd.DataFrame, fitness_title: str) -> np.ndarray:
    rows = zip(
        optima["label"].tolist(),
        optima["fitness"].tolist(),
        optima["basin_size"].astype(float).tolist(),
        strict=True,
    )
    return np.array(
        [
            f"{plain(label)}<br>{fitness_title} {fitness:.6g}"
            + (f" · basin {basin:,.6g}" if basin >= 0 else "")
            for label, fitness, basin in rows
        ],
        dtype=object,
    )


def _axes(view: View, fitness_axis: dict[str, Any], places: np.ndarray) -> dict[str, Any]:
    hidden = {"visible": False}
    if view == "3d":
        floor = {"title": {"text": ""}, "showticklabels": False, "showspikes": False}
        walls = {"showbackground": False, "gridcolor": GRID, "zeroline": False}
        scene = {
            "xaxis": floor | walls,
            "yaxis": floor | walls,
            "zaxis": fitness_axis | walls | {"showspikes": False},
            "aspectratio": {"x": 1.25, "y": 1.25, "z": 0.85},
            "camera": {"eye": {"x": 1.15, "y": 1.15, "z": 0.5}, "center": {"z": -0.12}},
        }
        return {"scene": scene}
    # Fixed ranges keep the picture still as the selection changes. A few nodes need not fill it.
    room = 0.06 + 0.6 / len(places)
    low, high = places.min(axis=0), places.max(axis=0)
    margins = np.where(high > low, room * (high - low), np.maximum(np.abs(high), 1))
    x, y = ({"range": ends} for ends in np.column_stack([low - margins, high + margins]).tolist())
    return {
        "xaxis": hidden | x,
        "yaxis": (fitness_axis if view == "height" else hidden) | y,
        "dragmode": "pan",
    }
