"""Random graphs to compare a network with.

igraph's own generators draw from one source for the whole process, so threads would disturb each other
and the caller's random numbers. These take theirs as an argument.
"""

import numpy as np

from search.compiled import kernel

# Each edge is then picked ten times between one graph and the next.
_SWAPS_PER_EDGE = 5


def uniform_graphs(nodes: int, edges: int, count: int, random: np.random.Generator) -> np.ndarray:
    """`count` draws of G(n, m), in an array of shape (count, edges, 2)."""
    possible = nodes * (nodes - 1) // 2
    pair = np.array([random.choice(possible, edges, replace=False, shuffle=False) for _ in range(count)])
    pair.sort()
    high = ((1 + np.sqrt(1 + 8.0 * pair)) / 2).astype(np.int64)
    return np.stack([pair - high * (high - 1) // 2, high], axis=-1)


def rewired_graphs(nodes: int, pairs: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Rewire `pairs` in place, keeping every degree, and return `count` of the graphs on the way."""
    graphs = np.empty((count, len(pairs), 2), np.int64)
    # A slot per possible edge where that is cheap. Otherwise a few share one, and a swap that would have
    # been allowed is now and then turned down.
    occupied = np.zeros(min(nodes * nodes, max(64 * len(pairs) + 1, 1 << 20)), np.uint8)
    _rewire(pairs, occupied, nodes, graphs, _SWAPS_PER_EDGE * len(pairs), random)
    return graphs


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
