"""GraphML as text columns, with the line of each node and edge."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.parsers import expat

from search.errors import LonscapeError

MAX_ATTRIBUTES = 200
MAX_DEPTH = 100


@dataclass
class Key:
    """The declaration of an attribute."""

    name: str
    type: str
    owner: str  # node, edge, graph or all
    default: str | None = None


@dataclass
class Elements:
    """The nodes, the edges or the graph."""

    lines: list[int] = field(default_factory=list)
    # By key, the elements that have a value, and the values. Lists take far less memory than mappings.
    values: dict[str, tuple[list[int], list[str]]] = field(
        default_factory=lambda: defaultdict(lambda: ([], []))
    )


@dataclass
class Document:
    keys: dict[str, Key] = field(default_factory=dict)
    graph: Elements = field(default_factory=Elements)
    nodes: Elements = field(default_factory=Elements)
    edges: Elements = field(default_factory=Elements)
    ids: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    undirected: list[int] = field(default_factory=list)  # numbers of edges


def is_xml(content: bytes) -> bool:
    return re.match(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<\0?[?!g]", content) is not None


def parse_graphml(content: bytes, name: str) -> Document:
    """Entities are refused, so a file can neither swell nor pull in another."""
    document = Document()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    text: list[str] = []
    owner, key, data_key, depth, is_directed = document.graph, Key("", "", ""), "", 0, True

    def refusal(complaint: str) -> LonscapeError:
        return LonscapeError(f"{name}, line {parser.CurrentLineNumber}: {complaint}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal owner, key, data_key, depth, is_directed
        depth += 1
        text.clear()
        if depth > MAX_DEPTH:
            raise refusal(
                f"elements nest over {MAX_DEPTH} deep, the limit. Save the network as plain GraphML."
            )
        if depth == 1 and tag != "graphml":
            raise refusal(f"<{tag[:40]}> does not start GraphML. Save the network as GraphML.")
        if tag == "data":
            data_key = attributes["key"]
        elif tag == "edge":
            owner = document.edges
            if attributes.get("directed", is_directed) in (False, "false", "0"):
                document.undirected.append(len(owner.lines))
            owner.lines.append(parser.CurrentLineNumber)
            document.sources.append(attributes["source"])
            document.targets.append(attributes["target"])
        elif tag == "node":
            owner = document.nodes
            owner.lines.append(parser.CurrentLineNumber)
            document.ids.append(attributes["id"])
        elif tag == "key":
            title = attributes.get("attr.name", attributes["id"])
            key = Key(title, attributes.get("attr.type", "string"), attributes.get("for", "all"))
            document.keys[attributes["id"]] = key
            if (
                sum(other.owner != "graph" for other in document.keys.values()) > MAX_ATTRIBUTES
                or len(document.keys) > 10 * MAX_ATTRIBUTES
            ):
                raise refusal(f"there are over {MAX_ATTRIBUTES} attributes, the limit. Remove some.")
        elif tag == "graph" and not document.graph.lines:
            document.graph.lines.append(parser.CurrentLineNumber)
            is_directed = attributes.get("edgedefault") != "undirected"
        elif tag in ("graph", "hyperedge"):
            raise refusal(f"this <{tag}> has no place in one flat network. Remove it, or save it on its own.")

    def end(tag: str) -> None:
        nonlocal owner, depth
        depth -= 1
        if tag == "data":
            if data_key not in document.keys:
                raise refusal(f"no <key> declares {data_key[:40]!r}. Declare it, or remove this <data>.")
            rows, values = owner.values[data_key]
            rows.append(max(len(owner.lines) - 1, 0))
            values.append("".join(text))
        elif tag in ("edge", "node"):
            owner = document.graph
        elif tag == "default":
            key.default = "".join(text)

    def refuse_declaration(*_: object) -> None:
        raise refusal("XML entities and attribute lists are not read. Remove the DOCTYPE declaration.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text.append
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_declaration
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise refusal(f"{expat.ErrorString(error.code)}. Repair the XML, or save the file again.") from None
    except KeyError as missing:
        raise refusal(f"this element lacks its attribute {missing}. Add it.") from None
    except (LookupError, ValueError):
        raise refusal("its encoding is not supported. Save the file as UTF-8.") from None
    return document
