"""Runs users' Cypher. What counts as read-only is decided from the server's own plan, never from the text."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing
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

    plan_request = _PLAN_REQUEST.match(cypher)

    def work(own: Connection) -> QueryResult:
        with own.session(write=False, fetch_size=-1 if max_rows is None else max_rows + 1) as session:
            transaction = session.begin_transaction(timeout=seconds or 0)
            try:
                statement = cypher[plan_request.end() :] if plan_request else cypher
                _require_read_only(transaction, statement, parameters)
                result = transaction.run(cypher, dict(parameters))
                return _plan_table(result) if plan_request else _collect(result, max_rows)
            except Neo4jError as error:
                if seconds and code_of(error).startswith(("TransactionTimedOut", "Terminated")):
                    raise _out_of_time(seconds) from error
                raise
            finally:
                transaction.close()  # rolls back

    return _run_once(connection, cypher, work, seconds)


def run_writing(connection: Connection, cypher: str, parameters: Mapping[str, Any]) -> QueryResult:
    def work(own: Connection) -> QueryResult:
        with own.session(write=True) as session:
            result = session.run(cypher, dict(parameters))
            collected = _collect(result, None)
            counters = vars(result.consume().counters)
        changes = {name: count for name, count in counters.items() if count and not name.startswith("_")}
        return QueryResult(collected.columns, collected.rows, changes=changes)

    result = _run_once(connection, cypher, work, None)
    if result.changes:  # so that open pages read the store again
        connection.reliably(lambda: connection.write(mark_changed))
    return result


def _run_once(
    connection: Connection, cypher: str, work: Callable[[Connection], QueryResult], seconds: float | None
) -> QueryResult:
    """Do the work in a thread and on a connection of its own, and hang up when time is out or on Ctrl-C.

    The server's own limit is not enough: it does not interrupt one long expression or one huge value.
    """
    require(cypher.strip(), "The query is empty. Try: MATCH (l:Landscape) RETURN l.name")
    connection.reliably(lambda: connection.read("RETURN 1"))  # brings the server back, if need be
    outcome: Future[QueryResult] = Future()

    def settle(own: Connection) -> None:
        try:
            outcome.set_result(work(own))
        except Exception as error:
            outcome.set_exception(error)

    with closing(connection.separate()) as own:
        threading.Thread(target=settle, args=[own], daemon=True).start()
        try:
            # Never twice: a write may have committed, and a read may be what brought the server down.
            return connection.reliably(lambda: outcome.result(seconds or None), repeat=False)
        except TimeoutError:
            raise _out_of_time(seconds or 0) from None
        except (OverflowError, TypeError, ValueError) as error:
            raise LonscapeError(
                f"The query cannot be sent: {error}. Parameters may be text, 64-bit numbers, booleans, "
                "lists and maps; the store holds larger integers as text."
            ) from error


def _out_of_time(seconds: float) -> LonscapeError:
    return LonscapeError(
        f"The query was stopped after {seconds:g} s. Start it from one landscape's name, or use "
        "`lonscape query`, which has no time limit."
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
        lambda place: f"(line {max(1, int(place[1]) - 1)}, column {max(1, int(place[2]))})",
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
