"""Studies, which grow a landscape at a time and can be resumed.

A study that is to replace another grows as a `LonscapeSuccessor`, whose landscapes stay hidden until one
transaction exchanges the two.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ingest.store import schema
from ingest.store.connection import Connection, Rows, Run
from ingest.store.format import take_turn
from ingest.store.leftovers import retire, sweep
from ingest.store.names import Holder, find_holders, find_study, taken
from ingest.store.saving import Properties, is_equal, save
from ingest.store.values import encode_properties
from search.errors import require

if TYPE_CHECKING:
    from search.network.model import Landscape

_THE_STUDY = "MATCH (study) WHERE elementId(study) = $study"
_ITS_LANDSCAPES = "(study)-[:HAS_LANDSCAPE]->(landscape)<-[:DESCRIBES]-(record:LonscapeRecord)"
# A larger study is shown or hidden in several transactions, so that each fits in the server's memory.
# It counts as unfinished meanwhile, and each of its landscapes is still whole or absent.
_NODES_AT_ONCE = 250_000


def in_turns(connection: Connection, step: Callable[[Run], bool]) -> None:
    """Repeat the step, one transaction at a time, until it says that it is done."""

    def turn(run: Run) -> bool:
        take_turn(run)
        return step(run)

    while not connection.reliably(lambda: connection.write(turn)):
        pass


def _portion(run: Run, match: str, **parameters: str) -> tuple[Rows, bool]:
    """As many of the matched landscapes as one transaction can take, and whether that is all of them."""
    rows = run(
        f"{match} RETURN elementId(landscape) AS id, landscape.name AS name, record.size AS size",
        **parameters,
    )
    before = itertools.accumulate((row["size"] or 0 for row in rows), initial=0)
    portion = [row for row, total in zip(rows, before, strict=False) if total < _NODES_AT_ONCE]
    return portion, len(portion) == len(rows)


def retire_study(run: Run, name: str, label: str) -> bool:
    """Hide what the study or the successor of this name owns, and remove it. Return whether it has gone."""
    study = f"MATCH (study:{label} {{name: $name}})"
    portion, is_all = _portion(run, f"{study} MATCH {_ITS_LANDSCAPES}", name=name)
    landscapes = [row["id"] for row in portion]
    retire(run, landscapes)
    if is_all:
        run(f"{study} DETACH DELETE study", name=name)
    else:
        run(
            f"""{study} SET study.complete = false WITH study {schema.EACH_LANDSCAPE}
            CALL (landscape) {{ MATCH {schema.RUNS} MATCH (node)<-[owns:HAS_RUN]-() DELETE owns }}
            MATCH (study)-[owns:HAS_LANDSCAPE]->(landscape) DELETE owns""",
            name=name,
            landscapes=landscapes,
        )
    return is_all


class OpenStudy:
    """A study that takes landscapes. Opening an equal one again resumes it."""

    def __init__(self, connection: Connection, name: str, properties: Properties, *, replace: bool) -> None:
        self._connection = connection
        self._name = name
        self._properties = encode_properties(properties)[0] | {"name": name, "complete": False}
        self._replace = replace
        in_turns(connection, self._open)

    def _open(self, run: Run) -> bool:
        present = find_study(run, self._name)
        if present and is_equal(present, self._properties):
            return True
        if present and self._is_empty(run):  # It failed at once, so it has nothing to lose.
            retire_study(run, self._name, "Study")
        elif present:
            require(self._replace, taken("study", self._name))
        else:
            namesake = find_holders(run, [self._name]).get(self._name)
            require(
                not namesake, f"{self._name!r} names a landscape. Choose another --name, or delete it first."
            )
        if self._nodes(run):  # an unfinished replacement, which is resumed
            return True
        if not retire_study(run, self._name, "LonscapeSuccessor"):
            return False
        label = "LonscapeSuccessor" if find_study(run, self._name) else "Study"
        run(f"CREATE (:{label} $properties)", properties=self._properties)
        return True

    def _is_empty(self, run: Run) -> bool:
        return bool(
            run(
                """MATCH (study:Study {name: $name, complete: false})
                WHERE NOT EXISTS { (study)--() } AND NOT EXISTS { (:LonscapeSuccessor {name: $name}) }
                RETURN true""",
                name=self._name,
            )
        )

    def _nodes(self, run: Run) -> Rows:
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
        in_turns(self._connection, self._finish)
        self._connection.reliably(lambda: sweep(self._connection))

    def _finish(self, run: Run) -> bool:
        study, shown = self._locate(run)
        if not (shown or retire_study(run, self._name, "Study")):
            return False
        hidden, is_all = _portion(
            run, f"{_THE_STUDY} MATCH {_ITS_LANDSCAPES} WHERE NOT landscape:Landscape", study=study
        )
        retire(run, [holder.id for holder in self._outsiders(run, [row["name"] for row in hidden])])
        schema.show(run, [row["id"] for row in hidden])
        run(
            f"{_THE_STUDY} REMOVE study:LonscapeSuccessor SET study:Study, study.complete = $complete",
            study=study,
            complete=is_all,
        )
        return is_all
