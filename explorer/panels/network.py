"""A stored network as a chart, with the controls that choose what is drawn."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import cast

import pandas as pd
import streamlit as st

from explorer import drawing
from explorer.drawing import Nodes
from explorer.figures.canvas import Canvas, View
from explorer.figures.network import network_figure
from explorer.figures.selection import selection_overlay
from explorer.shell import address, database, text
from explorer.shell.charts import Serialised, chart
from explorer.wording import count, fitness_title, goal, hit_title, legible
from ingest.store import Store, views
from ingest.store.views import EdgeChoice
from search.network.model import Properties

_VIEWS = {"force": "Force", "height": "Height", "3d": "3-D"}
# Edges are what a browser is slow to draw.
_EDGE_LIMITS = {"1000": "1,000", "4000": "4,000", "20000": "20,000"}
_USUAL_EDGE_LIMIT = "4000"
MOST_OPTIMA = 50_000
_COLUMNS = ("label", "fitness", "hit", "basin_size", "x", "y", "x_1d", "sink", "hops_to_best")


def view_control() -> View:
    chosen = address.choose(st.segmented_control, "Layout", _VIEWS, key="view", label_visibility="collapsed")
    return cast(View, chosen)


def network_panel(landscape: Properties, selected: int | None, on_click: Callable[[int], None]) -> None:
    models = drawing.edge_models(landscape)
    colourings = {"fitness": fitness_title(landscape), "funnel": "Funnel"}
    if landscape["kind"] == "trajectories":
        colourings = {"algorithm": "Algorithm"} | colourings
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        view = view_control()
        titles = {model: drawing.EDGE_TITLES[model] for model in models}
        model = address.choose(
            st.segmented_control, "Edges", titles, key="edges", label_visibility="collapsed"
        )
        merge = landscape["kind"] == "symbolic" and address.switch(
            "Merge equal functions", key="merge", disabled=model == "compressed"
        )
        st.space("stretch")
        with st.popover("More", type="tertiary"):
            colouring = address.choose(st.segmented_control, "Colour by", colourings, key="colour")
            limit = address.choose(
                st.segmented_control, "Most edges drawn", _EDGE_LIMITS, key="most", default=_USUAL_EDGE_LIMIT
            )
    choice = drawing.edge_choice(landscape, model, merge_functions=merge)
    draw_network(
        landscape,
        choice,
        "network",
        view,
        on_click,
        selected=selected,
        colouring=colouring,
        most=int(limit),
        height=530 if landscape["nodes"] > 1 else 130,
    )


def draw_network(
    landscape: Properties,
    choice: EdgeChoice,
    key: str,
    view: View,
    on_click: Callable[[int], None],
    *,
    selected: int | None = None,
    colouring: str = "fitness",
    most: int = int(_USUAL_EDGE_LIMIT),
    height: int = 530,
) -> None:
    """`selected`, and what `on_click` gets, are numbers of optima."""
    name = landscape["name"]
    nodes, stored = _network(name, choice, colouring, most)
    strongest, thinned, overlay = stored.head(most), len(stored) > most, None
    caption = _extent(landscape, choice, nodes, len(nodes.edges(strongest)), thinned=thinned)
    if selected is not None and (row := nodes.row_of.get(selected)) is not None:
        edges = database.read(views.edges_at, name, choice, int(nodes.ends[row])) if thinned else stored
        route = nodes.route(way_to_best(landscape, selected)["number"])
        overlay = selection_overlay(Canvas(nodes.table, view), nodes.edges(edges), row, route)
        if len(set(route)) > 1:
            along = landscape["funnel_edges"]
            caption += f" Orange is a shortest way to {goal(landscape)}, along {along} edges."
    chart(
        database.read(_figure, name, choice, colouring, most, view, height),
        key,
        overlay=overlay,
        on_click=lambda clicked: on_click(int(nodes.table["number"].iloc[clicked])),
        viewpoint=f"{name} {view} {choice.merged_by or ''}".strip(),
        filename=f"{name}-{view}",
    )
    text.caption(caption)


def _figure(
    _: Store, name: str, choice: EdgeChoice, colouring: str, most: int, view: View, height: int
) -> Serialised:
    landscape = database.landscapes()[name]
    nodes, stored = _network(name, choice, colouring, most)
    groups = None
    if colouring == "funnel":
        groups = drawing.funnel_groups(nodes.table)
    elif colouring == "algorithm":
        groups = drawing.algorithm_groups(nodes.table, landscape["algorithms"])
    figure = network_figure(
        nodes.table,
        nodes.edges(stored.head(most)),
        maximise=landscape["maximise"],
        view=view,
        fitness_title=fitness_title(landscape),
        hit_title=hit_title(landscape),
        arrows=choice.monotonic or landscape["kind"] == "trajectories",
        groups=groups,
        height=height,
    )
    return Serialised.of(figure)


def _network(name: str, choice: EdgeChoice, colouring: str, most: int) -> tuple[Nodes, pd.DataFrame]:
    extra = {"funnel": ("funnel", "in_global_funnel"), "algorithm": ("algorithms",)}.get(colouring, ())
    return database.read(_read_network, name, choice, extra, most)


def way_to_best(landscape: Properties, number: int) -> pd.DataFrame:
    return database.read(views.way_to_best, landscape["name"], number, EdgeChoice(landscape["funnel_edges"]))


def _read_network(
    store: Store, name: str, choice: EdgeChoice, extra: tuple[str, ...], most: int
) -> tuple[Nodes, pd.DataFrame]:
    """The nodes, and one edge more than `most` if there are that many."""
    columns = [*_COLUMNS, *extra, *filter(None, [choice.merged_by])]
    with ThreadPoolExecutor(1) as thread:
        edges = thread.submit(views.strongest_edges, store, name, choice, most=most + 1)
        optima = legible(database.landscapes()[name], views.optima(store, name, columns, most=MOST_OPTIMA))
        return Nodes.of(optima, choice.merged_by), edges.result()


def _extent(landscape: Properties, choice: EdgeChoice, nodes: Nodes, edges: int, *, thinned: bool) -> str:
    """Says how much of the network the picture holds."""
    optima = count(landscape["nodes"], "optimum", "optima")
    if len(nodes.row_of) < landscape["nodes"]:
        optima = f"The best {len(nodes.row_of):,} of {optima}"
    if choice.merged_by:
        optima += f" as {count(len(nodes.table), 'plateau' if choice.merged_by == 'plateau' else 'function')}"
    if not thinned:
        size = "the visits" if landscape["kind"] == "trajectories" else "the basin"
        return f"{optima} and {count(edges, 'directed edge')}." + f" Size shows {size}." * (
            nodes.table["basin_size"].nunique() > 1
        )
    total = drawing.edge_count(landscape, choice)
    return (
        f"{optima}. Thinned for drawing to the {edges:,} heaviest {f'of {total:,} ' if total else ''}"
        "directed edges, and all those of a selected optimum. The metrics use every edge."
    )
