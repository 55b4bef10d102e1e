"""A read-only Cypher console."""

import time
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from explorer.comparison import most_telling
from explorer.figures.result_graph import kind_of, result_figure
from explorer.panels.export import csv_button
from explorer.panels.facts import Fact, fact_table
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.wording import count, number
from ingest.exports.spreadsheet import plain_column
from ingest.store import Store, StoreUnavailable, cookbook
from ingest.store.results import Node, QueryResult, Relationship
from search.errors import LonscapeError

_OWN = "Your own query"
SECONDS = 20
MOST_ROWS = 5_000
_MOST_NODES, _MOST_RELATIONSHIPS = 1_000, 5_000
_LONGEST_CELL = 1_000
# Servers refuse a request with a much longer address.
_LONGEST_IN_ADDRESS = 3_000


@dataclass(frozen=True)
class _Answer:
    question: tuple[str, str | None]
    result: QueryResult | None
    message: str


def show() -> None:
    examples = {example.title: example for example in cookbook.examples()}
    left, right = st.columns([68, 32], gap="large")
    with right:
        _schema()
    with left:
        pickers = st.container(horizontal=True)
        with pickers:
            titles = [_OWN] * ("cypher" in st.query_params) + list(examples)
            chosen = address.choose(st.selectbox, "Example", titles, key="example", resets=["cypher", "name"])
        example = examples.get(chosen)
        cypher = _editor(example.cypher if example else "")
        if example and cypher != example.cypher:
            example = None
        name = None
        if "$name" in cypher:
            with pickers:
                name = _choose_name(example.about if example else None)
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Run", type="primary", icon=":material/play_arrow:"):
                st.session_state.pop("answer", None)
            limits = f"Read-only, for at most {SECONDS} s and {MOST_ROWS:,} rows. Ctrl+Enter runs it too."
            text.caption(f"{example.note} {limits}" if example else limits)
        _show(_answer(cypher, name))


def _editor(example: str) -> str:
    """The query is that of the address, or else the example."""

    def changed() -> None:
        typed = st.session_state["cypher"]
        if len(typed.encode()) <= _LONGEST_IN_ADDRESS:
            # The name stays, since an edited example is about the same landscape.
            address.remember(cypher=typed or " ", example=None, name=st.session_state.get("address-name"))
            st.session_state["cypher-shown"] = typed or " "

    wanted = st.query_params.get("cypher", example)
    if "cypher" not in st.session_state or st.session_state.get("cypher-shown") != wanted:
        st.session_state["cypher"] = st.session_state["cypher-shown"] = wanted
    return st.text_area("Cypher", key="cypher", height=170, on_change=changed, label_visibility="collapsed")


def _choose_name(about: str | None) -> str | None:
    networks = [
        each
        for each in database.landscapes().values()
        if about != "study" and each.get("nodes") and (about != "symbolic" or each["kind"] == "symbolic")
    ]
    studies = database.read(Store.list_studies) if about in ("study", None) else []
    if not (names := [each["name"] for each in (*networks, *studies)]):
        return None
    usual = most_telling(networks)["name"] if networks else None
    return address.choose(st.selectbox, "Value of $name", names, key="name", default=usual, width=300)


def _answer(cypher: str, name: str | None) -> _Answer:
    """A query runs once, however often its result is looked at, until it changes or Run is clicked."""
    answer = st.session_state.get("answer")
    if answer and answer.question == (cypher, name):
        return answer
    started = time.monotonic()
    try:
        with st.spinner("Running"):
            result = database.store().query(cypher, {"name": name}, seconds=SECONDS, max_rows=MOST_ROWS)
    except StoreUnavailable:
        raise
    except LonscapeError as error:
        answer = _Answer((cypher, name), None, str(error))
    else:
        answer = _Answer(
            (cypher, name), result, f"{count(len(result.rows), 'row')} in {time.monotonic() - started:.2f} s"
        )
    st.session_state["answer"] = answer
    return answer


def _show(answer: _Answer) -> None:
    result = answer.result
    if result is None:
        with st.container(key="query-error"):
            text.notice(answer.message, "error")
        return
    nodes, relationships = result.graph()
    forms = {"graph": "Graph", "table": "Table"}
    with st.container(horizontal=True, vertical_alignment="center"):
        as_graph = (
            nodes
            and address.choose(st.segmented_control, "Show as", forms, key="as", label_visibility="collapsed")
            == "graph"
        )
        text.caption(answer.message)
        csv_button("CSV", "query", lambda: _table(result))
    if result.truncated:
        text.notice(
            f"Only the first {MOST_ROWS:,} rows were fetched. The command line's query has no cap.", "warning"
        )
    if as_graph:
        _graph(nodes, relationships)
    elif result.rows:
        columns = {name: plain_column(column) for name, column in _table(result).items()}
        shown = {
            name: each if each.dtype.kind in "biuf" else each.str[:_LONGEST_CELL]
            for name, each in columns.items()
        }
        numbers = {
            name: st.column_config.NumberColumn(format="%.6g")
            for name, each in shown.items()
            if each.dtype.kind == "f"
        }
        st.dataframe(pd.DataFrame(shown), hide_index=True, placeholder="–", column_config=numbers)


def _table(result: QueryResult) -> pd.DataFrame:
    return pd.DataFrame(result.records(), columns=result.columns, dtype=object)


def _graph(nodes: list[Node], relationships: list[Relationship]) -> None:
    def inspect(place: int) -> None:
        st.session_state["inspected"] = nodes[place]

    figure = result_figure(nodes[:_MOST_NODES], relationships[:_MOST_RELATIONSHIPS])
    chart(figure, "result", on_click=inspect, filename="query")
    cut = len(nodes) > _MOST_NODES or len(relationships) > _MOST_RELATIONSHIPS
    text.caption(
        f"{count(len(nodes), 'node')} and {count(len(relationships), 'relationship')}."
        + f" At most {_MOST_NODES:,} and {_MOST_RELATIONSHIPS:,} are drawn." * cut
        + " Click a node for its properties."
    )
    if (node := st.session_state.get("inspected")) in nodes:
        facts = [
            Fact(key, [number(value, 6)[:_LONGEST_CELL]]) for key, value in sorted(node.properties.items())
        ]
        fact_table(facts, [kind_of(node), ""])


def _schema() -> None:
    schema = cookbook.schema()
    text.heading("Schema", 4)
    with st.container(key="schema", gap="xsmall"):
        st.markdown(
            "\n\n".join(
                f"`{pattern}`  \n:gray[{meaning}]" for pattern, meaning in schema.relationships.items()
            )
        )
    for label, properties in schema.nodes.items():
        with st.expander(f"Properties of {label}", type="compact"):
            st.markdown(properties)
