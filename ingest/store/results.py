"""What a user's query returns, free of the driver's types."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

# Most cells of a long result are these, and one look-up finds them several times faster than patterns do.
_SCALARS = {type(None), bool, int, float, str}


@dataclass(frozen=True)
class Node:
    id: str  # valid within one result only
    labels: tuple[str, ...]
    properties: dict[str, Any]


@dataclass(frozen=True)
class Relationship:
    id: str
    type: str
    source: Node  # without labels or properties, unless the query returned that node too
    target: Node
    properties: dict[str, Any]


@dataclass(frozen=True)
class Path:
    nodes: tuple[Node, ...]
    relationships: tuple[Relationship, ...]


@dataclass(frozen=True)
class QueryResult:
    columns: list[str]
    rows: list[list[Any]]  # plain values, and Node, Relationship and Path at any depth
    truncated: bool = False  # there were more rows than the cap
    changes: dict[str, int] = field(default_factory=dict)  # what a write did, such as nodes_created

    def records(self) -> list[dict[str, Any]]:
        """Plain values only: a node or a relationship is its properties, and a path is a list of both."""
        return [dict(zip(self.columns, map(_plain, row), strict=True)) for row in self.rows]

    def graph(self) -> tuple[list[Node], list[Relationship]]:
        """Each node and relationship in the result once, with both ends of every relationship."""
        found = list(_entities(self.rows))
        nodes = {each.id: each for each in found if isinstance(each, Node)}
        return list(nodes.values()), list({r.id: r for r in found if isinstance(r, Relationship)}.values())


def from_driver(value: Any) -> Any:
    from neo4j import graph

    def convert(value: Any) -> Any:
        if type(value) in _SCALARS:
            return value
        match value:
            case list():
                return list(map(convert, value))
            case graph.Node():
                return Node(value.element_id, tuple(sorted(value.labels)), convert(dict(value)))
            case graph.Relationship():
                source, target = map(convert, value.nodes)
                return Relationship(value.element_id, value.type, source, target, convert(dict(value)))
            case graph.Path():
                return Path(tuple(map(convert, value.nodes)), tuple(map(convert, value.relationships)))
            case dict():
                return {key: convert(item) for key, item in value.items()}
            case bytes() | bytearray():  # a chunk of someone's measurements, which is never printed
                return f"<{len(value):,} bytes>"
        return value.iso_format() if hasattr(value, "iso_format") else list(value)  # a time, or a point

    return convert(value)


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    match value:
        case Node() | Relationship():
            return value.properties
        case Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return [each.properties for each in (value.nodes[0], *(part for step in steps for part in step))]
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return list(map(_plain, value))
    return value


def _entities(value: Any) -> Iterator[Node | Relationship]:
    match value:
        case Node():
            yield value
        case Relationship():
            yield from (value.source, value.target, value)
        case Path():
            yield from _entities([*value.nodes, *value.relationships])
        case dict() | list():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _entities(item)
