"""Runs users' Cypher. What counts as read-only is decided from the server's own plan, never from the text."""

import itertools
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ingest.store.connection import Connection
from ingest.store.failures import code_of
from ingest.store.format import mark_changed
from ingest.store.results import QueryResult, from_driver
from search.errors import LonscapeError, require

if TYPE_CHECKING:
    import neo4j

_REMEDY = "Queries are read-only here. To run it anyway, use `lonscape query --write`."
# These plan as reads, but reach past the graph: into files, the network, or other clients' work.
_REFUSED_OPERATORS = ("LoadCSV", "TerminateTransactions", "ShowTransactions", "ShowSettings")
_ALLOWED_PROCEDURES = {
    "db.labels",
    "db.propertyKeys",
    "db.relationshipTypes",
    "db.schema.nodeTypeProperties",
    "db.schema.relTypeProperties",
    "db.schema.visualization",
    "dbms.components",
}
_PLAN_REQUEST = re.compile(r"\s*(EXPLAIN|PROFILE)\b", re.IGNORECASE)


def run_read_only(
    connection: Connection,
    cypher: str,
    parameters: Mapping[str, Any],
    seconds: float | None,
    max_rows: int | None,
) -> QueryResult:
    from neo4j.exceptions import Neo4jError

    _check_input(cypher, parameters)
    plan_request = _PLAN_REQUEST.match(cypher)

    def attempt() -> QueryResult:
        fetch_size = -1 if max_rows is None else max_rows + 1
        with connection.session(write=False, fetch_size=fetch_size) as session:
            transaction = session.begin_transaction(timeout=seconds or 0)
            try:
                statement = cypher[plan_request.end() :] if plan_request else cypher
                _require_read_only(transaction, statement, parameters)
                result = transaction.run(cypher, dict(parameters))
                return _plan_table(result) if plan_request else _collect(result, max_rows)
            except Neo4jError as error:
                if code_of(error).startswith("TransactionTimedOut") or code_of(error) == "Terminated":
                    raise LonscapeError(
                        f"The query was stopped{f' after {seconds:g} s' if seconds else ''}. Start it from one "
                        "landscape's name, or use `lonscape query`, which has no time limit."
                    ) from error
                raise
            finally:
                transaction.close()  # rolls back

    return connection.reliably(attempt)


def run_writing(connection: Connection, cypher: str, parameters: Mapping[str, Any]) -> QueryResult:
    _check_input(cypher, parameters)

    def attempt() -> QueryResult:
        with connection.session(write=True) as session:
            result = session.run(cypher, dict(parameters))
            collected = _collect(result, None)
            counters = vars(result.consume().counters)
        changes = {name: count for name, count in counters.items() if count and not name.startswith("_")}
        return QueryResult(collected.columns, collected.rows, changes=changes)

    result = connection.reliably(attempt, repeat=False)  # It may have committed before the connection broke.
    if result.changes:  # so that open pages read the store again
        connection.reliably(lambda: connection.write(mark_changed))
    return result


def _check_input(cypher: str, parameters: Mapping[str, Any]) -> None:
    require(cypher.strip(), "The query is empty. Try: MATCH (l:Landscape) RETURN l.name")
    for name, value in parameters.items():
        require(
            not isinstance(value, int) or -(2**63) <= value < 2**63,
            f"The parameter {name} is past Neo4j's 64-bit integers. The store holds such numbers as text.",
        )


def _require_read_only(transaction: "neo4j.Transaction", cypher: str, parameters: Mapping[str, Any]) -> None:
    from neo4j.exceptions import ClientError

    try:
        summary = transaction.run(f"EXPLAIN\n{cypher}", dict(parameters)).consume()
    except ClientError as error:
        if code_of(error) in {"AccessMode", "Forbidden"}:
            raise LonscapeError(f"This query would change the database. {_REMEDY}") from error
        if code_of(error) == "SyntaxError":
            raise LonscapeError(f"Neo4j says: {_as_typed(error.message or '')}") from error
        raise
    require(summary.query_type != "s", f"This query works on the server's schema or accounts. {_REMEDY}")
    require(summary.query_type == "r" and summary.plan, f"This query would change the database. {_REMEDY}")
    for _, step in _steps(summary.plan or {}):
        operator = _operator(step)
        require(operator not in _REFUSED_OPERATORS, f"{operator} reaches past the graph. {_REMEDY}")
        if operator == "ProcedureCall":
            procedure = step["args"].get("Details", "").partition("(")[0]
            require(
                procedure in _ALLOWED_PROCEDURES,
                f"The procedure {procedure} is not known to only read the graph. {_REMEDY}",
            )


def _as_typed(message: str) -> str:
    """Neo4j's message, with its position counted in the user's text, without our line of EXPLAIN."""
    return re.sub(
        r"\(line (\d+), column (\d+) \(offset: \d+\)\)",
        lambda place: f"(line {int(place[1]) - 1}, column {place[2]})",
        message,
    )


def _steps(plan: Mapping[str, Any], depth: int = 0) -> Iterator[tuple[int, Mapping[str, Any]]]:
    yield depth, plan
    for child in plan.get("children", ()):
        yield from _steps(child, depth + 1)


def _operator(step: Mapping[str, Any]) -> str:
    return step["operatorType"].partition("@")[0]


def _plan_table(result: "neo4j.Result") -> QueryResult:
    for _ in result:  # A profile exists only once every row has been read.
        pass
    summary = result.consume()
    measured = {"rows": "rows", "database hits": "dbHits"} if summary.profile else {}
    rows = [
        [
            "·" * depth + _operator(step),
            step["args"].get("Details", ""),
            round(step["args"].get("EstimatedRows", 0)),
            *map(step.get, measured.values()),
        ]
        for depth, step in _steps(summary.profile or summary.plan or {})
    ]
    return QueryResult(["operator", "details", "estimated rows", *measured], rows)


def _collect(result: "neo4j.Result", max_rows: int | None) -> QueryResult:
    columns = list(result.keys())
    rows = [list(record) for record in itertools.islice(result, None if max_rows is None else max_rows + 1)]
    return QueryResult(columns, from_driver(rows[:max_rows]), max_rows is not None and len(rows) > max_rows)
