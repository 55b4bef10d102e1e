"""What a landscape's page holds below the network."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from explorer.figures.details import discovery_figure
from explorer.panels.facts import Fact, defined_facts, fact_table
from explorer.panels.laws import front_panel
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.shell.rows import row_table
from explorer.wording import MEASURES, fitness_title, legible, number, title
from ingest.store import views
from ingest.store.summaries import results_by_algorithm
from search.network.definitions import OPTIMUM_METRICS
from search.network.model import Properties

_MOST_OPTIMA = 500
_OPTIMUM_COLUMNS = ("label", "fitness", "hit", "basin_size", "sink", "degree", "pagerank", "hops_to_best")
_SHOWN_ELSEWHERE = ("name", "notes", "fingerprint", "law", "front_", "column", "curve_", "algorithm_")


def sections(landscape: Properties, select: Callable[[int], None]) -> None:
    parts: dict[str, Callable[[Properties], None]] = {}
    if landscape["kind"] == "symbolic" and "front_laws" in landscape:
        parts["laws"] = front_panel
    if landscape["kind"] == "msg":
        parts["surface"] = _surface
    if "algorithm_runs" in landscape:
        parts["algorithms"] = _algorithms
    if landscape.get("nodes"):
        if "runs_per_instance" in landscape:
            parts["runs"] = _runs
        parts |= {"metrics": _all_metrics, "optima": partial(_optima, select=select)}
    if "discovery_samples" in landscape:
        parts["completeness"] = _completeness
    parts["settings"] = _settings
    if len(parts) == 1:
        text.heading("Settings")
        _settings(landscape)
        return
    titles = {key: "All metrics" if key == "metrics" else key.capitalize() for key in parts}
    chosen = address.choose(
        st.segmented_control, "Section", titles, key="section", label_visibility="collapsed"
    )
    parts[chosen](landscape)


def _all_metrics(landscape: Properties) -> None:
    groups: dict[str, list[Fact]] = {}
    for name, definition in MEASURES.items():
        if not name.endswith("_spread") and (facts := defined_facts(landscape, {name: definition})):
            groups.setdefault(definition.group, []).extend(facts)
    columns = st.columns(3, gap="large")
    filled = [0] * len(columns)
    for group, facts in groups.items():
        shortest = filled.index(min(filled))
        filled[shortest] += len(facts) + 2
        with columns[shortest]:
            fact_table(facts, [group, ""])


def _optima(landscape: Properties, select: Callable[[int], None]) -> None:
    optima = database.read(views.optima, landscape["name"], _OPTIMUM_COLUMNS, most=_MOST_OPTIMA)
    ranked = legible(landscape, optima).sort_values(
        ["hit", "fitness"], ascending=[False, not landscape["maximise"]], kind="stable"
    )
    headings = {"label": "Optimum", "fitness": fitness_title(landscape)}
    headings |= {name: OPTIMUM_METRICS[name].title for name in _OPTIMUM_COLUMNS[2:]}
    marked = address.number("optimum", below=landscape["nodes"], default=None)
    row_table(ranked, headings, "optima", on_click=select, marked=marked, height=420)
    if len(optima) < landscape["nodes"]:
        text.caption(
            f"The best {len(optima):,} of {landscape['nodes']:,}. An export or a query gives them all."
        )


def _algorithms(landscape: Properties) -> None:
    columns = {key: values for key, values in sorted(landscape.items()) if key.startswith("algorithm_")}
    headings = {key: title(key.removeprefix("algorithm_")) for key in columns}
    table = pd.DataFrame({"name": landscape["algorithms"]} | columns)
    row_table(table, {"name": "Algorithm"} | headings, "algorithms")


def _runs(landscape: Properties) -> None:
    results = pd.DataFrame(database.read(results_by_algorithm, landscape["name"], of_study=False))
    row_table(results, {key: title(key) for key in results}, "runs")


def _surface(landscape: Properties) -> None:
    from explorer.optimisers.surface import landscape_of, show_surface  # no other kind needs its kernels
    from search.continuous.characteristics import Characteristics

    show_surface(landscape_of(Characteristics.of(landscape), landscape["seed"]), None)


def _completeness(landscape: Properties) -> None:
    figure = discovery_figure(
        landscape["discovery_samples"], landscape["discovery_optima"], landscape.get("unseen_optima")
    )
    text.caption(MEASURES["discovery_optima"].text)
    chart(figure, "discovery", filename=f"{landscape['name']}-discovery")


def _settings(landscape: Properties) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        fact_table(
            Fact(title(key), [str(value) if key == "seed" else number(value, 6)])
            for key, value in sorted(landscape.items())
            if key not in MEASURES and not key.startswith(_SHOWN_ELSEWHERE) and value != []
        )
    if "column_labels" in landscape:
        with right:
            named = zip(landscape["column_labels"], landscape["column_units"], strict=True)
            fact_table((Fact(label, [unit]) for label, unit in named), ["Inputs, then the target", "Unit"])
