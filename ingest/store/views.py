"""The explorer's reads. Each fetches no more than a page can show, however large the landscape.

Optima are identified by `number`, their row in the landscape's table of optima.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from ingest.store.names import OUR_STUDY
from ingest.store.schema import OPTIMA, RUNS
from ingest.store.store import Store
from ingest.store.values import quoted

_LANDSCAPE = "MATCH (landscape:Landscape {name: $name})"
_OPTIMA = f"{_LANDSCAPE} MATCH {OPTIMA}"
_OPTIMUM = f"{_OPTIMA} WHERE node.solution_number = $number WITH node LIMIT 1"
_EDGE_COLUMNS = ["source", "target", "weight"]


@dataclass(frozen=True)
class EdgeChoice:
    """Which edges to read. With `merged_by`, their ends are values of that property of the optima."""

    model: Literal["transition", "escape"]
    monotonic: bool = False
    merged_by: str | None = None

    @property
    def pattern(self) -> str:
        return f"[edge:{self.model.upper()}{' WHERE edge.monotonic' if self.monotonic else ''}]"

    @property
    def end(self) -> str:
        return quoted(self.merged_by or "solution_number")


def _table(store: Store, cypher: str, columns: Sequence[str], **parameters: Any) -> pd.DataFrame:
    """`cypher` ends with a `row` that lists the columns. They travel as one record, which is far quicker."""
    [result] = store.read(f"{cypher} RETURN collect(row) AS rows", **parameters)
    return pd.DataFrame(result["rows"], columns=list(columns))


def optima(store: Store, name: str, columns: Sequence[str], *, most: int) -> pd.DataFrame:
    """These properties of the optima, by number. Of more than `most`, the best."""
    values = ", ".join(f"node.{quoted(column)}" for column in columns)
    cypher = f"""{_OPTIMA} WITH node ORDER BY node.plateau LIMIT $most
        WITH [node.solution_number, {values}] AS row"""
    return _table(store, cypher, ["number", *columns], name=name, most=most).set_index("number").sort_index()


def strongest_edges(store: Store, name: str, choice: EdgeChoice, *, most: int) -> pd.DataFrame:
    """The heaviest edges between different ends, heaviest first."""
    ends = f"node.{choice.end}", f"other.{choice.end}"
    match = f"{_OPTIMA} MATCH (node)-{choice.pattern}->(other)"
    if choice.merged_by:
        cypher = f"""{match} WITH {ends[0]} AS source, {ends[1]} AS target, sum(edge.weight) AS weight
            WHERE source <> target WITH [source, target, weight] AS row ORDER BY weight DESC LIMIT $most"""
    else:
        # Only the weight is read of the edges that are left out.
        cypher = f"""{match} WHERE node <> other
            WITH node, other, edge.weight AS weight ORDER BY weight DESC LIMIT $most
            WITH [{ends[0]}, {ends[1]}, weight] AS row"""
    return _table(store, cypher, _EDGE_COLUMNS, name=name, most=most)


def edges_at(store: Store, name: str, choice: EdgeChoice, end: int) -> pd.DataFrame:
    """Every edge to or from one optimum, or one set of merged optima."""
    cypher = f"""{_OPTIMA} WHERE node.{choice.end} = $end
        MATCH (node)-{choice.pattern}-(other) WHERE other.{choice.end} <> $end
        WITH startNode(edge).{choice.end} AS source, endNode(edge).{choice.end} AS target,
          sum(edge.weight) AS weight
        WITH [source, target, weight] AS row ORDER BY weight DESC"""
    return _table(store, cypher, _EDGE_COLUMNS, name=name, end=end)


def optimum(store: Store, name: str, number: int) -> dict[str, Any] | None:
    rows = store.read(f"{_OPTIMUM} RETURN node", name=name, number=number)
    return rows[0]["node"] if rows else None


def neighbours(store: Store, name: str, number: int, choice: EdgeChoice, *, most: int) -> pd.DataFrame:
    """The optima joined to this one, with the weight each way and the moves across, commonest first."""
    kind = choice.model.upper()
    columns = ["number", "label", "fitness", "hit", "weight_out", "weight_in"]
    joined = _table(
        store,
        f"""{_OPTIMUM} MATCH (node)-[edge:{kind}]-(other) WHERE other <> node
        WITH other, sum(CASE startNode(edge) WHEN node THEN edge.weight ELSE 0 END) AS out,
          sum(CASE endNode(edge) WHEN node THEN edge.weight ELSE 0 END) AS into
        ORDER BY out DESC, into DESC LIMIT $most
        WITH [other.solution_number, other.label, other.fitness, other.hit, out, into] AS row""",
        columns,
        name=name,
        number=number,
        most=most,
    )
    crossings = store.read(
        f"""{_OPTIMUM} MATCH (node)<-[:IN_BASIN]-()-[pair:NEIGHBOUR]-()-[:IN_BASIN]->(other)
        WITH other, pair.move AS move, count(*) AS pairs ORDER BY pairs DESC, move
        RETURN other.solution_number AS number, collect(move) AS moves""",
        name=name,
        number=number,
    )
    moves = {row["number"]: row["moves"] for row in crossings}
    return joined.assign(moves=[moves.get(other, []) for other in joined["number"]])


def way_to_best(store: Store, name: str, number: int, choice: EdgeChoice) -> pd.DataFrame:
    """The optima along a shortest way from this one to a best one, both included; empty if there is none.

    `choice` must be the edges that `hops_to_best` was counted on. Each such hop leads on, so the walk
    never has to turn back.
    """
    cypher = f"""{_OPTIMUM}
        MATCH way = (node) ((a)-[:{choice.model.upper()}]->(b) WHERE b.hops_to_best = a.hops_to_best - 1)*
          (last WHERE last.hops_to_best = 0)
        WITH way LIMIT 1 UNWIND nodes(way) AS stop
        WITH [stop.solution_number, stop.label, stop.fitness, stop.hit] AS row"""
    return _table(store, cypher, ["number", "label", "fitness", "hit"], name=name, number=number)


def descents(store: Store, name: str, number: int, *, most: int) -> list[list[list[Any]]]:
    """For the stored members of a basin, worst first: [label, fitness, next move] along its descent."""
    rows = store.read(
        f"""{_LANDSCAPE} MATCH {OPTIMA} WHERE node.solution_number = $number WITH landscape, node LIMIT 1
        MATCH (node)<-[:IN_BASIN]-(member) WHERE member <> node
        WITH member ORDER BY member.fitness * CASE WHEN landscape.maximise THEN 1 ELSE -1 END LIMIT $most
        CALL (member) {{
          OPTIONAL MATCH way = (member)-[:STEP*]->(last WHERE last.solution_number = $number)
          RETURN coalesce(nodes(way), [member]) AS stops, coalesce(relationships(way), []) AS steps LIMIT 1
        }}
        RETURN [i IN range(0, size(stops) - 1) | [stops[i].label, stops[i].fitness, steps[i].move]]
          AS descent""",
        name=name,
        number=number,
        most=most,
    )
    return [row["descent"] for row in rows]


def runs(store: Store, name: str, columns: Sequence[str], *, most: int) -> pd.DataFrame:
    """These properties of the runs on a landscape, lowest error first."""
    values = ", ".join(f"node.{quoted(column)}" for column in columns)
    cypher = f"{_LANDSCAPE} MATCH {RUNS} WITH [{values}] AS row ORDER BY node.error LIMIT $most"
    return _table(store, cypher, columns, name=name, most=most)


def study_members(store: Store) -> dict[str, str]:
    """The study of each landscape that has one."""
    rows = store.read(
        f"""MATCH {OUR_STUDY}-[:HAS_LANDSCAPE]->(landscape:Landscape)
        RETURN study.name AS study, collect(landscape.name) AS names"""
    )
    return {name: row["study"] for row in rows for name in row["names"]}


def run_success(store: Store) -> dict[str, float]:
    """The share of successful runs on each landscape that has runs."""
    rows = store.read(
        """MATCH (landscape:Landscape)<-[:ON]-(run:Run)
        RETURN landscape.name AS name, avg(toInteger(run.success)) AS share"""
    )
    return {row["name"]: row["share"] for row in rows}
