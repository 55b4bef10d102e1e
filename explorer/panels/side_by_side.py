"""A few landscapes beside each other."""

from functools import partial

import numpy as np
import streamlit as st

from explorer import drawing, interpretation
from explorer.comparison import caveats, family, footing, most_telling, relatives
from explorer.panels.facts import HEADLINE, Fact, fact_table, metric_text
from explorer.panels.network import draw_network, view_control
from explorer.shell import address, database, text
from explorer.wording import MEASURES, count, not_stored, number, traits
from search.network.model import Properties
from search.statistics import median_interval

MOST_COMPARED = 4
_METRICS = [*HEADLINE, "random_clustering", "random_components", "best_fitness", "evaluations_to_hit"]
_MOST_EDGES = 1500


def side_by_side(networks: dict[str, Properties]) -> None:
    library = list(networks.values())
    first = most_telling(library)
    with st.container(horizontal=True, vertical_alignment="center"):
        names = address.choose_several(
            "Landscapes",
            list(networks),
            key="name",
            default=[*relatives(first, library)[:1], first["name"]],
            most=MOST_COMPARED,
            label_visibility="collapsed",
            placeholder=f"Choose up to {MOST_COMPARED} landscapes",
        )
        view = view_control()
    for name in st.query_params.get_all("name")[:MOST_COMPARED]:
        if name and name not in database.landscapes():
            text.notice(not_stored(name), "warning")
    if not names:
        return
    chosen = [networks[name] for name in names]
    show_caveats(chosen)
    for place, (column, landscape) in enumerate(
        zip(st.columns(len(chosen), border=True), chosen, strict=True)
    ):
        with column:
            text.heading(landscape["name"], 4)
            text.tags(traits(landscape))
            choice = drawing.edge_choice(landscape, landscape["structure_edges"])
            open_optimum = partial(_open, landscape["name"])
            draw_network(landscape, choice, f"side-{place}", view, open_optimum, most=_MOST_EDGES, height=340)
            text.paragraph(interpretation.difficulty(landscape))
    _metrics(chosen, library)


def show_caveats(landscapes: list[Properties]) -> None:
    if found := caveats(landscapes):
        text.notice(" ".join(["Not all comparable.", *found]), "warning")


def _open(name: str, optimum: int) -> None:
    address.go_to("landscape", name=name, optimum=str(optimum))


def _metrics(chosen: list[Properties], library: list[Properties]) -> None:
    repeats = [
        [other for other in library if family(other["name"]) == family(each["name"])] for each in chosen
    ]
    facts = [Fact("Measured on", [footing(each) for each in chosen], "Only like compares with like.")]
    for name in _METRICS:
        if any(name in each for each in chosen):
            cells = [
                metric_text(each, name) + _over_repeats(group, name)
                for each, group in zip(chosen, repeats, strict=True)
            ]
            facts.append(Fact(MEASURES[name].title, cells, MEASURES[name].text))
    headings = [
        each["name"] + (f" ({count(len(group), 'seed')})" if len(group) > 1 else "")
        for each, group in zip(chosen, repeats, strict=True)
    ]
    with st.container(key="compared"):
        fact_table(facts, ["", *headings])
    if any(len(group) > 1 for group in repeats):
        text.caption(
            "In brackets: the median over the stored seeds, and its 95% interval, or the range if there are "
            "fewer than six."
        )


def _over_repeats(group: list[Properties], name: str) -> str:
    absent = np.inf if name == "evaluations_to_hit" else np.nan
    median, low, high, _ = median_interval(np.array([each.get(name, absent) for each in group], float))
    if len(group) < 2 or np.isnan(median):
        return ""
    return f" ({number(median)}" + (f"; {number(low)} to {number(high)})" if low < high else ")")
