"""A GraphML file with a fitness on its nodes, from another tool or from `lonscape export`."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ingest.exports.graphml import CREATOR
from ingest.readers.networks.bundles import File
from ingest.readers.networks.exported import first_values, from_json, restore
from ingest.readers.networks.graph import Listing, assemble
from ingest.readers.networks.graphml_parser import Document, Elements, Key, parse_graphml
from ingest.readers.networks.rows import BASIN_NAMES, FITNESS_NAMES, WEIGHT_NAMES
from search.errors import LonscapeError, require
from search.network.model import Landscape

_NUMERIC_TYPES = ("int", "long", "float", "double")


def read_graphml(file: File, *, maximise: bool) -> Landscape:
    name = file.path.name
    document = parse_graphml(file.content, name)
    require(document.ids, f"{name} has no nodes. Save the network again.")
    about = _Attributes(document, document.graph, "graph", name).everything()
    about = first_values({title: from_json(values) for title, values in about.items()})
    is_ours = about.get("creator") == CREATOR
    of_nodes = _Attributes(document, document.nodes, "node", name)
    of_edges = _Attributes(document, document.edges, "edge", name)

    fitness = of_nodes.take_numbers(FITNESS_NAMES)
    if fitness is None:
        raise LonscapeError(
            f"The nodes of {name} have no attribute named fitness; they have "
            f"{', '.join(of_nodes.names) or 'none'}. Rename the one that holds it."
        )
    nodes = {"id": pd.Series(document.ids, dtype="str"), "fitness": fitness}
    if (basins := of_nodes.take_numbers(BASIN_NAMES)) is not None:
        nodes["basin_size"] = basins
    weights = of_edges.take_numbers(WEIGHT_NAMES)
    edges = {
        "source": pd.Series(document.sources, dtype="str"),
        "target": pd.Series(document.targets, dtype="str"),
        # Gephi leaves out a weight of 1.
        "weight": 1.0 if weights is None else weights.where(of_edges.was_given, 1.0),
    }
    node_rows = pd.DataFrame(nodes | of_nodes.others(nodes, is_ours))
    edge_rows = pd.DataFrame(edges | of_edges.others(edges, is_ours))
    landscape = assemble(
        Listing(node_rows, name, np.array(document.nodes.lines)),
        Listing(edge_rows, name, np.array(document.edges.lines, np.int64)).both_ways(document.undirected),
        maximise=maximise,
    )
    if is_ours:
        restore(landscape, about, name)
    return landscape


class _Attributes:
    """The attributes of the nodes, the edges or the graph, as typed columns."""

    def __init__(self, document: Document, elements: Elements, owner: str, file: str) -> None:
        self._elements, self._file = elements, file
        self._keys = {
            identifier: key
            for identifier, key in document.keys.items()
            if identifier in elements.values or (key.owner in (owner, "all") and key.default is not None)
        }
        self.names = [key.name for key in self._keys.values()]
        self.was_given = pd.Series(dtype=bool)  # for the attribute last taken

    def take_numbers(self, names: Sequence[str]) -> pd.Series | None:
        """Remove and return the first of these attributes that there is, in any letter case."""
        for name in names:
            found = [identifier for identifier, key in self._keys.items() if _plain(key.name) == _plain(name)]
            if found:
                # NetworkX declares a name twice if some of its values are whole numbers.
                texts = self._texts(
                    [each for each in found if self._keys[each].name == self._keys[found[0]].name]
                )
                self.was_given = texts.notna()
                numbers = self._numbers(texts, self._keys[found[0]])
                self._keys = {each: key for each, key in self._keys.items() if each not in found}
                return numbers
        return None

    def everything(self) -> dict[str, pd.Series]:
        return {
            key.name: self._typed(self._texts([identifier]), key) for identifier, key in self._keys.items()
        }

    def others(self, taken: dict[str, Any], is_ours: bool) -> dict[str, pd.Series]:
        """Those not yet taken. Another tool's get a prefix, so that none is mistaken for one of ours."""
        columns = {}
        for title, values in self.everything().items():
            name = title if is_ours else _plain(title)
            if not is_ours and name not in ("key", "name", "label", "kind"):
                name = f"file_{name}"
            if name not in taken and values.notna().any():
                columns[name] = from_json(values) if is_ours and name not in ("key", "label") else values
        return columns

    def _texts(self, identifiers: list[str]) -> pd.Series:
        texts = np.full(len(self._elements.lines), self._keys[identifiers[0]].default, dtype=object)
        for identifier in identifiers:
            rows, values = self._elements.values[identifier]
            texts[rows] = np.array(values, dtype=object)
        return pd.Series(texts, dtype="str")

    def _typed(self, texts: pd.Series, key: Key) -> pd.Series:
        if key.type == "boolean":
            flags = texts.str.strip().str.lower().isin(["true", "1"])
            return flags.astype(object).where(texts.notna(), None) if texts.isna().any() else flags
        if key.type not in _NUMERIC_TYPES:
            return texts
        if key.type in ("int", "long") and texts.str.fullmatch(r"-?\d{1,18}").all():
            return pd.Series(pc.cast(pa.array(texts), pa.int64()).to_numpy())
        return self._numbers(texts, key)

    def _numbers(self, texts: pd.Series, key: Key) -> pd.Series:
        texts = texts.str.strip().replace({"": None, "NA": None})
        try:
            return pc.cast(pa.array(texts), pa.float64()).to_pandas()
        except pa.ArrowInvalid:
            row = int((texts.notna() & pd.to_numeric(texts, errors="coerce").isna()).argmax())
            raise self._error(row, texts[row], key, "a number") from None

    def _error(self, row: int, text: str, key: Key, expected: str) -> LonscapeError:
        return LonscapeError(
            f"{self._file}, line {self._elements.lines[row]}: {key.name} is {str(text)[:60]!r}, "
            f"which is not {expected}. Correct it."
        )


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name.strip()).lower()
