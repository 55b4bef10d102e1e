"""Who holds a name, and who may take it."""

import difflib
from dataclasses import dataclass
from typing import Any

from ingest.store.connection import Run
from search.errors import LonscapeError, require

# A node with one of the schema's labels is ours only if it has these marks.
OUR_LANDSCAPE = "(:LonscapeRecord)-[:DESCRIBES]->(landscape:Landscape)"
OUR_STUDY = "(study:Study WHERE study.complete IS NOT NULL AND study.fingerprint IS NOT NULL)"


@dataclass(frozen=True)
class Holder:
    """The landscape that has a name."""

    id: str
    properties: dict[str, Any]
    study: str | None
    ours: bool

    def require_replaceable(self, *, replace: bool) -> None:
        name = self.properties["name"]
        require(self.ours, f"A node that lonscape did not make is named {name!r}. Choose another --name.")
        require(
            self.study is None,
            f"{name!r} belongs to the study {self.study!r}. Choose another --name, or delete that study.",
        )
        require(replace, taken("landscape", name))


def taken(what: str, name: str) -> str:
    return (
        f"Another {what} is already stored as {name!r}. "
        "Add --replace to overwrite it, or choose another --name."
    )


def find_holders(run: Run, names: list[str]) -> dict[str, Holder]:
    rows = run(
        """UNWIND $names AS name MATCH (landscape:Landscape {name: name})
        RETURN elementId(landscape) AS id, landscape AS properties,
          [(study:Study)-[:HAS_LANDSCAPE]->(landscape) | study.name][0] AS study,
          EXISTS { (:LonscapeRecord)-[:DESCRIBES]->(landscape) } AS ours""",
        names=names,
    )
    return {row["properties"]["name"]: Holder(**row) for row in rows}


def find_study(run: Run, name: str) -> dict[str, Any] | None:
    rows = run(f"MATCH {OUR_STUDY} WHERE study.name = $name RETURN study", name=name)
    return rows[0]["study"] if rows else None


class NotStored(LonscapeError):
    """The store has nothing under the name."""


def not_stored(run: Run, name: str, what: str = "landscape or study") -> NotStored:
    rows = run(
        f"""MATCH {OUR_LANDSCAPE} RETURN landscape.name AS name
        UNION MATCH {OUR_STUDY} RETURN study.name AS name"""
    )
    names = sorted(row["name"] for row in rows if row["name"] != name)
    close = [other for other in names if other.casefold().startswith(name.casefold())]
    close = close[:3] or difflib.get_close_matches(name, names)
    hint = f"Did you mean {' or '.join(map(repr, close))}? " if close else ""
    return NotStored(f"No {what} is stored as {name!r}. {hint}`lonscape list` shows what is there.")
