"""Reads landscapes and runs back into the model's tables."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ingest.store import schema
from ingest.store.connection import Run
from ingest.store.datasets import load_dataset
from ingest.store.schema import EDGE_TYPES, THE_LANDSCAPE
from ingest.store.values import decode_column, quoted
from search.network.model import Landscape

_ENDED_IN = "[(node)-[:ENDED_IN]->(end) | end.{}][0]"
_ROWS_PER_RECORD = 2_000


def load_landscape(run: Run, landscape: str) -> Landscape:
    [stored] = run(
        f"{THE_LANDSCAPE} MATCH (record:LonscapeRecord)-[:DESCRIBES]->(landscape) RETURN landscape, record",
        landscape=landscape,
    )
    properties = stored["landscape"] | json.loads(stored["record"]["exact"])
    types = json.loads(stored["record"]["types"])

    def table(name: str, pattern: str, holder: str, order: list[str], **computed: str) -> pd.DataFrame:
        columns = _read_columns(
            run, f"{THE_LANDSCAPE} MATCH {pattern}", holder, types[name], computed, landscape=landscape
        )
        return _frame(columns, types[name] | dict.fromkeys(set(order) - set(types[name]), "int64"), order)[
            list(types[name])
        ]

    number = {"solution_number": "node.solution_number"}
    members = f"{schema.SOLUTIONS} WHERE node <> optimum"
    tables = {
        "optima": table("optima", schema.OPTIMA, "node", [*number], **number),
        "members": table("members", members, "node", [*number], **number, basin="optimum.solution_number"),
    }
    ends = {"source": "node.solution_number", "target": "other.solution_number"}
    for name, kind in EDGE_TYPES.items():
        sources = schema.SOLUTIONS if name in {"steps", "neighbours"} else schema.OPTIMA
        pattern = f"{sources} MATCH (node)-[edge:{kind}]->(other WHERE other.solution_number IS NOT NULL)"
        tables[name] = table(name, pattern, "edge", [*ends, *({"move"} & set(types[name]))], **ends)
    if "runs" in types:
        ended_in = _ENDED_IN.format("solution_number")
        if types["runs"].get("ended_in", "").startswith("int"):
            ended_in = f"coalesce({ended_in}, -1)"
        tables["runs"] = table(
            "runs", schema.RUNS, "node", ["run_number"], run_number="node.run_number", ended_in=ended_in
        )
    dataset = load_dataset(run, landscape)
    return Landscape(properties["kind"], properties["maximise"], properties, **tables, dataset=dataset)


def load_runs(run: Run, study: str) -> pd.DataFrame:
    owned = run(
        """MATCH (:Study {name: $study})-[:HAS_LANDSCAPE]->(landscape)<-[:DESCRIBES]-(record:LonscapeRecord)
        RETURN record.types AS types, collect(elementId(landscape)) AS landscapes""",
        study=study,
    )
    computed = {
        "landscape": "landscape.name",
        "run_number": "node.run_number",
        "ended_in": _ENDED_IN.format("key"),
    }
    frames = []
    for group in owned:  # Landscapes whose columns have the same types are read together.
        if types := json.loads(group["types"]).get("runs"):
            types = {"landscape": "str", **types, "ended_in": "str", "run_number": "int64"}
            match = f"{schema.EACH_LANDSCAPE} MATCH {schema.RUNS}"
            columns = _read_columns(run, match, "node", types, computed, landscapes=group["landscapes"])
            frames.append(_frame(columns, types, []))
    if not frames:
        return pd.DataFrame(columns=["landscape", "algorithm", "seed", "error", "success", "ended_in"])
    runs = pd.concat(frames).sort_values(["landscape", "run_number"], ignore_index=True)
    return runs.drop(columns="run_number")


def _read_columns(
    run: Run,
    match: str,
    holder: str,
    types: Mapping[str, str],
    computed: Mapping[str, str],
    **parameters: Any,
) -> dict[str, list[Any]]:
    """Each column is the `holder`'s property of that name, unless `computed` has Cypher for it."""
    sources = {name: f"{holder}.{quoted(name)}" for name in types} | dict(computed)
    # The driver spends far longer on a record than on an item of a list, so rows travel in blocks.
    blocks = run(
        f"""{match} WITH collect([{", ".join(sources.values())}]) AS rows
        UNWIND range(0, size(rows) - 1, $size) AS first RETURN rows[first..first + $size] AS block""",
        size=_ROWS_PER_RECORD,
        **parameters,
    )
    rows = [row for each in blocks for row in each["block"]]
    return {name: [row[index] for row in rows] for index, name in enumerate(sources)}


def _frame(columns: Mapping[str, list[Any]], types: Mapping[str, str], order: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame({name: decode_column(columns[name], kind) for name, kind in types.items()})
    return frame.sort_values(order, ignore_index=True)
