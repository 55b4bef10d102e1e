"""Small networks for tests: given edge by edge, or drawn by Hypothesis."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from search.network.edges import Edges
from search.network.model import Landscape


def edge_table(edges):
    rows = np.array([(*edge, 1.0)[:3] for edge in edges], dtype=float).reshape(-1, 3)
    return Edges(rows[:, 0].astype(np.int64), rows[:, 1].astype(np.int64), rows[:, 2]).table()


def network(fitness, transitions=(), escapes=(), *, maximise=False, kind="made", properties=None, **columns):
    """Edges are (source, target) or (source, target, weight)."""
    keys = list(map(str, range(len(fitness))))
    optima = pd.DataFrame({"key": keys, "fitness": np.array(fitness, float), "label": keys} | columns)
    return Landscape(
        kind,
        maximise,
        properties or {},
        optima,
        transitions=edge_table(transitions),
        escapes=edge_table(escapes),
    )


def random_pairs(nodes, edges, seed=0):
    """Distinct unordered pairs."""
    pairs = np.column_stack(np.triu_indices(nodes, 1))
    return pairs[np.random.default_rng(seed).choice(len(pairs), edges, replace=False)]


@st.composite
def fitness_and_edges(draw):
    """With ties, self-loops, edges in both directions and isolated nodes."""
    nodes = draw(st.integers(1, 12))
    fitness = draw(st.lists(st.integers(0, 5), min_size=nodes, max_size=nodes))
    node = st.integers(0, nodes - 1)
    weights = draw(
        st.dictionaries(st.tuples(node, node), st.integers(1, 9), min_size=nodes // 2, max_size=40)
    )
    return fitness, [(*pair, weight) for pair, weight in weights.items()]


def distances_from(start, successors):
    distance, queue = {start: 0}, [start]
    for node in queue:
        for other in successors(node):
            if other not in distance:
                distance[other] = distance[node] + 1
                queue.append(other)
    return distance
