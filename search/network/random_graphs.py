"""Random graphs to compare a network with.

igraph's own generators draw from one source for the whole process, so threads would disturb each other
and the caller's random numbers. These take theirs as an argument.
"""

import numpy as np

from search.compiled import kernel

# Between one graph and the next, each edge takes part in about twice as many successful swaps.
_SWAPS_PER_EDGE = 3
# Beyond this many edges each swap waits for memory. One round of them still moves all but a few edges.
_EDGES_FOR_ONE_ROUND = 1_000_000


def uniform_graphs(nodes: int, edges: int, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` draws of G(n, m), in an array of shape (count, edges, 2)."""
    possible = nodes * (nodes - 1) // 2
    pair = np.array([random.choice(possible, edges, replace=False, shuffle=False) for _ in range(count)])
    pair.sort()
    high = ((1 + np.sqrt(1 + 8.0 * pair)) / 2).astype(np.int64)
    return np.stack([pair - high * (high - 1) // 2, high], axis=-1)


class Rewiring:
    """A walk through the graphs with the degrees of a given one, by swapping the ends of two edges."""

    def __init__(self, nodes: int, pairs: np.ndarray, random: np.random.Generator) -> None:
        self._nodes, self._random = nodes, random
        density = 2 * len(pairs) / max(nodes * (nodes - 1), 1)
        # Most swaps in a dense graph would double an edge, so the edges that it lacks are swapped instead.
        self._dense = density > 0.5
        self._pairs = _complements(nodes, pairs[None])[0] if self._dense else pairs.copy()
        swaps = _SWAPS_PER_EDGE if len(self._pairs) <= _EDGES_FOR_ONE_ROUND else 1
        self._attempts = int(swaps * len(self._pairs) / max(density, 1 - density) ** 2)

    def draw(self, count: int) -> np.ndarray:
        """The next `count` graphs, in an array of shape (count, edges, 2)."""
        edges = len(self._pairs)
        graphs = np.empty((count, edges, 2), np.int64)
        # A slot per possible edge where that is cheap. Otherwise some share one, and now and then a swap
        # that would have been allowed is turned down.
        occupied = np.zeros(min(self._nodes**2, max(32 * edges + 1, 1 << 20)), np.uint8)
        _rewire(self._pairs, occupied, self._nodes, graphs, self._attempts, self._random)
        return _complements(self._nodes, graphs) if self._dense else graphs


def _complements(nodes: int, graphs: np.ndarray) -> np.ndarray:
    absent = np.tile(np.tri(nodes, k=-1, dtype=bool), (len(graphs), 1, 1))
    graph, one, other = np.arange(len(graphs))[:, None], graphs[..., 0], graphs[..., 1]
    absent[graph, one, other] = absent[graph, other, one] = False
    return np.column_stack(absent.nonzero()[1:]).reshape(len(graphs), -1, 2)


@kernel(inline="always")
def _slot(one: int, other: int, nodes: int, slots: int) -> int:
    pair = min(one, other) * nodes + max(one, other)
    return pair if pair < slots else pair % slots


@kernel
def _rewire(
    pairs: np.ndarray,
    occupied: np.ndarray,
    nodes: int,
    graphs: np.ndarray,
    attempts: int,
    random: np.random.Generator,
) -> None:
    edges, slots = len(pairs), len(occupied)
    for edge in range(edges):
        occupied[_slot(pairs[edge, 0], pairs[edge, 1], nodes, slots)] += 1
    for graph in range(len(graphs)):
        for attempt in range(attempts):
            first = attempt % edges
            second, end = divmod(int(random.random() * 2 * edges), 2)
            a, b, c, d = pairs[first, 0], pairs[first, 1], pairs[second, end], pairs[second, 1 - end]
            new_first, new_second = _slot(a, d, nodes, slots), _slot(c, b, nodes, slots)
            if a == d or c == b or occupied[new_first] or occupied[new_second]:
                continue
            occupied[_slot(a, b, nodes, slots)] -= 1
            occupied[_slot(c, d, nodes, slots)] -= 1
            occupied[new_first] += 1
            occupied[new_second] += 1
            # Turning the first edge round offers its other end next time.
            pairs[first, 0], pairs[first, 1], pairs[second, 1 - end] = d, a, b
        for edge in range(edges):
            graphs[graph, edge, 0], graphs[graph, edge, 1] = pairs[edge, 0], pairs[edge, 1]
