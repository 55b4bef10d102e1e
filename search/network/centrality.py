"""Where each optimum stands in the directed network."""

import numpy as np

from search.network.edges import Edges, as_graph

DAMPING = 0.85


def centrality_columns(edges: Edges, hit: np.ndarray) -> dict[str, np.ndarray]:
    """PageRank, in-strength and the distance to a hit, on edges without self-loops."""
    nodes = len(hit)
    # An extra node that every hit leads to makes one search of it.
    onward = np.column_stack([np.flatnonzero(hit), np.full(hit.sum(), nodes)])
    graph = as_graph(nodes + 1, np.concatenate([edges.pairs(), onward]), directed=True)
    hops = np.array(graph.distances(nodes, mode="in")[0][:nodes]) - 1
    # PageRank gives the extra node a share, but leaves the others in proportion: nothing flows to it.
    rank = np.array(graph.pagerank(damping=DAMPING, weights=[*edges.weight.tolist(), *[0.0] * len(onward)]))
    return {
        "pagerank": rank[:nodes] / rank[:nodes].sum(),
        "in_strength": np.bincount(edges.target, edges.weight, nodes).astype(np.float64),
        "hops_to_hit": np.where(np.isfinite(hops), hops, -1).astype(np.int64),
    }
