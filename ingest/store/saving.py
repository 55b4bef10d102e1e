"""Stores a landscape whole or not at all."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ingest.store import schema
from ingest.store.connection import Connection, Run
from ingest.store.format import take_turn
from ingest.store.leftovers import living_writer, retire, sweep
from ingest.store.names import find_holders, find_study
from search.errors import LonscapeError, require

if TYPE_CHECKING:
    from search.network.model import Landscape

Properties = dict[str, Any]
# Puts a written, hidden landscape in its place, given its id and properties. If an equal one got there
# first, it returns that one's properties and changes nothing.
Place = Callable[[Run, str, Properties], Properties | None]

# Up to these sizes one transaction is fastest. Past them it would hold too much of the server's memory.
_SMALL_ROWS = 10_000
_SMALL_DATASET_BYTES = 2**22


class _AlreadyStored(Exception):
    """Rolls back the transaction."""


def save(connection: Connection, landscape: "Landscape", place: Place) -> Properties:
    from ingest.store.writing import GraphWriter

    graph = GraphWriter(landscape)
    dataset = graph.dataset

    def publish(run: Run, root: str, *, staged: bool) -> None:
        take_turn(run)
        if equal := place(run, root, graph.properties):
            raise _AlreadyStored(equal)
        if dataset:
            dataset.attach(run, root, staged=staged)

    def at_once(run: Run) -> None:
        root = graph.create_root(run, None)
        graph.fill(run, root)
        publish(run, root, staged=False)

    def in_batches() -> None:
        with living_writer(connection) as writer:
            root = connection.write(lambda run: graph.create_root(run, writer.id))
            graph.fill(writer.run, root)
            staged = bool(dataset and not dataset.is_stored(connection.read))
            if dataset and staged:
                dataset.stage(writer.run, root)

            def finish(run: Run) -> None:
                publish(run, root, staged=staged)
                writer.check(run)
                run(
                    "MATCH (r:LonscapeLoose {writer: $writer}) REMOVE r:LonscapeLoose, r.writer, r.touched",
                    writer=writer.id,
                )

            connection.write(finish)

    def attempt() -> Properties:
        try:
            if graph.rows <= _SMALL_ROWS and (not dataset or dataset.size <= _SMALL_DATASET_BYTES):
                connection.write(at_once)
            else:
                in_batches()
        except _AlreadyStored as stored:
            return stored.args[0]
        except LonscapeError:  # Another writer took the name meanwhile, so what was written is of no use.
            sweep(connection)
            raise
        return graph.properties

    properties = connection.reliably(attempt)
    connection.reliably(lambda: sweep(connection))
    return properties


def on_its_own(*, replace: bool) -> Place:
    """The place of a landscape that belongs to no study."""

    def place(run: Run, root: str, properties: Properties) -> Properties | None:
        name = properties["name"]
        holder = find_holders(run, [name]).get(name)
        if holder:
            if holder.ours and not replace and is_equal(holder.properties, properties):
                return holder.properties
            holder.require_replaceable(replace=replace)
            retire(run, [holder.id])
        require(
            not find_study(run, name), f"{name!r} names a study. Choose another --name, or delete it first."
        )
        schema.show(run, [root])
        return None

    return place


def is_equal(stored: Properties, other: Properties) -> bool:
    return "fingerprint" in stored and stored["fingerprint"] == other.get("fingerprint")
