"""The nodes and relationships that a query returned."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from explorer.figures.theme import COLOURS, DASHES, MUTED, SYMBOLS, plain, themed, translucent
from explorer.wording import number
from ingest.store.results import Node, Relationship
from search.network.edges import Edges, component_numbers
from search.network.layout import layout

_MOST_NAMED = 12
_MOST_ARROWS = 400
_MOST_PROPERTIES = 8
_TELLING = ("name", "label", "algorithm", "fitness", "error", "hit", "basin_size", "kind", "weight", "move")


def result_figure(nodes: Sequence[Node], relationships: Sequence[Relationship]) -> go.Figure:
    """Relationships that leave `nodes` are left out. A marker's `customdata` is its place in `nodes`."""
    row = {node.id: place for place, node in enumerate(nodes)}
    drawn = [
        each
        for each in relationships
        if {each.source.id, each.target.id} <= row.keys() and each.source.id != each.target.id
    ]
    ends = np.array([(row[each.source.id], row[each.target.id]) for each in drawn], np.int64).reshape(-1, 2)
    edges = Edges(ends[:, 0], ends[:, 1], np.ones(len(ends))).undirected()
    places = layout(edges, component_numbers(edges.graph(len(nodes))))

    figure = go.Figure()
    types = np.array([each.type for each in drawn])
    for index, name in enumerate(np.unique(types)):
        start, end = places[ends[types == name]].transpose(1, 0, 2)
        x, y = np.stack([start, start + 0.65 * (end - start), end, start * np.nan], axis=1).reshape(-1, 2).T
        heads = {"symbol": "arrow", "angleref": "previous", "size": np.tile([0, 9, 0, 0], len(start))}
        figure.add_scatter(
            x=x,
            y=y,
            name=plain(name),
            mode="lines+markers" if len(drawn) <= _MOST_ARROWS else "lines",
            line={"color": translucent(MUTED, 0.55), "width": 1, "dash": DASHES[index % len(DASHES)]},
            marker=heads | {"color": MUTED, "line": {"width": 0}},
            hoverinfo="skip",
        )
    kinds = np.array([kind_of(node) for node in nodes])
    for index, name in enumerate(np.unique(kinds)):
        rows = np.flatnonzero(kinds == name).tolist()
        style = {"color": COLOURS[index % len(COLOURS)], "symbol": SYMBOLS[index % len(SYMBOLS)]}
        figure.add_scatter(
            x=places[rows, 0],
            y=places[rows, 1],
            name=plain(name),
            customdata=rows,
            mode="markers+text" if len(nodes) <= _MOST_NAMED else "markers",
            text=[plain(name_of(nodes[each]), 24) for each in rows],
            textposition="top center",
            cliponaxis=False,
            marker=style | {"size": np.clip(130 / np.sqrt(len(nodes)), 6, 16)},
            hovertext=[_hover(nodes[each]) for each in rows],
            hoverinfo="text",
        )
    hidden = {"visible": False}
    return themed(figure, height=470, showlegend=True, xaxis=hidden, yaxis=hidden, dragmode="pan")


def kind_of(node: Node) -> str:
    """Its most specific label. The server sends none for the end of a relationship returned alone."""
    return "Optimum" if "Optimum" in node.labels else ":".join(node.labels) or "Not returned"


def name_of(node: Node) -> str:
    return next((str(node.properties[key]) for key in _TELLING[:3] if key in node.properties), "")


def _hover(node: Node) -> str:
    keys = [key for key in _TELLING if key in node.properties] or list(node.properties)
    lines = [plain(f"{key}: {number(node.properties[key], 6)}") for key in keys[:_MOST_PROPERTIES]]
    return "<br>".join([plain(kind_of(node)), *lines])
