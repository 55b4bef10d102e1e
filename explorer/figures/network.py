"""A local optima network, in a force layout or with fitness as height."""

import itertools
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.figures.scale import FitnessScale, fitness_scale
from explorer.figures.theme import (
    COLOURS,
    GRID,
    HIT,
    MUTED,
    SELECTION,
    SEQUENTIAL,
    SYMBOLS,
    plain,
    themed,
    translucent,
)

View = Literal["force", "height", "3d"]
_Series = tuple[str, np.ndarray, dict[str, Any]]  # a name in the legend, rows of the optima, and their style

# Above this many optima, WebGL draws sooner than SVG does.
_MOST_SVG_NODES = 1500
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
    selected: int | None = None,
    route: Sequence[int] = (),
    groups: pd.Categorical | None = None,
    height: int = 560,
) -> go.Figure:
    """Draw `optima` (label, fitness, hit, basin_size, x, y) and all of `edges` (source, target, weight).

    Edge ends, `selected` and `route` are row numbers of `optima`, and so is each marker's `customdata`.
    Colour shows the fitness, or else each optimum's category in `groups`. A `sink` column marks the traps.
    """
    hit = optima["hit"].to_numpy(bool)
    scale = fitness_scale(optima["fitness"].to_numpy(float), hit)
    x, y = optima["x"].to_numpy(float), optima["y"].to_numpy(float)
    across = optima["x_1d"].to_numpy(float) if "x_1d" in optima else x
    places = {"force": [x, y], "height": [across, scale.levels], "3d": [x, y, scale.levels]}[view]
    canvas = _Canvas(np.column_stack(places))
    edges = edges[edges["source"] != edges["target"]]
    sizes = _sizes(optima["basin_size"].to_numpy(float)) * (0.8 if view == "3d" else 1)

    traces, highlights = _edge_traces(canvas, edges, arrows), []
    if selected is not None:
        touching = edges[(edges["source"] == selected) | (edges["target"] == selected)]
        opacity = np.clip(4 / np.sqrt(len(touching) + 1), 0.2, 0.6)
        highlights.append(canvas.lines(touching, SELECTION, 1.2, opacity))
    if len(route) > 1:
        legs = pd.DataFrame({"source": route[:-1], "target": route[1:]})
        highlights.append(canvas.lines(legs, HIT, 3) | {"name": "Shortest way", "showlegend": True})

    hover = _hover_texts(optima, fitness_title)
    # The best are drawn last, on top.
    order = np.argsort(scale.levels if maximise else -scale.levels, kind="stable")
    others, hits = order[~hit[order]], order[hit[order]]
    if groups is None:
        sink = optima["sink"].to_numpy(bool) if "sink" in optima else np.zeros(len(optima), bool)
        series = _by_fitness(others, sink, scale, maximise, fitness_title if view == "force" else None)
    else:
        series = _by_group(others, groups)
    outline = {"color": translucent(MUTED, 0.9), "width": 0.6 if len(optima) <= _MOST_SVG_NODES else 0}
    markers = []
    for name, rows, style in series:
        symbol = style["symbol"] if view != "3d" or style["symbol"] == "circle" else "square"
        size = sizes[rows] * (1.15 if symbol.startswith("triangle") else 1)
        marker = style | {"symbol": symbol, "size": size, "opacity": 0.95, "line": outline}
        markers.append(canvas.markers(rows, name, marker, hover))
    # A crowd of markers would hide the lines.
    traces += highlights + markers if len(optima) <= _MOST_SVG_NODES else markers + highlights
    if hits.size:
        star = {"symbol": "diamond", "size": sizes[hits]}
        if view != "3d":  # which has no stars
            star = {"symbol": "star", "size": np.maximum(1.3 * sizes[hits], 16 if hits.size < 200 else 6)}
        marker = star | {"color": HIT, "opacity": 1, "line": {"color": "#ffb380", "width": 0.7}}
        traces.append(canvas.markers(hits, hit_title, marker, hover))
    elif len(optima) > 1 and np.ptp(scale.levels):
        best = {
            "symbol": "diamond-open",
            "size": 1.3 * sizes[order[-1]] + 8,
            "color": HIT,
            "line": {"width": 2},
        }
        traces.append(canvas.markers(order[-1:], "Best", best, hover))
    if selected is not None:
        ring = {"symbol": "circle-open", "size": 1.3 * sizes[selected] + 12, "color": SELECTION}
        traces.append(
            canvas.markers(np.array([selected]), "Selected", ring | {"line": {"width": 2.5}}, hover)
        )

    fitness_axis = {"title": {"text": fitness_title}} | scale.axis()
    legend = {"itemsizing": "constant", "itemclick": False, "itemdoubleclick": False}
    return themed(go.Figure(traces), height=height, legend=legend, **_axes(view, fitness_axis, canvas.places))


def _by_fitness(
    rows: np.ndarray, sink: np.ndarray, scale: FitnessScale, maximise: bool, bar_title: str | None
) -> list[_Series]:
    if not rows.size:
        return []
    low, high = scale.levels[rows].min(), scale.levels[rows].max()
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
            with_bar = bool(bar_title and not series and low < high)
            style = {"symbol": symbol, "color": scale.levels[own], "showscale": with_bar}
            series.append((name, own, colours | style))
    return series


def _by_group(rows: np.ndarray, groups: pd.Categorical) -> list[_Series]:
    styles = itertools.cycle(zip(COLOURS, SYMBOLS, strict=True))
    return [
        (plain(name, 30), own, {"color": colour, "symbol": symbol})
        for code, (name, (colour, symbol)) in enumerate(zip(groups.categories, styles, strict=False))
        if (own := rows[groups.codes[rows] == code]).size
    ]


class _Canvas:
    """Makes traces of the right type from row numbers."""

    def __init__(self, places: np.ndarray) -> None:
        self.places = places
        flat = "scatter" if len(places) <= _MOST_SVG_NODES else "scattergl"
        self.type = "scatter3d" if places.shape[1] == 3 else flat

    def trace(self, points: np.ndarray, **style: Any) -> dict[str, Any]:
        return {"type": self.type, **dict(zip("xyz", points.T, strict=False)), **style}

    def segments(self, starts: np.ndarray, ends: np.ndarray, **style: Any) -> dict[str, Any]:
        points = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, starts.shape[1])
        return self.trace(points, hoverinfo="skip", showlegend=False, **style)

    def ends(self, edges: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return self.places[edges["source"].to_numpy(int)], self.places[edges["target"].to_numpy(int)]

    def lines(self, edges: pd.DataFrame, colour: str, width: float, opacity: float = 1) -> dict[str, Any]:
        line = {"color": colour, "width": width * (2 if self.type == "scatter3d" else 1)}
        return self.segments(*self.ends(edges), mode="lines", line=line, opacity=opacity)

    def markers(
        self, rows: np.ndarray, name: str, marker: dict[str, Any], hover: np.ndarray
    ) -> dict[str, Any]:
        return self.trace(
            self.places[rows],
            mode="markers",
            name=name,
            marker=marker,
            customdata=rows.astype(np.int32),
            hovertext=hover[rows],
            hoverinfo="text",
            showlegend=True,
        )


def _sizes(basins: np.ndarray) -> np.ndarray:
    """Diameters in pixels: area grows with the basin, and all shrink as the picture fills."""
    smallest = float(np.clip(110 / np.sqrt(len(basins) + 1), 2, 13 if len(basins) > 12 else 20))
    roots = np.sqrt(np.nan_to_num(basins, nan=1.0).clip(min=0))
    if not np.ptp(roots):
        return np.full(len(basins), 1.3 * smallest)
    largest = min(34, 4 * smallest, smallest * roots.max() / max(roots.min(), 1e-9))
    return np.interp(roots, [roots.min(), roots.max()], [smallest, largest]).round(1)


def _edge_traces(canvas: _Canvas, edges: pd.DataFrame, arrows: bool) -> list[dict[str, Any]]:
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
