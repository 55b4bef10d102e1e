"""Writes the nodes and relationships of one landscape, without labels and in batches of whole columns."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ingest.store.connection import Run
from ingest.store.datasets import Dataset
from ingest.store.schema import EDGE_TYPES, THE_LANDSCAPE
from ingest.store.values import encode_column, encode_properties, quoted
from search.errors import require
from search.network.model import Landscape

BATCH_ROWS = 10_000
# Showing a landscape labels all its nodes in one transaction, which must fit in the server's memory.
MOST_NODES = 2_500_000
# The columns that hold numbers of solutions, and become relationships
_LINKS = {"optima": [], "members": ["basin"], "runs": ["ended_in"]} | {
    table: ["source", "target"] for table in EDGE_TYPES
}
# Looking each node up once and then indexing a list is faster than a look-up for each relationship.
_NODES = (
    "CALL () { UNWIND $nodes AS id MATCH (node) WHERE elementId(node) = id RETURN collect(node) AS nodes }"
)
_EACH_ROW = "UNWIND range(0, $count - 1) AS row"


class _Table:
    def __init__(self, name: str, frame: pd.DataFrame) -> None:
        self.length = len(frame)
        self.types: dict[str, str] = {}
        self.links: dict[str, np.ndarray] = {}
        self._columns: dict[str, list[Any]] = {}
        for column in frame.columns:
            if column in _LINKS[name]:
                self.links[column] = frame[column].astype("float64").fillna(-1).to_numpy(dtype=np.int64)
                self.types[column] = str(frame[column].dtype)
            else:
                self._columns[column], self.types[column] = encode_column(frame[column])

    def properties(self, *more: str) -> str:
        """A Cypher map of the values in `row`."""
        pairs = [f"{quoted(name)}: $column{index}[row]" for index, name in enumerate(self._columns)]
        return "{" + ", ".join([*pairs, *more]) + "}"

    def batches(self) -> Iterator[tuple[slice, dict[str, Any]]]:
        # Rows that hold lists weigh more, and a batch must stay small in the server's memory.
        items = sum(len(values[0]) for values in self._columns.values() if values and type(values[0]) is list)
        size = max(1, BATCH_ROWS // (1 + items // 100))
        for start in range(0, self.length, size):
            rows = slice(start, min(start + size, self.length))
            columns = {f"column{index}": values[rows] for index, values in enumerate(self._columns.values())}
            yield rows, columns | {"count": rows.stop - start, "first": start}


class GraphWriter:
    def __init__(self, landscape: Landscape) -> None:
        own = {"kind": landscape.kind, "maximise": landscape.maximise}
        self.properties, self._exact = encode_properties(landscape.properties | own)
        self.name: str = self.properties["name"]
        self.dataset = None if landscape.dataset is None else Dataset(landscape.dataset)
        frames = {name: frame for name in _LINKS if (frame := getattr(landscape, name)) is not None}
        self._nodes = sum(len(frame) for name, frame in frames.items() if name not in EDGE_TYPES)
        require(
            self._nodes <= MOST_NODES,
            f"{self.name} has {self._nodes:,} solutions and runs, and the store takes {MOST_NODES:,} in one "
            "landscape. Sample it, or add --no-store to see its metrics alone.",
        )
        self._tables = {name: _Table(name, frame) for name, frame in frames.items()}
        self.rows = sum(table.length for table in self._tables.values())
        self._check_links()

    def _check_links(self) -> None:
        optima = self._tables["optima"].length
        solutions = optima + self._tables["members"].length
        for name, table in self._tables.items():
            for column, numbers in table.links.items():
                limit = solutions if name in {"steps", "neighbours"} else optima
                if ((numbers >= limit) | (numbers < (-1 if name == "runs" else 0))).any():
                    raise ValueError(f"{name}.{column} of {self.name} refers to a solution that it lacks")

    def create_root(self, run: Run, writer: str | None) -> str:
        """Create the landscape's node and its record, and return the node's id."""
        types = json.dumps({name: table.types for name, table in self._tables.items()})
        return run(
            f"""CREATE (:LonscapeRecord{":LonscapeLoose" if writer else ""} $record)
            -[:DESCRIBES]->(landscape $properties) RETURN elementId(landscape) AS id""",
            record={"types": types, "exact": self._exact, "size": self._nodes, "writer": writer},
            properties=self.properties,
        )[0]["id"]

    def fill(self, run: Run, landscape: str) -> None:
        """Each statement leaves every node reachable from the landscape, so that it can be cleared."""
        ids = self._create_solutions(run, landscape)
        for name, kind in EDGE_TYPES.items():
            table = self._tables[name]
            for rows, columns in table.batches():
                nodes, (sources, targets) = _among(
                    ids, table.links["source"][rows], table.links["target"][rows]
                )
                run(
                    f"""{_NODES} {_EACH_ROW} WITH row, nodes[$sources[row]] AS a, nodes[$targets[row]] AS b
                    CREATE (a)-[:{kind} {table.properties()}]->(b)""",
                    **columns,
                    nodes=nodes,
                    sources=sources,
                    targets=targets,
                )
        if "runs" in self._tables:
            self._create_runs(run, landscape, ids)

    def _create_solutions(self, run: Run, landscape: str) -> np.ndarray:
        optima, members = self._tables["optima"], self._tables["members"]
        ids = np.empty(optima.length + members.length, dtype=object)
        for rows, columns in optima.batches():
            ids[rows] = run(
                f"""{THE_LANDSCAPE} {_EACH_ROW}
                CREATE (node {optima.properties("solution_number: $first + row")}),
                  (landscape)-[:HAS_OPTIMUM]->(node), (node)-[:IN_BASIN]->(node)
                RETURN collect(elementId(node)) AS ids""",
                **columns,
                landscape=landscape,
            )[0]["ids"]
        for rows, columns in members.batches():
            nodes, (basins,) = _among(ids, members.links["basin"][rows])
            ids[optima.length :][rows] = run(
                f"""{_NODES} {_EACH_ROW} WITH row, nodes[$basins[row]] AS optimum
                CREATE (node {members.properties("solution_number: $optima + $first + row")})
                  -[:IN_BASIN]->(optimum)
                RETURN collect(elementId(node)) AS ids""",
                **columns,
                nodes=nodes,
                basins=basins,
                optima=optima.length,
            )[0]["ids"]
        return ids

    def _create_runs(self, run: Run, landscape: str, ids: np.ndarray) -> None:
        runs = self._tables["runs"]
        ends = runs.links.get("ended_in", np.full(runs.length, -1))
        for rows, columns in runs.batches():
            run(
                f"""{THE_LANDSCAPE} {_EACH_ROW}
                CREATE (node {runs.properties("run_number: $first + row")})-[:ON]->(landscape)
                WITH node, $ends[row] AS id MATCH (optimum) WHERE elementId(optimum) = id
                CREATE (node)-[:ENDED_IN]->(optimum)""",
                **columns,
                landscape=landscape,
                ends=[ids[number] if number >= 0 else None for number in ends[rows].tolist()],
            )


def _among(ids: np.ndarray, *numbers: np.ndarray) -> tuple[list[str], list[list[int]]]:
    """The ids of the solutions that these columns name, and the columns as places in that list."""
    used, places = np.unique(np.concatenate(numbers), return_inverse=True)
    return ids[used].tolist(), places.reshape(len(numbers), -1).tolist()
