"""The schema and the example queries that the explorer's Query page and docs/cypher.md both show."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class Example:
    title: str
    note: str
    cypher: str
    # What `$name` must name. A query about the whole store takes no parameter.
    about: Literal["store", "landscape", "symbolic", "study"]


@dataclass(frozen=True)
class Schema:
    relationships: dict[str, str]  # by pattern, what it means
    nodes: dict[str, str]  # by label, its properties, in Markdown


@functools.cache
def _content() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def examples() -> list[Example]:
    return [Example(**each | {"cypher": each["cypher"].strip()}) for each in _content()["example"]]


def schema() -> Schema:
    return Schema(_content()["relationships"], _content()["nodes"])
