"""Every landscape and study."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.comparison import numeric_metrics
from explorer.library import library_table, matching
from explorer.panels.deleting import confirm_deletion, delete_button
from explorer.panels.export import csv_button, export_menu
from explorer.panels.side_by_side import MOST_COMPARED
from explorer.panels.welcome import welcome
from explorer.shell import address, database, text
from explorer.wording import MEASURES, count, kind_title, title
from ingest.store import Store, views
from search.network.model import Properties

_USUAL_METRICS = [
    "nodes",
    "edges",
    "hits",
    "best_fitness",
    "success_rate",
    "evaluations_to_hit",
    "clustering",
    "components",
    "sinks",
]
_ORDERS = {"up": "Lowest first", "down": "Highest first"}


def show() -> None:
    studies = database.read(Store.list_studies)
    if not database.landscapes() and not studies:
        welcome()
        return
    tabs = {
        "landscapes": f"Landscapes ({len(database.landscapes()):,})",
        "studies": f"Studies ({len(studies):,})",
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = address.choose(st.segmented_control, "Show", tabs, key="tab", label_visibility="collapsed")
        search = address.type_in(
            "Search",
            key="search",
            live=True,
            type="search",
            placeholder="Search names, titles and formulas",
            label_visibility="collapsed",
        )
    if tab == "studies":
        _studies(studies, search)
    elif database.landscapes():
        _landscapes(database.read(_table), search)
    confirm_deletion()


def _table(store: Store) -> pd.DataFrame:
    return library_table(list(database.landscapes().values()), views.study_members(store))


def _landscapes(whole: pd.DataFrame, search: str) -> None:
    metrics = numeric_metrics(whole)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kinds = {"all": "Every kind"} | {kind: kind_title(kind) for kind in whole["kind"].unique()}
        kind = address.choose(st.selectbox, "Kind", kinds, key="kind", width=190)
        table = matching(whole if kind == "all" else whole[whole["kind"] == kind], search)
        if studies := whole["study"].dropna().unique().tolist():
            owners = {"": "Any or none"} | {name: name for name in studies}
            study = address.choose(st.selectbox, "Study", owners, key="study", width=190)
            table = table[table["study"] == study] if study else table
        orders = {"name": "Name"} | {name: title(name) for name in metrics}
        by = address.choose(st.selectbox, "Sort by", orders, key="sort", width=210)
        if by != "name":
            order = address.choose(st.selectbox, "Order", _ORDERS, key="order", default="down", width=150)
            table = table.sort_values(by, ascending=order == "up", kind="stable")
        with st.popover("Columns"):
            shown = address.choose_several(
                "Metrics", metrics, key="column", default=_USUAL_METRICS, format_func=title, width=520
            )
        st.space("stretch")
        actions = st.container(horizontal=True, width="content", gap="xsmall")
    if table.empty:
        text.notice("No landscape matches.")
        return
    chosen = _grid(table, list(dict.fromkeys([by] * (by != "name") + shown)))
    with actions:
        _actions(chosen, table)
    text.caption(
        f"{len(chosen):,} of {count(len(table), 'landscape')} selected."
        if len(chosen)
        else f"{count(len(table), 'landscape')}. Tick some to compare, export or delete them."
    )


def _grid(table: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    """Show the table, and return the rows that are ticked."""
    names = table["name"].tolist()

    def open_row() -> None:
        address.go_to("landscape", name=names[st.session_state["open-row"].row])

    columns: dict[str, Any] = {
        "open": st.column_config.ButtonColumn("", on_click=open_row, key="open-row", width=64, pinned=True),
        "name": st.column_config.TextColumn("Name", width=260),
        "about": st.column_config.TextColumn("About", width=230),
    }
    for name in metrics:
        whole = (table[name].dropna() % 1 == 0).all()
        columns[name] = st.column_config.NumberColumn(
            title(name), help=MEASURES[name].text, format="%,d" if whole else "%.3g"
        )
    # Ticks are kept by row number, so they must not outlive these rows in this order.
    ticked = st.dataframe(
        table.assign(open="Open")[list(columns)],
        column_config=columns,
        hide_index=True,
        placeholder="–",
        height=min(620, 35 * len(table) + 38),
        key=f"library-{hash(tuple(names))}",
        on_select="rerun",
    )
    return table.iloc[ticked.selection.rows]


def _actions(chosen: pd.DataFrame, listed: pd.DataFrame) -> None:
    networks = chosen["name"][chosen["nodes"] > 0].tolist()
    st.button(
        "Compare",
        icon=":material/compare:",
        disabled=not 2 <= len(networks) <= MOST_COMPARED,
        help=f"Tick 2 to {MOST_COMPARED} networks.",
        on_click=lambda: address.go_to("compare", name=networks),
    )
    export_menu((chosen if len(chosen) else listed)["name"].tolist())
    owned = (
        "A study's landscapes go only with the study, under Studies."
        if chosen["study"].notna().any()
        else None
    )
    delete_button(chosen["name"].tolist(), "landscape", refusal=owned)


def _studies(studies: list[Properties], search: str) -> None:
    words = search.casefold().split()
    found = [
        study
        for study in studies
        if all(word in f"{study['name']} {study.get('kind')}".casefold() for word in words)
    ]
    if not found:
        text.notice("No study matches." if studies else "No study is stored. The Add page starts one.")
    for study in found:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _study(study)


def _study(study: Properties) -> None:
    name, store = study["name"], database.store()
    with st.container(gap="xsmall"):
        text.heading(name, 4)
        text.tags(
            [
                kind_title(study.get("kind", "Study")),
                count(study["stored_landscapes"], "landscape"),
                count(study["stored_runs"], "run"),
                "complete" if study["complete"] else "unfinished: add it again to resume",
            ]
        )
    if study.get("kind") == "msg":
        st.button(
            "Open",
            key=f"open-{name}",
            type="primary",
            on_click=lambda: address.go_to("optimisers", study=name),
        )
    st.button("Its landscapes", key=f"list-{name}", on_click=lambda: address.remember(tab=None, study=name))
    csv_button("Runs", f"{name}-runs", lambda: store.load_runs(name), key=f"runs-{name}")
    delete_button([name], "study", "studies", key=f"delete-{name}")
