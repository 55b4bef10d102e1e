"""Clustering, path length and components of undirected simple graphs, measured with igraph."""

from dataclasses import dataclass

import igraph
import numpy as np

from search.network.edges import as_graph, component_numbers

# Asked about more nodes at once, but not all, igraph switches to a method that is slower than asking for all.
_CLUSTERED_AT_ONCE = 99


@dataclass(frozen=True)
class Effort:
    """How many nodes of each graph to measure at most."""

    clustered: int
    sources: int

    @classmethod
    def within(cls, operations: float, degree: np.ndarray, *, per_node: int = 0) -> "Effort":
        """As many as `operations` visits to an edge allow, but never so few that a mean is worthless.

        A search is charged `per_node` such visits for each node that it passes.
        """
        per_neighbourhood = np.square(degree, dtype=np.float64).mean() + 1
        per_search = degree.sum() + per_node * len(degree) + 1
        # Asked for every node, igraph finds each triangle once rather than six times, and reads in order.
        whole = per_neighbourhood * len(degree) <= 20 * operations
        return cls(
            len(degree) if whole else max(int(operations / per_neighbourhood), _CLUSTERED_AT_ONCE),
            max(int(operations / per_search), 8),
        )

    def is_sample(self, nodes: int) -> bool:
        return min(self.clustered, self.sources) < nodes


@dataclass(frozen=True)
class Structure:
    """The measurements of several graphs of one size. Every array has a row per graph."""

    local_clustering: np.ndarray  # of the nodes measured
    component: np.ndarray  # of every node, from 0 for the largest
    path_length: np.ndarray  # in the largest component

    @property
    def clustering(self) -> np.ndarray:
        return self.local_clustering.mean(axis=1)

    @property
    def components(self) -> np.ndarray:
        return self.component.max(axis=1) + 1

    @property
    def largest_component_share(self) -> np.ndarray:
        return (self.component == 0).mean(axis=1)


def measure(nodes: int, graphs: np.ndarray, effort: Effort, random: np.random.Generator) -> Structure:
    """Measure graphs given as an array of shape (graphs, edges, 2), each on its own sample of nodes.

    They go to igraph side by side as one graph, since a call costs more than a small graph does.
    """
    count = len(graphs)
    node = np.arange(count * nodes).reshape(count, nodes)
    union = as_graph(count * nodes, (graphs + node[:, :1, None]).reshape(-1, 2))
    component = _by_size(component_numbers(union).reshape(count, nodes))
    if effort.is_sample(nodes):
        node = random.permuted(node, axis=1)

    sample = None if effort.clustered >= nodes else node[:, : effort.clustered].ravel().tolist()
    local_clustering = _local_clustering(union, sample).reshape(count, -1)

    in_largest = component.ravel()[node] == 0
    sources = node[in_largest & (in_largest.cumsum(axis=1) <= effort.sources)]
    # Closeness is the reciprocal of the mean distance to the nodes within reach, and NaN if there are none.
    closeness = np.array(union.closeness(sources.tolist()))
    distance = np.where(np.isnan(closeness), 0.0, 1 / closeness)
    path_length = np.bincount(sources // nodes, distance) / np.bincount(sources // nodes)
    return Structure(local_clustering, component, path_length)


def _local_clustering(graph: igraph.Graph, sample: list[int] | None) -> np.ndarray:
    if sample is None:
        return np.array(graph.transitivity_local_undirected(mode="zero"))
    batches = (sample[first:][:_CLUSTERED_AT_ONCE] for first in range(0, len(sample), _CLUSTERED_AT_ONCE))
    return np.concatenate([graph.transitivity_local_undirected(batch, mode="zero") for batch in batches])


def _by_size(component: np.ndarray) -> np.ndarray:
    """Renumber each row's components from 0 for the largest. Equal ones keep their order."""
    first = component.min(axis=1)
    size = np.bincount(component.ravel())
    row = np.searchsorted(first, np.arange(len(size)), side="right")
    rank = np.empty_like(size)
    rank[np.lexsort((-size, row))] = np.arange(len(size))
    return rank[component] - first[:, None]
