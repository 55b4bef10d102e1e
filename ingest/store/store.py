"""The store, as the rest of the product sees it."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ingest.progress import Progress
from ingest.store import datasets, names, queries
from ingest.store.connection import Connection, Rows, Run
from ingest.store.format import prepare, revision
from ingest.store.leftovers import retire, sweep
from ingest.store.names import OUR_LANDSCAPE, OUR_STUDY
from ingest.store.saving import Properties, on_its_own, save
from ingest.store.studies import OpenStudy, in_turns, retire_study
from search.errors import LonscapeError, require

if TYPE_CHECKING:
    import pandas as pd

    from search.network.model import Landscape

Result = TypeVar("Result")


def open_store(progress: Progress | None = None, *, start: bool = True) -> "Store":
    """Connect to the server that the environment names, or else to the private one, starting it if need be.

    Use the store in a `with` block, or keep it: it reconnects by itself. Threads may share it. With
    `start` off it never starts the private server, and raises StoreUnavailable while that is down.
    """
    connection = Connection(progress or Progress(), start=start)
    try:
        connection.reliably(lambda: prepare(connection))
    except BaseException:
        connection.close()
        raise
    return Store(connection)


class Store:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def _reading(self, work: Callable[[Run], Result]) -> Result:
        return self.connection.reliably(lambda: work(self.connection.read))

    def read(self, cypher: str, /, **parameters: Any) -> Rows:
        """Run Cypher of our own. A node or relationship in a column comes back as its properties."""
        return self._reading(lambda run: run(cypher, **parameters))

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        write: bool = False,
        seconds: float | None = None,
        max_rows: int | None = None,
    ) -> queries.QueryResult:
        """Run a user's Cypher. Unless `write` is set, the server refuses all but reading the graph."""
        if write:
            return queries.run_writing(self.connection, cypher, parameters or {})
        return queries.run_read_only(self.connection, cypher, parameters or {}, seconds, max_rows)

    def revision(self) -> str:
        """Changes whenever the store's content does, so it can key a cache."""
        return self._reading(revision)

    def is_empty(self) -> bool:
        """Whether it holds no node but its own, counting those that the user made."""
        return not self.read("MATCH (node) WHERE NOT node:LonscapeStore RETURN true LIMIT 1")

    def find_landscapes(self, wanted: Sequence[str]) -> dict[str, Properties]:
        holders = self._reading(lambda run: names.find_holders(run, list(wanted)))
        return {name: holder.properties for name, holder in holders.items() if holder.ours}

    def list_landscapes(self, *, study: str | None = None, in_studies: bool = True) -> list[Properties]:
        """By name: all landscapes, those of one study, or those outside every study."""
        owner = "(:Study {name: $study})" if study else "(:Study)"
        owned = f"EXISTS {{ {owner}-[:HAS_LANDSCAPE]->(landscape) }}"
        condition = owned if study else "true" if in_studies else f"NOT {owned}"
        rows = self.read(
            f"""MATCH {OUR_LANDSCAPE} WHERE {condition}
            RETURN properties(landscape) AS l ORDER BY landscape.name""",
            study=study,
        )
        return [row["l"] for row in rows]

    def list_studies(self) -> list[Properties]:
        """By name, each with `stored_landscapes`, `stored_runs` and `being_replaced` among its properties."""
        rows = self.read(
            f"""MATCH {OUR_STUDY} RETURN study {{.*,
              stored_landscapes: COUNT {{ (study)-[:HAS_LANDSCAPE]->() }},
              stored_runs: COUNT {{ (study)-[:HAS_RUN]->() }},
              being_replaced: EXISTS {{ (:LonscapeSuccessor {{name: study.name}}) }}
            }} AS summary ORDER BY study.name"""
        )
        return [row["summary"] for row in rows]

    def not_stored(self, name: str) -> LonscapeError:
        """The error for an unknown name, which suggests the nearest ones."""
        return self._reading(lambda run: names.not_stored(run, name))

    def save_landscape(self, landscape: "Landscape", *, replace: bool = False) -> Properties:
        """Store it under the `name` among its properties, and return those as its node holds them."""
        return save(self.connection, landscape, on_its_own(replace=replace))

    def open_study(self, name: str, properties: Properties, *, replace: bool = False) -> OpenStudy:
        """Begin a study, or resume the one that has the same `fingerprint` among its properties."""
        return OpenStudy(self.connection, name, properties, replace=replace)

    def load_landscape(self, name: str) -> "Landscape":
        """What was saved. Edges come back sorted by source and target, and arrays in cells as lists."""
        from ingest.store.loading import load_landscape

        return self._load(name, load_landscape)

    def load_dataset(self, name: str) -> "pd.DataFrame | None":
        """The rows that the landscape of this name was fitted to, if any."""
        return self._load(name, datasets.load_dataset)

    def load_runs(self, study: str) -> "pd.DataFrame":
        """The runs' columns, with `landscape` (its name) and `ended_in` (the optimum's key)."""
        from ingest.store.loading import load_runs

        def identify(run: Run) -> str:
            if found := names.find_study(run, study):
                return found["fingerprint"]
            raise names.not_stored(run, study, "study")

        return self._reading(lambda run: _undisturbed(run, identify, lambda _: load_runs(run, study)))

    def _load(self, name: str, load: Callable[[Run, str], Result]) -> Result:
        def identify(run: Run) -> names.Holder:
            holder = names.find_holders(run, [name]).get(name)
            if holder and holder.ours:
                return holder
            raise names.not_stored(run, name, "landscape")

        return self._reading(lambda run: _undisturbed(run, identify, lambda holder: load(run, holder.id)))

    def delete(self, name: str) -> str:
        """Delete the study of this name with all that it owns, or else the landscape. Return which it was."""

        what = "study"

        def hide(run: Run) -> bool:
            nonlocal what
            if names.find_study(run, name):
                return retire_study(run, name, "LonscapeSuccessor") and retire_study(run, name, "Study")
            holder = names.find_holders(run, [name]).get(name)
            if not (holder and holder.ours):
                raise names.not_stored(run, name)
            require(
                holder.study is None, f"{name!r} is part of the study {holder.study!r}. Delete that instead."
            )
            retire(run, [holder.id])
            what = "landscape"
            return True

        self._tidy()  # first, so that repeating an interrupted delete frees its space
        in_turns(self.connection, hide)
        self._tidy()
        return what

    def _tidy(self) -> None:
        """Free the space of what was deleted or replaced, and of what dead writers left."""
        self.connection.reliably(lambda: sweep(self.connection))


def _undisturbed(run: Run, identify: Callable[[Run], Any], load: Callable[[Any], Result]) -> Result:
    """Neo4j gives readers no snapshot, so a load is repeated if its subject was replaced meanwhile."""
    while True:
        before = identify(run)
        try:
            loaded = load(before)
        except Exception:
            if repr(identify(run)) == repr(before):
                raise
        else:
            if repr(identify(run)) == repr(before):  # as text, since NaN in a list is unequal to itself
                return loaded
