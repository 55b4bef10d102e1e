"""A stored study's sweeps, resilience, convergence and pairwise tests."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.figures import study as figures
from explorer.optimisers import captions
from explorer.shell import address, database, text
from explorer.shell.charts import chart, file_stem
from ingest.exports.spreadsheet import csv_bytes
from ingest.store import Store
from ingest.store.study_views import study_curves, study_runs
from search.continuous.analysis.comparison import compare_pairs
from search.continuous.analysis.curves import progress
from search.continuous.analysis.summary import resilience, summarise
from search.continuous.characteristics import spoken
from search.network.model import Properties

_ALL = "all"


def runs_of(study: Properties) -> pd.DataFrame:
    return database.read(study_runs, study["name"])


def _summary(_: Store, study: str) -> pd.DataFrame:
    return summarise(database.read(study_runs, study))


def _progress(
    store: Store, study: str, evaluations: tuple[int, ...], sweep: str | None, value: float | None
) -> pd.DataFrame:
    return progress(study_curves(store, study, sweep, value), evaluations)


def show_table(rows: pd.DataFrame, headings: dict[str, str], **options: Any) -> None:
    formats = {
        column: st.column_config.NumberColumn(heading, format="%.3g")
        if rows[column].dtype == float
        else heading
        for column, heading in headings.items()
    }
    st.dataframe(rows[list(headings)], hide_index=True, column_config=formats, **options)


def _offer_numbers(
    rows: pd.DataFrame, study: Properties, name: str, headings: dict[str, str] | None = None
) -> None:
    with st.expander("The numbers"):
        show_table(rows, headings or {column: column.replace("_", " ") for column in rows})
        filename = f"{file_stem(study['name'])}-{name}.csv"
        st.download_button("Download CSV", lambda: csv_bytes(rows), filename, "text/csv", on_click="ignore")


def choose_scope(study: Properties) -> tuple[str | None, float | None, pd.DataFrame]:
    """A sweep and a value, of which None means all, and their runs."""
    runs = runs_of(study)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        sweeps = {_ALL: "whole study"} | {sweep: spoken(sweep) for sweep in runs["sweep"].unique()}
        sweep = address.choose(st.segmented_control, "Sweep", sweeps, key="sweep", resets=["value"])
        if sweep == _ALL:
            return None, None, runs
        runs = runs[runs["sweep"] == sweep]
        values = {f"{value:.15g}": float(value) for value in runs["value"].unique()}
        value = values.get(address.choose(st.selectbox, "Value", [_ALL, *values], key="value", width=120))
    return sweep, value, runs if value is None else runs[runs["value"] == value]


def show_sweeps(study: Properties) -> None:
    summary = database.read(_summary, study["name"])
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        sweeps = {sweep: spoken(sweep) for sweep in summary["sweep"].unique()}
        sweep = address.choose(st.segmented_control, "Sweep", sweeps, key="sweep", resets=["value"])
        logarithmic = address.switch("Errors on a log scale", key="log")
    chart(
        figures.sweep_figure(summary, sweep, logarithmic=logarithmic),
        "sweep",
        filename=f"{study['name']}-{sweep}",
    )
    text.caption(f"{captions.SWEEP} {captions.intervals(runs_of(study))}")
    headings = {"value": spoken(sweep)} | captions.SUMMARY_HEADINGS
    _offer_numbers(summary[summary["sweep"] == sweep], study, sweep, headings)


def show_resilience(study: Properties) -> None:
    table = resilience(database.read(_summary, study["name"]))
    if table["sweep"].nunique() > 2:
        chart(figures.radar_figure(table), "radar", filename=f"{study['name']}-radar")
        text.caption(captions.RADAR)
    else:
        text.notice("A radar needs three sweeps, each with several values. This study has fewer.")
    if len(table):
        _offer_numbers(table, study, "resilience")


def show_convergence(study: Properties) -> None:
    sweep, value, runs = choose_scope(study)
    table = database.read(_progress, study["name"], tuple(study["curve_evaluations"]), sweep, value)
    chart(figures.progress_figure(table), "progress", filename=f"{study['name']}-progress")
    text.caption(f"{captions.PROGRESS} {captions.intervals(runs)}")
    _offer_numbers(table, study, "progress")


def show_pairs(study: Properties) -> None:
    if len(study["algorithms"]) < 2:
        text.notice("This study has one optimiser, so there is no pair to compare.")
        return
    *_, runs = choose_scope(study)
    pairs = compare_pairs(runs)
    chart(figures.pairs_figure(pairs), "pairs", filename=f"{study['name']}-pairs")
    text.caption(f"{captions.PAIRS} {captions.intervals(runs)}")
    _offer_numbers(pairs, study, "pairs")
