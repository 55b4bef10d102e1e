"""Where each optimum stands in the directed network."""

import numpy as np

from search.compiled import kernel
from search.network.edges import Edges, as_graph

DAMPING = 0.85
_SETTLED = 1e-13


def centrality_columns(edges: Edges, goal: np.ndarray) -> dict[str, np.ndarray]:
    """PageRank, in-strength and the distance to the nearest goal, on edges without self-loops."""
    nodes = len(goal)
    leaving = np.bincount(edges.source, edges.weight, nodes)[edges.source]
    chance = np.divide(edges.weight, leaving, out=np.zeros(edges.size), where=leaving > 0)
    return {
        "pagerank": _pagerank(nodes, edges.source.astype(np.uint32), edges.target.astype(np.uint32), chance),
        "in_strength": np.bincount(edges.target, edges.weight, nodes).astype(np.float64),
        "hops_to_best": hops_to(goal, edges.pairs()),
    }


def hops_to(goal: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The fewest directed edges from each node to one that is a goal, or -1 if no path leads there."""
    nodes = len(goal)
    # With an extra node that every goal leads to, one search finds all the distances.
    onward = np.column_stack([np.flatnonzero(goal), np.full(goal.sum(), nodes)])
    graph = as_graph(nodes + 1, np.concatenate([pairs, onward]), directed=True)
    hops = np.array(graph.distances(nodes, mode="in")[0][:nodes]) - 1
    return np.where(np.isfinite(hops), hops, -1).astype(np.int64)


@kernel
def _pagerank(nodes: int, source: np.ndarray, target: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Power iteration. igraph's solver runs on several threads, and its last digits differ on every call."""
    rank = np.full(nodes, 1 / nodes)
    # Each round shrinks the error by the damping factor at least.
    for _ in range(int(np.log(_SETTLED) / np.log(DAMPING))):
        arriving = np.zeros(nodes)
        for edge in range(len(source)):
            arriving[target[edge]] += rank[source[edge]] * chance[edge]
        restart, change = (1 - DAMPING * arriving.sum()) / nodes, 0.0
        for node in range(nodes):
            updated = DAMPING * arriving[node] + restart
            change += abs(updated - rank[node])
            rank[node] = updated
        if change < _SETTLED:
            break
    return rank
