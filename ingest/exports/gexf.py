"""GEXF 1.2, which opens in Gephi already drawn."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from ingest.exports.markup import DECLARATION, Piece, elements, escaped, typed_texts
from ingest.exports.tables import edge_table, node_table
from search.network.model import Landscape

_SPACING = 30  # between neighbouring nodes, roughly, in Gephi's units
_SMALLEST, _LARGEST = 4, 16
_HIT, _OTHER = 'r="213" g="94" b="0"', 'r="120" g="144" b="168"'


def write_gexf(landscape: Landscape, edges: str) -> Iterator[bytes]:
    nodes, links = node_table(landscape), edge_table(landscape, edges)
    node_keys, node_values = _attributes(nodes.drop(columns=["id", "label"]), "node")
    edge_keys, edge_values = _attributes(links.drop(columns=["source", "target", "weight"]), "edge")
    yield (
        f'{DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" '
        'xmlns:viz="http://www.gexf.net/1.2draft/viz" version="1.2">\n<meta><creator>lonscape</creator>'
        f"<description>{escaped(landscape.properties.get('name', ''))}</description></meta>\n"
        f'<graph mode="static" defaultedgetype="directed">\n{node_keys}{edge_keys}<nodes>\n'
    ).encode()
    opening: list[list[Piece]] = [
        ['<node id="', _texts(nodes["id"]), '"'],
        [' label="', _texts(nodes["label"]), '"'],
        [">"],
    ]
    yield from elements([*opening, *node_values, *_appearance(nodes), ["</node>\n"]], len(nodes))
    yield b"</nodes>\n<edges>\n"
    # Gephi merges parallel edges unless their `kind` differs.
    opening = [
        ['<edge id="', _texts(np.arange(len(links))), '"'],
        *([f' {name}="', _texts(links[name]), '"'] for name in ("source", "target", "weight", "kind")),
        [">"],
    ]
    yield from elements([*opening, *edge_values, ["</edge>\n"]], len(links))
    yield b"</edges>\n</graph>\n</gexf>\n"


def _texts(values: pd.Series | np.ndarray) -> pa.Array:
    return typed_texts(pd.Series(values))[1]


def _attributes(table: pd.DataFrame, owner: str) -> tuple[str, list[list[Piece]]]:
    """The declarations of the table's columns, and the pieces of each row's values."""
    declarations, values = [], []
    for number, (name, column) in enumerate(table.items()):
        kind, texts = typed_texts(column)
        declarations.append(f'<attribute id="{number}" title="{escaped(name)}" type="{kind}"/>\n')
        values.append([f'<attvalue for="{number}" value="', texts, '"/>'])
    return (
        f'<attributes class="{owner}">\n{"".join(declarations)}</attributes>\n',
        [["<attvalues>"], *values, ["</attvalues>"]],
    )


def _appearance(nodes: pd.DataFrame) -> list[list[Piece]]:
    """The explorer's layout, with area for the basin's size and colour for the hits."""
    scale = _SPACING * np.sqrt(len(nodes))
    basins = nodes.reindex(columns=["basin_size"])["basin_size"].astype(float)
    size = _SMALLEST + (_LARGEST - _SMALLEST) * np.sqrt(basins / basins.max()).fillna(0.0)
    x, y = (_texts((nodes[axis] * scale).round(2)) for axis in "xy")
    return [
        ["<viz:color ", pa.array(np.where(nodes["hit"], _HIT, _OTHER), pa.large_string()), "/>"],
        ['<viz:position x="', x, '" y="', y, '" z="0"/>'],
        ['<viz:size value="', _texts(size.round(2)), '"/>'],
    ]
