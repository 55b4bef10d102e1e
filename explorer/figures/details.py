"""The small figures beside a network."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.figures.scale import fitness_scale
from explorer.figures.theme import COLOURS, HIT, MUTED, SELECTION, plain, themed, translucent
from search.symbolic.scoring import HIT_ERROR


def prediction_figure(actual: np.ndarray, predicted: np.ndarray, target: str) -> go.Figure:
    ends = [actual.min(), actual.max()]
    figure = go.Figure(
        [
            go.Scatter(
                x=ends,
                y=ends,
                mode="lines",
                line={"color": MUTED, "dash": "dot", "width": 1},
                hoverinfo="skip",
            ),
            go.Scatter(
                x=actual,
                y=predicted,
                mode="markers",
                marker={
                    "color": translucent(COLOURS[0], 0.75),
                    "size": 6,
                    "line": {"color": COLOURS[4], "width": 0.5},
                },
                hovertemplate="actual %{x:.5g}<br>predicted %{y:.5g}<extra></extra>",
            ),
        ]
    )
    return themed(
        figure,
        height=270,
        showlegend=False,
        margin={"t": 8},
        xaxis_title=f"Actual {plain(target, 40)}",
        yaxis_title="Predicted",
    )


def descents_figure(descents: Sequence[pd.DataFrame], fitness_title: str) -> go.Figure:
    """Each descent (label, fitness, move; the optimum last) against the moves that are left."""
    gap = pd.DataFrame({"left": [np.nan]})
    points = pd.concat(
        [part for each in descents for part in (each.assign(left=np.arange(len(each))[::-1]), gap)],
        ignore_index=True,
    )
    real = points.dropna(subset="left")
    fitness = real["fitness"].to_numpy(float)
    scale = fitness_scale(fitness, np.abs(fitness) < HIT_ERROR)
    hover = [
        f"{plain(row.label)}<br>{fitness_title} {row.fitness:.6g}"
        + (f"<br>then {plain(row.move)}" if row.left else "")
        for row in real.itertuples()
    ]
    trace = go.Scatter(
        x=points["left"],
        y=pd.Series(scale.levels, real.index).reindex(points.index),
        hovertext=pd.Series(hover, real.index).reindex(points.index, fill_value=""),
        hoverinfo="text",
        mode="lines+markers",
        line={"color": translucent(MUTED, 0.45), "width": 1},
        marker={"color": np.where(points["left"] == 0, SELECTION, COLOURS[0]), "size": 7},
    )
    moves = {
        "title": "Moves to the optimum",
        "autorange": "reversed",
        "dtick": max(1, real["left"].max() // 8),
    }
    return themed(
        go.Figure(trace),
        height=260,
        margin={"t": 8},
        xaxis=moves,
        yaxis={"title": fitness_title} | scale.axis(),
    )


def front_figure(solutions: pd.DataFrame) -> go.Figure:
    """The lowest error at each size (size, fitness, label, hit). `customdata` is the row number."""
    hit = solutions["hit"].to_numpy(bool)
    scale = fitness_scale(solutions["fitness"].to_numpy(float), hit)
    trace = go.Scatter(
        x=solutions["size"],
        y=scale.levels,
        customdata=list(range(len(solutions))),
        mode="lines+markers",
        line={"shape": "hv", "color": MUTED, "width": 1},
        marker={
            "color": np.where(hit, HIT, COLOURS[0]),
            "symbol": np.where(hit, "star", "circle"),
            "size": np.where(hit, 15, 10),
        },
        hovertext=[f"{plain(row.label)}<br>Error {row.fitness:.4g}" for row in solutions.itertuples()],
        hoverinfo="text",
    )
    return themed(
        go.Figure(trace),
        height=280,
        xaxis_title="Size of the formula",
        yaxis={"title": "Error"} | scale.axis(),
    )


def discovery_figure(samples: Sequence[float], optima: Sequence[float], unseen: float | None) -> go.Figure:
    figure = go.Figure(
        go.Scatter(
            x=samples,
            y=optima,
            mode="lines",
            hovertemplate="%{y:,.1f} optima in %{x:,} samples<extra></extra>",
        )
    )
    if unseen:
        total = optima[-1] + unseen
        line = {"color": MUTED, "dash": "dash", "width": 1}
        figure.add_hline(total, line=line, annotation_text=f"About {total:,.0f} optima in all, or more")
    return themed(
        figure, height=280, xaxis_title="Samples", yaxis={"title": "Optima found", "rangemode": "tozero"}
    )


def runs_figure(
    evaluations: Sequence[int], curves: Sequence[Sequence[float]], success: Sequence[bool]
) -> go.Figure:
    """Each run's best error so far, at each number of `evaluations`."""
    errors = np.array(curves, float)
    scale = fitness_scale(errors.ravel(), errors.ravel() < HIT_ERROR)
    levels = np.where(np.isfinite(errors), scale.levels.reshape(errors.shape), np.nan)
    figure = go.Figure()
    for name, outcome, colour, dash in [("No hit", False, COLOURS[0], "dot"), ("Hit", True, HIT, "solid")]:
        if len(own := levels[np.array(success) == outcome]):
            figure.add_scatter(
                x=np.tile([*evaluations, np.nan], len(own)),
                y=np.column_stack([own, np.full(len(own), np.nan)]).ravel(),
                name=name,
                mode="lines",
                line={"color": translucent(colour, 0.7), "width": 1.3, "dash": dash},
                hoverinfo="skip",
                showlegend=True,
            )
    y_axis = {"title": "Best error so far"} | scale.axis()
    return themed(
        figure,
        height=420,
        xaxis={"title": "Evaluations", "type": "log", "dtick": 1, "tickformat": ","},
        yaxis=y_axis,
    )
