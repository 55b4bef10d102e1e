"""Figures over many landscapes. Each marker's `customdata` is a landscape's name."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.figures.theme import COLOURS, MUTED, SYMBOLS, plain, themed, translucent


def distribution_figure(families: pd.DataFrame, metric: str, title: str) -> go.Figure:
    """A box for each condition and footing, over one marker for each family of repeats."""
    figure = go.Figure()
    for name, colour, _, group in _series(families):
        figure.add_box(
            y=group[metric],
            name=name.replace(" · ", "<br>"),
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
    return themed(figure, height=300, showlegend=False, margin={"t": 8}, yaxis=_axis(families[metric], title))


def difficulty_figure(
    table: pd.DataFrame, metric: str, difficulty: str, titles: tuple[str, str]
) -> go.Figure:
    """A metric against difficulty. Landscapes of infinite difficulty sit on a line above the rest."""
    solved = table[difficulty][np.isfinite(table[difficulty])]
    y_axis = _axis(solved, titles[1])
    highest = solved.max() if len(solved) else 1
    never = highest * (4 if y_axis["type"] == "log" else 1.15)
    figure = go.Figure()
    for name, colour, symbol, group in _series(table):
        sampled = group["sampled"].any()
        figure.add_scatter(
            x=group[metric],
            y=group[difficulty].replace(np.inf, never),
            name=name,
            showlegend=True,
            mode="markers",
            customdata=group["name"].tolist(),
            hovertext=[
                f"{plain(label)}<br>{titles[0]} {x:.4g}<br>{titles[1]} "
                + (f"{y:,.6g}" if y < np.inf else "never")
                for label, x, y in zip(group["name"], group[metric], group[difficulty], strict=True)
            ],
            hoverinfo="text",
            marker={
                "color": colour,
                "symbol": symbol + ("-open" if sampled else ""),
                "size": 10,
                "opacity": 0.8,
            },
        )
    if len(solved) < len(table):
        line = {"color": MUTED, "dash": "dot", "width": 1}
        figure.add_hline(never, line=line, layer="below", label={"text": "no hit", "textposition": "start"})
    return themed(figure, height=480, xaxis=_axis(table[metric], titles[0]), yaxis=y_axis)


def _series(table: pd.DataFrame) -> list[tuple[str, str, str, pd.DataFrame]]:
    """Name, colour, symbol and rows. Colour and symbol follow the condition; footings are kept apart."""
    conditions = sorted(table["condition"].unique())
    mixed = table["footing"].nunique() > 1
    series = []
    for (condition, footing), group in table.groupby(["condition", "footing"]):
        index = conditions.index(condition) % len(COLOURS)
        series.append(
            (plain(f"{condition} · {footing}" if mixed else condition), COLOURS[index], SYMBOLS[index], group)
        )
    return series


def _axis(values: pd.Series, title: str) -> dict[str, Any]:
    if len(values) and values.min() > 0 and values.max() > 100 * values.min():
        return {"title": title, "type": "log", "dtick": int(np.log10(values.max() / values.min()) // 8 + 1)}
    return {"title": title, "type": "linear"}
