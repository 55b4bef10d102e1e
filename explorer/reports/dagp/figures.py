"""The report's figures."""

import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.comparison import family_medians
from explorer.figures.comparison import distribution_figure
from explorer.figures.network import network_figure
from explorer.figures.theme import COLOURS, MUTED, SYMBOLS, plain, themed
from explorer.reports.dagp.results import DISTRIBUTED, MOST_DRAWN_EDGES, MOST_DRAWN_OPTIMA, SCALINGS, Results
from explorer.reports.dagp.tables import sampling
from explorer.reports.document import Figure, Gallery
from explorer.wording import count, title
from ingest.plan import digest


def evaluations_figure(results: Results, name: str = "evaluations") -> Figure:
    costs = {"DAGP": results.costs(results.of()), "GP": results.costs(results.gp)}
    highest = max(side.replace(np.inf, 1).max(axis=None) for side in costs.values())
    powers = range(int(np.log10(highest)) + 2)
    no_hit = 10.0 ** len(powers)
    figure = go.Figure()
    for method, (label, side) in enumerate(costs.items()):
        for place, (scaling, words) in enumerate(SCALINGS.items()):
            figure.add_scatter(
                x=np.arange(len(side)) + 0.16 * (2 * method + place - 1.5),
                y=side[scaling].replace(np.inf, no_hit),
                name=f"{label}, {words}",
                mode="markers",
                marker={
                    "color": COLOURS[method],
                    "symbol": SYMBOLS[method] + ("" if place else "-open"),
                    "size": 8,
                },
                hovertext=[
                    f"{plain(equation)}: {f'{cost:,.0f}' if cost < np.inf else 'no hit'}"
                    for equation, cost in side[scaling].items()
                ],
                hoverinfo="text+name",
            )
    figure.add_hline(no_hit / 3, line={"color": MUTED, "dash": "dot", "width": 1})
    ticks = {10**power: f"{10**power:,}" for power in powers} | {no_hit: "no hit"}
    y_axis = {
        "type": "log",
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
        "title": "Evaluations",
    }
    themed(figure, height=440, xaxis=_equation_axis(results.equations), yaxis=y_axis)
    return Figure(name, "DAGP against GP", figure, "Evaluations to a hit; lower is better.")


def _equation_axis(equations: list[str]) -> dict[str, object]:
    return {
        "tickvals": list(range(len(equations))),
        "ticktext": [plain(equation, 30) for equation in equations],
        "range": [-0.6, len(equations) - 0.4],
        "tickangle": -60 if len(equations) > 6 else 0,
    }


def drawings_gallery(results: Results, rule: str) -> Gallery:
    networks, figures = results.of(rule), []
    for _, network in networks[networks["nodes"] > 1].iterrows():
        drawing = results.drawings[network["name"]]
        figure = network_figure(*drawing, maximise=False, fitness_title="Error", height=250)
        figure.update_layout(showlegend=False, margin={"t": 8}).update_traces(marker_showscale=False)
        # The explorer's markers are sized for a whole page.
        for trace in figure.select_traces({"mode": "markers"}):
            trace.marker.size = (0.55 * np.asarray(trace.marker.size)).round(1)
        facts = [
            count(network["nodes"], "optimum", "optima"),
            count(network["edges"], "edge"),
            count(network["hits"], "hit"),
        ]
        caption = ", ".join(facts) + (f". Sampled: {sampling(network)}" if network["sampled"] else "")
        if network["nodes"] > MOST_DRAWN_OPTIMA or network["edges"] > MOST_DRAWN_EDGES:
            caption += f". Drawn: the best {len(drawing.optima):,} and the heaviest {len(drawing.edges):,}"
        name = f"network-{_file_part(network['equation'])}-{network['scaling']}-{rule}"
        figures.append(
            Figure(name, f"{network['equation']}, {SCALINGS[network['scaling']]}", figure, caption)
        )
    single = count(len(networks) - len(figures), "network")
    return Gallery(
        f"Networks with {rule} edges",
        figures,
        "Stars are hits. Other optima run from purple, the worst of their network, to yellow, and area "
        f"grows with the basin. Point at one for its expression. Not drawn: {single} of a single optimum.",
    )


def _file_part(equation: str) -> str:
    """Users' names may hold anything, and may differ only in letter case."""
    return (
        equation
        if re.fullmatch(r"I+[.\d]+[a-z]?|test_\d+", equation)
        else (f"{re.sub('[^A-Za-z0-9.]+', '_', equation)[:40]}-{digest(equation)[:6]}")
    )


def distributions_gallery(results: Results, rule: str) -> Gallery:
    networks = results.networks[results.networks["edge_rule"] == rule]
    # Each box is of the same equations, so that the two can be compared; the caption counts the sampled.
    families = family_medians(networks.assign(footing=rule), DISTRIBUTED)
    figures = [
        Figure(f"distribution-{metric}-{rule}", title(metric), distribution_figure(defined, metric, ""))
        for metric in DISTRIBUTED
        if len(defined := families.dropna(subset=metric))
    ]
    sampled = networks.loc[networks["sampled"], "family"].nunique()
    return Gallery(
        f"Distributions with {rule} edges",
        figures,
        "A point for each equation: the median of its repeats, where there are any. Path length is of the "
        f"connected networks only. Sampled: {sampled} of the {count(len(families), 'network')}.",
    )


def repeats_figure(medians: pd.DataFrame, metric: str) -> Figure:
    """`medians` are the rows of the table of medians and intervals."""
    visited = medians[medians["edge_rule"] == "visited"]
    equations = list(dict.fromkeys(visited["equation"]))
    figure = go.Figure()
    for place, (scaling, words) in enumerate(SCALINGS.items()):
        rows = visited[visited["scaling"] == scaling]
        median, low, high = (rows[f"{metric}_{part}"] for part in ("median", "low", "high"))
        figure.add_scatter(
            x=[equations.index(equation) + 0.24 * (place - 0.5) for equation in rows["equation"]],
            y=median,
            error_y={"array": high - median, "arrayminus": median - low, "width": 3, "thickness": 1.3},
            name=words,
            mode="markers",
            # As in the distributions, where linear scaling comes first.
            marker={"color": COLOURS[1 - place], "symbol": SYMBOLS[1 - place], "size": 7},
            hovertext=[
                f"{plain(name)}: {text}" for name, text in zip(rows["equation"], rows[metric], strict=True)
            ],
            hoverinfo="text+name",
        )
    themed(figure, xaxis=_equation_axis(equations), yaxis={"title": title(metric)})
    caption = "Medians with their intervals, with visited edges."
    return Figure(f"repeats-{metric}", f"{title(metric)} over the repeats", figure, caption)
