"""Clustering, path length and components of undirected simple graphs, measured with igraph."""

from dataclasses import dataclass

import numpy as np

from search.network.edges import as_graph, component_numbers


@dataclass(frozen=True)
class Effort:
    """How many nodes of each graph to measure at most."""

    clustered: int
    sources: int

    @classmethod
    def within(cls, operations: float, degree: np.ndarray) -> "Effort":
        """As many as `operations` visits to an edge allow, but never so few that a mean is worthless."""
        per_neighbourhood = np.square(degree, dtype=np.float64).mean() + 1
        per_search = degree.sum() + 1
        # igraph finds each triangle once when it is asked for every node, and six times otherwise.
        whole = per_neighbourhood * len(degree) <= 6 * operations
        return cls(
            len(degree) if whole else max(int(operations / per_neighbourhood), 100),
            max(int(operations / per_search), 8),
        )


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


def measure(nodes: int, graphs: np.ndarray, effort: Effort, order: np.ndarray) -> Structure:
    """Measure graphs given as an array of shape (graphs, edges, 2), sampling the first nodes of `order`.

    They go to igraph side by side as one graph, since a call costs more than a small graph does.
    """
    offsets = nodes * np.arange(len(graphs))[:, None]
    union = as_graph(nodes * len(graphs), (graphs + offsets[:, :, None]).reshape(-1, 2))
    component = _by_size(component_numbers(union).reshape(-1, nodes))

    clustered = None if effort.clustered >= nodes else (order[: effort.clustered] + offsets).ravel().tolist()
    local_clustering = np.reshape(union.transitivity_local_undirected(clustered, mode="zero"), (-1, 1))

    in_largest = component[:, order] == 0
    graph, place = np.nonzero(in_largest & (in_largest.cumsum(axis=1) <= effort.sources))
    # Closeness is the reciprocal of the mean distance to the nodes within reach, and NaN if there are none.
    closeness = np.array(union.closeness((graph * nodes + order[place]).tolist()))
    distance = np.where(np.isnan(closeness), 0.0, 1 / closeness)
    path_length = np.bincount(graph, distance) / np.bincount(graph)
    return Structure(local_clustering.reshape(len(graphs), -1), component, path_length)


def _by_size(component: np.ndarray) -> np.ndarray:
    """Renumber each row's components from 0 for the largest. Equal ones keep their order."""
    first = component.min(axis=1)
    size = np.bincount(component.ravel())
    row = np.searchsorted(first, np.arange(len(size)), side="right")
    rank = np.empty_like(size)
    rank[np.lexsort((-size, row))] = np.arange(len(size))
    return rank[component] - first[:, None]
