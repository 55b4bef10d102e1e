"""A slice of a Max-Set of Gaussians: its error, its basins, and an optimiser's trajectory over them."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from explorer.figures.theme import COLOURS, HIT, MUTED, SELECTION, SEQUENTIAL, themed, translucent
from search.continuous.analysis.comparison import FINEST_ERROR
from search.continuous.optimisers.trial import SUCCESS_ERROR
from search.continuous.runs import Trajectory
from search.continuous.slices import Slice

_MOST_DOTS = 1_500
_MOST_LABELS = 12
_HEIGHT = 470
_NOT_BLUE = (*COLOURS[1:4], *COLOURS[5:])
_INK = "#1d2733"
_ERROR_SCALE = {"colorscale": SEQUENTIAL[::-1], "colorbar": {"thickness": 10, "title": "error"}}


def error_figure(cut: Slice, trajectory: Trajectory | None) -> go.Figure:
    """On a line, a curve filled in the colours of the basins. On a plane, a map."""
    if len(cut.axes) == 1:
        return _flat(cut, _curves(cut), trajectory)
    grid = _heatmap(cut, cut.errors.astype(np.float32), zmin=0, zmax=1, zsmooth="best", **_ERROR_SCALE)
    grid.hovertemplate = "error %{z:.3g}<br>at %{x:.3g}, %{y:.3g}<extra></extra>"
    return _flat(cut, [grid], trajectory, dark=True)


def basins_figure(cut: Slice, trajectory: Trajectory | None) -> go.Figure:
    """A plane in the colours of its basins."""
    count = len(cut.peaks)
    scale = [((basin + end) / count, _basin_colour(basin)) for basin in range(count) for end in (0, 1)]
    grid = _heatmap(cut, cut.basins, zmin=-0.5, zmax=count - 0.5, colorscale=scale, showscale=False)
    grid.update(customdata=cut.peaks[cut.basins], hovertemplate="basin of peak %{customdata}<extra></extra>")
    return _flat(cut, [grid], trajectory)


def relief_figure(cut: Slice, trajectory: Trajectory | None) -> go.Figure:
    """A plane with low error upward, so that the optima are the peaks."""
    ticks, errors = cut.ticks[::2], cut.errors[::2, ::2].astype(np.float32)
    traces = [go.Surface(x=ticks, y=ticks, z=errors, cmin=0, cmax=1, name="", **_ERROR_SCALE)]
    if trajectory:
        improved = trajectory.improvements()
        x, y = trajectory.points[improved][:, cut.axes].T
        path = {"mode": "lines+markers", "marker": {"size": 3}, "line": {"color": SELECTION, "width": 4}}
        traces.append(go.Scatter3d(x=x, y=y, z=trajectory.errors[improved], name="best so far", **path))
    first, second = ({"title": _axis_name(axis), "showbackground": False} for axis in cut.axes)
    scene = {
        "xaxis": first,
        "yaxis": second,
        "zaxis": {"title": "error", "range": [1.02, -0.02], "showbackground": False},
        "aspectratio": {"x": 1, "y": 1, "z": 0.55},
        "camera": {"eye": {"x": -0.7, "y": -1.55, "z": 0.9}, "center": {"z": -0.15}},
    }
    return themed(go.Figure(traces), height=_HEIGHT, scene=scene, showlegend=False)


def run_figure(trajectory: Trajectory) -> go.Figure:
    """The error of one run's evaluations, and the best so far."""
    errors, dots = np.maximum(trajectory.errors, FINEST_ERROR), _spread_out(trajectory)
    steps = np.r_[trajectory.improvements(), len(errors) - 1]
    best = np.minimum.accumulate(errors)[steps]
    traces = [
        go.Scatter(x=dots + 1, y=errors[dots], name="evaluated", mode="markers", marker=_dot(MUTED)),
        go.Scatter(
            x=steps + 1, y=best, name="best so far", mode="lines", line={"color": SELECTION, "shape": "hv"}
        ),
        go.Scatter(
            x=[1, len(errors)],
            y=[SUCCESS_ERROR] * 2,
            name="success",
            mode="lines",
            line={"color": COLOURS[2], "dash": "dot", "width": 1},
        ),
    ]
    return themed(
        go.Figure(traces),
        height=240,
        xaxis={"title": "evaluations", "type": "log", "dtick": 1, "exponentformat": "SI"},
        yaxis={"title": "error", "type": "log", "minorloglabels": "complete"},
    )


def _axis_name(axis: int) -> str:
    return f"x<sub>{axis + 1}</sub>"


def _basin_colour(basin: int) -> str:
    """The global basin alone is blue."""
    return translucent(COLOURS[0] if basin == 0 else _NOT_BLUE[(basin - 1) % len(_NOT_BLUE)], 0.45)


def _dot(colour: str) -> dict[str, Any]:
    return {"color": colour, "size": 3, "opacity": 0.45}


def _spread_out(trajectory: Trajectory) -> np.ndarray:
    count = len(trajectory.errors)
    return np.linspace(0, count - 1, min(count, _MOST_DOTS)).astype(np.int64)


def _heatmap(cut: Slice, values: np.ndarray, **options: Any) -> go.Heatmap:
    return go.Heatmap(x0=0, dx=cut.ticks[1], y0=0, dy=cut.ticks[1], z=values, **options)


def _curves(cut: Slice) -> list[go.Scatter]:
    starts = np.r_[0, np.flatnonzero(np.diff(cut.basins)) + 1]
    curves = []
    hover = "error %{y:.3g} at %{x:.3g}"
    for start, stop in zip(starts, [*starts[1:] + 1, len(cut.ticks)], strict=True):
        basin = cut.basins[start]
        curves.append(
            go.Scatter(
                x=cut.ticks[start:stop],
                y=cut.errors[start:stop],
                mode="lines",
                line={"color": MUTED, "width": 1.5},
                fill="tozeroy",
                fillcolor=_basin_colour(basin),
                showlegend=False,
                hovertemplate=f"{hover}<extra>basin of peak {cut.peaks[basin]}</extra>",
            )
        )
    return curves


def _flat(cut: Slice, ground: list[Any], trajectory: Trajectory | None, *, dark: bool = False) -> go.Figure:
    on_line = len(cut.axes) == 1

    def marks(points: np.ndarray, errors: np.ndarray, name: str, **options: Any) -> go.Scatter:
        return go.Scatter(
            x=points[:, cut.axes[0]],
            y=errors if on_line else points[:, cut.axes[1]],
            name=name,
            customdata=errors,
            **{"mode": "markers", "hovertemplate": "error %{customdata:.3g}"} | options,
        )

    traces = list(ground)
    if trajectory:
        points, errors = trajectory.points, trajectory.errors
        dots, improved = _spread_out(trajectory), trajectory.improvements()
        traces.append(
            marks(points[dots], errors[dots], "evaluated", marker=_dot("#c9ced6" if dark else "#69707a"))
        )
        path = {"mode": "lines+markers", "line": {"color": SELECTION, "width": 2}, "marker": {"size": 6}}
        traces.append(marks(points[improved], errors[improved], "best so far", **path))
        ring = {"symbol": "circle-open", "size": 22, "color": SELECTION, "line": {"width": 3}}
        traces.append(marks(points[improved[-1:]], errors[improved[-1:]], "best", marker=ring))
    stars = {
        "symbol": ["star", *["diamond"] * (len(cut.peaks) - 1)],
        "size": [14, *[8] * (len(cut.peaks) - 1)],
        "color": [HIT, *["white"] * (len(cut.peaks) - 1)],
        "opacity": 1,
        "line": {"color": _INK, "width": 1},
    }
    optima = marks(
        cut.gaussians.means[cut.peaks], 1 - cut.gaussians.heights[cut.peaks], "optima", marker=stars
    )
    optima.update(
        text=[f"peak {peak}" for peak in cut.peaks], hovertemplate="%{text}: error %{customdata:.3g}"
    )
    if len(cut.peaks) <= _MOST_LABELS and not dark:
        optima.update(mode="markers+text", textposition="bottom center", cliponaxis=False)
    side = {"range": [0, cut.gaussians.boundary], "constrain": "domain", "showgrid": False}
    upright = side | {"title": _axis_name(cut.axes[-1]), "scaleanchor": "x"}
    return themed(
        go.Figure([*traces, optima]),
        height=_HEIGHT,
        showlegend=True,
        xaxis=side | {"title": _axis_name(cut.axes[0])},
        yaxis={"title": "error", "range": [-0.08, 1.03]} if on_line else upright,
    )
