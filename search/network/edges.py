"""Weighted edges as plain arrays."""

from typing import NamedTuple, Self

import igraph
import numpy as np
import pandas as pd


class Edges(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        return cls(
            table["source"].to_numpy(np.int64),
            table["target"].to_numpy(np.int64),
            table["weight"].to_numpy(np.float64),
        )

    @property
    def size(self) -> int:
        return len(self.source)

    def where(self, selected: np.ndarray | slice) -> "Edges":
        return Edges(self.source[selected], self.target[selected], self.weight[selected])

    def without_loops(self) -> "Edges":
        proper = self.source != self.target
        return self if proper.all() else self.where(proper)

    def renumbered(self, numbers: np.ndarray) -> "Edges":
        return Edges(numbers[self.source], numbers[self.target], self.weight)

    def merged(self) -> "Edges":
        """One edge per ordered pair, sorted by source and then target, with the sum of the weights."""
        pair = self.source.astype(np.int64) << 32 | self.target
        order = np.argsort(pair, kind="stable")
        pair = pair[order]
        first = np.flatnonzero(np.diff(pair, prepend=-1))
        return Edges(pair[first] >> 32, pair[first] & 0xFFFFFFFF, np.add.reduceat(self.weight[order], first))

    def undirected(self) -> "Edges":
        """One edge per unordered pair, from its lower end."""
        low, high = np.minimum(self.source, self.target), np.maximum(self.source, self.target)
        return Edges(low, high, self.weight).merged()

    def pairs(self) -> np.ndarray:
        return np.column_stack([self.source, self.target])

    def graph(self, nodes: int, *, directed: bool = False) -> igraph.Graph:
        return as_graph(nodes, self.pairs(), directed=directed)

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._asdict(), copy=False)


def as_graph(nodes: int, pairs: np.ndarray, *, directed: bool = False) -> igraph.Graph:
    # igraph unfolds an array into a list of lists, which takes four times as long as this.
    return igraph.Graph(nodes, zip(pairs[:, 0].data, pairs[:, 1].data, strict=True), directed)


def component_numbers(graph: igraph.Graph) -> np.ndarray:
    """Each node's weak component, numbered in the order of their first nodes."""
    # The base class returns the bare membership, which saves building a clustering object.
    return np.array(igraph.GraphBase.connected_components(graph, "weak"), dtype=np.int64)
