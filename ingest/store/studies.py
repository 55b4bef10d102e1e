"""Studies, which grow a landscape at a time and can be resumed.

A study that is to replace another grows as a `LonscapeSuccessor`, whose landscapes stay hidden until one
transaction exchanges the two.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ingest.store import schema
from ingest.store.connection import Connection, Run
from ingest.store.format import take_turn
from ingest.store.leftovers import retire, sweep
from ingest.store.names import Holder, find_holders, find_study, taken
from ingest.store.saving import Properties, is_equal, save
from ingest.store.values import encode_properties
from search.errors import require

if TYPE_CHECKING:
    from search.network.model import Landscape

_THE_STUDY = "MATCH (study) WHERE elementId(study) = $study"
_ITS_LANDSCAPES = "(study)-[:HAS_LANDSCAPE]->(landscape)<-[:DESCRIBES]-(:LonscapeRecord)"


def retire_study(run: Run, name: str, label: str) -> None:
    """Remove the study or the successor of this name, if there is one, and hide all that it owns."""
    study = f"MATCH (study:{label} {{name: $name}})"
    owned = run(f"{study} MATCH {_ITS_LANDSCAPES} RETURN elementId(landscape) AS id", name=name)
    retire(run, [row["id"] for row in owned])
    run(f"{study} DETACH DELETE study", name=name)


class OpenStudy:
    """A study that takes landscapes. Opening an equal one again resumes it."""

    def __init__(self, connection: Connection, name: str, properties: Properties, *, replace: bool) -> None:
        self._connection = connection
        self._name = name
        self._properties = encode_properties(properties)[0] | {"name": name, "complete": False}
        self._replace = replace
        connection.reliably(lambda: connection.write(self._open))

    def _open(self, run: Run) -> None:
        take_turn(run)
        present = find_study(run, self._name)
        if present and is_equal(present, self._properties):
            return
        if not present:
            namesake = find_holders(run, [self._name]).get(self._name)
            require(
                not namesake, f"{self._name!r} names a landscape. Choose another --name, or delete it first."
            )
            run("CREATE (:Study $properties)", properties=self._properties)
            return
        require(self._replace, taken("study", self._name))
        if not self._nodes(run):
            retire_study(run, self._name, "LonscapeSuccessor")
            run("CREATE (:LonscapeSuccessor $properties)", properties=self._properties)

    def _nodes(self, run: Run) -> list[dict]:
        return run(
            """MATCH (study:Study|LonscapeSuccessor {name: $name, fingerprint: $fingerprint})
            RETURN elementId(study) AS id, study:Study AS shown""",
            name=self._name,
            fingerprint=self._properties["fingerprint"],
        )

    def _locate(self, run: Run) -> tuple[str, bool]:
        """The study's node, and whether it is shown. Another command can change either at any time."""
        nodes = self._nodes(run)
        require(nodes, f"Another command deleted or replaced the study {self._name!r}. Run this one again.")
        return nodes[0]["id"], nodes[0]["shown"]

    def _own(self, run: Run, study: str, names: list[str]) -> dict[str, Properties]:
        rows = run(
            f"{_THE_STUDY} MATCH {_ITS_LANDSCAPES} WHERE landscape.name IN $names RETURN landscape",
            study=study,
            names=names,
        )
        return {row["landscape"]["name"]: row["landscape"] for row in rows}

    def _outsiders(self, run: Run, names: list[str]) -> list[Holder]:
        """The landscapes outside the study that must make way for these names. Fails if one may not."""
        outsiders = [holder for holder in find_holders(run, names).values() if holder.study != self._name]
        for holder in outsiders:
            holder.require_replaceable(replace=self._replace)
        return outsiders

    def find_landscapes(self, names: Sequence[str]) -> dict[str, Properties]:
        """Those that this study has already. Fails now, before any work, if a name cannot be had."""

        def find() -> dict[str, Properties]:
            run = self._connection.read
            self._outsiders(run, list(names))
            return self._own(run, self._locate(run)[0], list(names))

        return self._connection.reliably(find)

    def save_landscape(self, landscape: "Landscape", *, replace: bool = False) -> Properties:
        """Store a landscape with its runs. What may be replaced was settled when the study was opened."""
        return save(self._connection, landscape, self._place)

    def _place(self, run: Run, root: str, properties: Properties) -> Properties | None:
        study, shown = self._locate(run)
        name = properties["name"]
        if present := self._own(run, study, [name]).get(name):
            require(is_equal(present, properties), f"The study already has another landscape named {name!r}.")
            return present
        run(
            f"""{_THE_STUDY} {schema.THE_LANDSCAPE} CREATE (study)-[:HAS_LANDSCAPE]->(landscape)
            WITH study, landscape MATCH {schema.RUNS} CREATE (study)-[:HAS_RUN]->(node)""",
            study=study,
            landscape=root,
        )
        if shown:
            retire(run, [holder.id for holder in self._outsiders(run, [name])])
            schema.show(run, [root])
        return None

    def finish(self) -> None:
        """Mark the study complete, and only now let it take the place of the one that it replaces."""
        self._connection.reliably(lambda: self._connection.write(self._finish))
        self._connection.reliably(lambda: sweep(self._connection))

    def _finish(self, run: Run) -> None:
        take_turn(run)
        study, shown = self._locate(run)
        if not shown:
            owned = run(
                f"{_THE_STUDY} MATCH {_ITS_LANDSCAPES} RETURN elementId(landscape) AS id, landscape.name AS name",
                study=study,
            )
            retire(run, [holder.id for holder in self._outsiders(run, [row["name"] for row in owned])])
            retire_study(run, self._name, "Study")
            schema.show(run, [row["id"] for row in owned])
        run(
            f"{_THE_STUDY} REMOVE study:LonscapeSuccessor SET study:Study, study.complete = true", study=study
        )
