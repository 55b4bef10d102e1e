"""Hidden landscapes that are being written or deleted, and clearing those that nobody is working on.

Such a landscape's record is labelled `LonscapeLoose` and names its writer. A writer is alive while the
server lists the idle transaction that it holds open, so no clock and no process id is involved.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ingest.store import schema
from ingest.store.connection import Connection, Rows, Run
from ingest.store.datasets import release_datasets
from ingest.store.format import take_turn
from ingest.store.schema import EACH_LANDSCAPE
from search.errors import require

_BATCH_ENTITIES = 20_000
_EACH_RECORD = f"{EACH_LANDSCAPE} MATCH (record:LonscapeRecord)-[:DESCRIBES]->(landscape)"
# In this order, what remains is always reachable from the record.
_PARTS = (
    f"{schema.SOLUTIONS} WHERE node <> optimum",
    schema.RUNS,
    "(landscape)-[:HAS_CHUNK]->(node:LonscapeChunk)",
    schema.OPTIMA,
)


class Writer:
    """Works on loose landscapes, one transaction to a statement, for as long as they are its own."""

    def __init__(self, connection: Connection) -> None:
        self.id = uuid.uuid4().hex
        self._connection = connection

    def check(self, run: Run) -> None:
        # Writing takes the lock, which keeps a sweep from taking over until this transaction has ended.
        [row] = run(
            """MATCH (record:LonscapeLoose {writer: $writer}) SET record.touched = true
            WITH record WHERE record.writer = $writer RETURN count(*) AS own""",
            writer=self.id,
        )
        require(row["own"], "Another command took this one for dead and cleared its work. Run it again.")

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        def work(run: Run) -> Rows:
            self.check(run)
            return run(cypher, **parameters)

        return self._connection.write(work)


@contextmanager
def living_writer(connection: Connection) -> Iterator[Writer]:
    writer = Writer(connection)
    with connection.transaction(metadata={"lonscape_writer": writer.id}) as run:
        run("RETURN 1")
        yield writer


def retire(run: Run, landscapes: list[str]) -> None:
    """Hide these landscapes at once, and leave them for `sweep`."""
    if landscapes:
        schema.hide(run, landscapes)
        release_datasets(run, landscapes)
        run(
            f"{_EACH_RECORD} SET record:LonscapeLoose",
            landscapes=landscapes,
        )


def sweep(connection: Connection) -> None:
    """Delete the loose landscapes that have no living writer."""
    # Records first: a writer that began after this read is then never mistaken for dead.
    loose = connection.read(
        "MATCH (record:LonscapeLoose) RETURN DISTINCT coalesce(record.writer, '') AS writer"
    )
    if not loose:
        return
    with connection.transaction() as run:
        living = run("SHOW TRANSACTIONS YIELD metaData RETURN metaData.lonscape_writer AS writer")
    dead = [row["writer"] for row in loose if row not in living]
    if not dead:
        return
    with living_writer(connection) as writer:

        def claim(run: Run) -> list[str]:
            take_turn(run)
            claimed = run(
                """MATCH (record:LonscapeLoose)-[:DESCRIBES]->(landscape)
                WHERE coalesce(record.writer, '') IN $dead
                SET record.writer = $writer RETURN elementId(landscape) AS id""",
                dead=dead,
                writer=writer.id,
            )
            return [row["id"] for row in claimed]

        if landscapes := connection.write(claim):
            _delete(connection, writer, landscapes)


def _delete(connection: Connection, writer: Writer, landscapes: list[str]) -> None:
    for part in _PARTS:
        [found] = connection.read(
            f"""{EACH_LANDSCAPE} MATCH {part} WITH DISTINCT node RETURN collect(elementId(node)) AS ids,
            collect(CASE WHEN node:LonscapeChunk THEN $batch / 4 ELSE 1 + COUNT {{ (node)--() }} END)
              AS weights""",
            landscapes=landscapes,
            batch=_BATCH_ENTITIES,
        )
        for batch in _batches(found["ids"], found["weights"]):
            writer.run(
                "UNWIND $ids AS id MATCH (node) WHERE elementId(node) = id DETACH DELETE node", ids=batch
            )
    writer.run(
        f"{_EACH_RECORD} DETACH DELETE record, landscape",
        landscapes=landscapes,
    )


def _batches(ids: list[str], weights: list[int]) -> Iterator[list[str]]:
    start = total = 0
    for end, weight in enumerate(weights, 1):
        total += weight
        if total >= _BATCH_ENTITIES or end == len(ids):
            yield ids[start:end]
            start, total = end, 0
