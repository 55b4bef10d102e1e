"""Landscapes against each other: side by side, in tables, as distributions, and against difficulty."""

import pandas as pd
import streamlit as st

from explorer import paper_tables
from explorer.comparison import (
    comparison_table,
    correlations,
    family_medians,
    numeric_metrics,
    with_difficulty,
)
from explorer.figures.comparison import difficulty_figure, distribution_figure
from explorer.panels.export import csv_button
from explorer.panels.side_by_side import show_caveats, side_by_side
from explorer.panels.welcome import welcome
from explorer.reports.dagp.tables import METRIC_HEADINGS
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.shell.rows import row_table
from explorer.wording import MEASURES, count, kind_title, number, title
from ingest.store import Store, views

_TABS = {
    "side": "Side by side",
    "tables": "The paper's tables",
    "distributions": "Distributions",
    "difficulty": "Against difficulty",
}
_DIFFICULTIES = {
    "evaluations_to_hit": "Evaluations to a hit",
    "success_rate": "Success rate",
    "run_success": "Success of GP or optimiser runs",
}
_DISTRIBUTED = ["nodes", "edges", "clustering", "path_length", "components", "hits"]


def show() -> None:
    networks = {name: each for name, each in database.landscapes().items() if each.get("nodes")}
    if not networks:
        welcome()
        return
    tab = address.choose(st.segmented_control, "Comparison", _TABS, key="tab", label_visibility="collapsed")
    if tab == "side":
        side_by_side(networks)
    else:
        {"tables": _tables, "distributions": _distributions, "difficulty": _difficulty}[tab](
            database.read(_table)
        )


def _table(store: Store) -> pd.DataFrame:
    return with_difficulty(comparison_table(list(database.landscapes().values())), views.run_success(store))


def _open(name: str) -> None:
    address.go_to("landscape", name=name)


def _tables(table: pd.DataFrame) -> None:
    if not (table["kind"] == "symbolic").any():
        text.notice("These tables are of equations, and none is stored. The Add page has the paper's suite.")
        return
    costs, metrics = paper_tables.evaluations_table(table), paper_tables.metrics_table(table)
    _table_heading("Evaluations to a hit", costs)
    headings = {name: name for name in costs} | {
        "problem": "Problem",
        "repeats": "Seeds",
        "sampled": "Sampled",
    }
    row_table(costs, headings, "evaluations", height=340, infinity="no hit")
    text.caption(
        "A dash is a search that has not been run. DAGP takes its starts in order. GP's figure is the "
        "evaluations of all its runs, divided by the runs that hit; the Add page starts them. Seeds count "
        "as their median."
    )
    _table_heading("Network metrics", metrics)
    headings = {"family": "Landscape", **METRIC_HEADINGS, "repeats": "Seeds", "footing": "Measured on"}
    row_table(metrics, headings, "metrics", on_click=lambda row: _open(metrics["name"][row]), height=440)
    legend = ", ".join(
        f"{symbol} {title(name).lower()}" for name, symbol in list(METRIC_HEADINGS.items())[:-1]
    )
    text.caption(
        f"{legend}. Seeds count as their median, and π is the share of them that is connected. "
        "Compare only rows that were measured alike."
    )


def _table_heading(heading: str, rows: pd.DataFrame) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading(heading)
        csv_button("CSV", heading.lower(), lambda: rows, key=heading)


def _choose_kind(table: pd.DataFrame) -> pd.DataFrame:
    networks = table[table["nodes"] > 0]
    kinds = {kind: f"{kind_title(kind)} ({size:,})" for kind, size in networks["kind"].value_counts().items()}
    usual = "symbolic" if "symbolic" in kinds else None
    kind = address.choose(
        st.selectbox, "Kind", kinds | {"all": "Every kind"}, key="kind", default=usual, width=250
    )
    chosen = networks if kind == "all" else networks[networks["kind"] == kind]
    footings = {name: f"{name} ({size:,})" for name, size in chosen["footing"].value_counts().items()}
    if len(footings) > 1:
        like = address.choose(
            st.selectbox, "Measured on", footings | {"all": "Anything"}, key="like", width=250
        )
        chosen = chosen if like == "all" else chosen[chosen["footing"] == like]
    return chosen.dropna(axis="columns", how="all")


def _warn(table: pd.DataFrame) -> None:
    library = database.landscapes()
    show_caveats([library[name] for name in table["name"]])


def _distributions(whole: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        table = _choose_kind(whole)
        metrics = address.choose_several(
            "Metrics", numeric_metrics(table), key="metric", default=_DISTRIBUTED, format_func=title
        )
    _warn(table)
    families = family_medians(table, metrics)
    boxes = len(families.groupby(["condition", "footing"]))
    across = 3 if boxes <= 3 else 2 if boxes <= 5 else 1
    for first in range(0, len(metrics), across):
        for column, metric in zip(st.columns(across), metrics[first : first + across], strict=False):
            with column:
                chart(distribution_figure(families, metric, title(metric)), metric, on_click=_open)
    text.caption(
        f"{count(len(table), 'landscape')} as {count(len(families), 'point')}: repeats over seeds are "
        "one point, at their median. Click a point to open its landscape."
        + " Searches without a hit are left out of the evaluations."
        * ("evaluations_to_hit" in metrics)
    )


def _difficulty(whole: pd.DataFrame) -> None:
    with st.container(horizontal=True):
        table = _choose_kind(whole)
        known = {name: words for name, words in _DIFFICULTIES.items() if name in table}
        metrics = {name: title(name) for name in numeric_metrics(table)}
        metric = address.choose(st.selectbox, "Metric", metrics, key="x", help=_definition("x"))
        difficulty = address.choose(st.selectbox, "Difficulty", known, key="y") if known else None
    if not difficulty:
        text.notice("These landscapes record no evaluations or success rate.")
        return
    table = table.dropna(subset=[metric, difficulty])
    if table.empty:
        text.notice("No landscape has both of these. Choose another metric.")
        return
    _warn(table)
    for row in correlations(table, metric, difficulty).itertuples():
        value = "undefined" if pd.isna(row.correlation) else number(row.correlation, 2)
        text.paragraph(f"Spearman's ρ is {value} over {count(row.families, 'landscape')} ({row.footing}).")
    figure = difficulty_figure(table, metric, difficulty, (metrics[metric], known[difficulty]))
    chart(figure, "difficulty", on_click=_open, filename=f"{metric}-{difficulty}")
    text.caption(
        "Click a point to open its landscape. In ρ, repeats over seeds count once, as their median, and "
        "searches without a hit tie for hardest. Open markers are sampled networks, and markers that "
        "coincide are set a little apart."
    )


def _definition(key: str) -> str:
    return MEASURES.get(st.query_params.get(key, ""), MEASURES["nodes"]).text
