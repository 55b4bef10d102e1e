"""GraphML, for igraph, NetworkX and Gephi, and for `ingest network`."""

from collections.abc import Iterator

import pandas as pd

from ingest.exports.markup import DECLARATION, Piece, elements, escaped, typed_texts
from ingest.exports.tables import edge_table, node_table, property_table
from search.network.model import Landscape

CREATOR = "lonscape"


def write_graphml(landscape: Landscape, edges: str) -> Iterator[bytes]:
    nodes, links = node_table(landscape), edge_table(landscape, edges)
    graph_keys, graph_data = _attributes(property_table(landscape).assign(creator=CREATOR), "graph")
    node_keys, node_data = _attributes(nodes.drop(columns="id"), "node")
    edge_keys, edge_data = _attributes(links.drop(columns=["source", "target"]), "edge")
    ids, sources, targets = (
        typed_texts(column)[1] for column in (nodes["id"], links["source"], links["target"])
    )

    yield (
        f'{DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{graph_keys}{node_keys}{edge_keys}<graph id="G" edgedefault="directed">\n'
    ).encode()
    yield from elements([[*group, "\n"] for group in graph_data], 1)
    yield from elements([['<node id="n', ids, '">'], *node_data, ["</node>\n"]], len(nodes))
    yield from elements(
        [['<edge source="n', sources, '" target="n', targets, '">'], *edge_data, ["</edge>\n"]], len(links)
    )
    yield b"</graph>\n</graphml>\n"


def _attributes(table: pd.DataFrame, owner: str) -> tuple[str, list[list[Piece]]]:
    """The declarations of the table's columns, and the pieces of each column's values."""
    declarations, data = [], []
    for number, (name, column) in enumerate(table.items()):
        kind, texts = typed_texts(column)
        key = f"{owner[0]}{number}"
        declarations.append(
            f'<key id="{key}" for="{owner}" attr.name="{escaped(name)}" attr.type="{kind}"/>\n'
        )
        data.append([f'<data key="{key}">', texts, "</data>"])
    return "".join(declarations), data
