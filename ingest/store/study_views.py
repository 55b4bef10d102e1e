"""Reads for the analysis of a Gaussian study. Each landscape's runs travel as one record, which is quick."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ingest.store.names import OUR_LANDSCAPE
from ingest.store.schema import RUNS
from ingest.store.store import Store

_PLACE = ("sweep", "value", "instance")
_RUN = {name: f"node.{name}" for name in ("algorithm", "seed")}
_RESULT = {name: f"node.{name}" for name in ("error", "success", "evaluations", "evaluations_to_hit")}
_END = {"optimum": "end.key", "optimum_error": "end.fitness", "basin_size": "end.basin_size"}


def gaussian_studies(store: Store) -> dict[str, dict[str, Any]]:
    """The properties of each that has runs, by name."""
    studies = store.list_studies()
    return {study["name"]: study for study in studies if study.get("kind") == "msg" and study["stored_runs"]}


def study_runs(store: Store, study: str) -> pd.DataFrame:
    """Every run but its curve, with its landscape's name and place, and the optimum where it ended."""
    runs = _runs(store, study, _RUN | _RESULT | _END, "MATCH (node)-[:ENDED_IN]->(end)", None, None)
    return runs.astype({"evaluations_to_hit": "Int64"})


def study_curves(
    store: Store, study: str, sweep: str | None = None, value: float | None = None
) -> pd.DataFrame:
    """The convergence curves of the whole study, of one sweep, or of one value of it."""
    return _runs(store, study, _RUN | {"curve": "node.curve"}, "", sweep, value)


def _runs(
    store: Store, study: str, columns: Mapping[str, str], match: str, sweep: str | None, value: float | None
) -> pd.DataFrame:
    records = store.read(
        f"""MATCH (:Study {{name: $study}})-[:HAS_LANDSCAPE]->(landscape)
        WHERE landscape.sweep = coalesce($sweep, landscape.sweep)
          AND landscape.value = coalesce($value, landscape.value)
        CALL (landscape) {{ MATCH {RUNS} {match} RETURN collect([{", ".join(columns.values())}]) AS rows }}
        RETURN [landscape.name, {", ".join(f"landscape.{key}" for key in _PLACE)}] AS place, rows""",
        study=study,
        sweep=sweep,
        value=value,
    )
    rows = [record["place"] + row for record in records for row in record["rows"]]
    runs = pd.DataFrame(rows, columns=["landscape", *_PLACE, *columns])
    if runs.empty:
        return runs
    [order] = store.read(
        "MATCH (study:Study {name: $study}) RETURN study.sweeps + study.algorithms AS names", study=study
    )
    ranks = {name: rank for rank, name in enumerate(order["names"])}
    return runs.sort_values(
        ["sweep", "value", "instance", "algorithm", "seed"],
        key=lambda column: column.map(ranks) if column.name in ("sweep", "algorithm") else column,
        ignore_index=True,
    )


def stored_run(store: Store, landscape: str, algorithm: str, seed: int) -> dict[str, Any] | None:
    """The properties of a `run`, of its `landscape` and of its `study`."""
    found = store.read(
        f"""MATCH {OUR_LANDSCAPE} WHERE landscape.name = $name
        MATCH (study:Study)-[:HAS_LANDSCAPE]->(landscape)<-[:ON]-(run {{algorithm: $algorithm, seed: $seed}})
        RETURN study, landscape, run""",
        name=landscape,
        algorithm=algorithm,
        seed=seed,
    )
    return found[0] if found else None
