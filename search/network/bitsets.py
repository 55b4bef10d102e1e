"""Measures dense random graphs from their lists of edges, with 64 nodes to a machine word.

A network's baselines are up to 200 such graphs, which igraph takes longer to load than these kernels take to
measure. A search costs a pass over the edges for each hop, so they suit only graphs of small diameter.
"""

import numpy as np

from search.compiled import kernel

WORD = 64


@kernel
def lowest_connected(nodes: int, pairs: np.ndarray) -> np.ndarray:
    """For each node, the lowest one in its component."""
    lowest, changed = np.arange(nodes), True
    while changed:
        changed = False
        for edge in range(len(pairs)):
            one, other = pairs[edge, 0], pairs[edge, 1]
            if lowest[one] != lowest[other]:
                lowest[one] = lowest[other] = min(lowest[one], lowest[other])
                changed = True
    return lowest


@kernel
def local_clustering(nodes: int, pairs: np.ndarray, sample: np.ndarray) -> np.ndarray:
    degree, clustering = np.zeros(nodes), np.zeros(len(sample))
    for edge in range(len(pairs)):
        degree[pairs[edge, 0]] += 1
        degree[pairs[edge, 1]] += 1
    for first in range(0, len(sample), WORD):
        batch = sample[first : first + WORD]
        beside = _spread(_marks(nodes, batch), pairs)
        # The triangles at each node of the batch, as a binary number that runs down one bit of every word
        digits = np.zeros(WORD, np.int64)
        for edge in range(len(pairs)):
            carry, digit = beside[pairs[edge, 0]] & beside[pairs[edge, 1]], 0
            while carry:
                digits[digit], carry = digits[digit] ^ carry, digits[digit] & carry
                digit += 1
        for bit, node in enumerate(batch):
            triangles = 0
            for digit in range(WORD):
                triangles |= (digits[digit] >> bit & 1) << digit
            clustering[first + bit] = 2 * triangles / max(degree[node] * (degree[node] - 1), 1)
    return clustering


@kernel
def mean_distance(nodes: int, pairs: np.ndarray, sources: np.ndarray, size: int) -> float:
    """From the sources to the other nodes of their component, which has `size` nodes."""
    total = 0
    for first in range(0, len(sources), WORD):
        batch = sources[first : first + WORD]
        reached, remaining = _marks(nodes, batch), len(batch) * (size - 1)
        while remaining:
            total += remaining  # Every pair that is still apart takes another hop.
            further = _spread(reached, pairs)
            for node in range(nodes):
                fresh = further[node] & ~reached[node]
                reached[node] |= fresh
                while fresh:
                    fresh &= fresh - 1
                    remaining -= 1
    return total / max(len(sources) * (size - 1), 1)


@kernel
def _marks(nodes: int, batch: np.ndarray) -> np.ndarray:
    marks = np.zeros(nodes, np.int64)
    for bit, node in enumerate(batch):
        marks[node] = 1 << bit
    return marks


@kernel
def _spread(marks: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each node, the marks of its neighbours."""
    spread = np.zeros(len(marks), np.int64)
    for edge in range(len(pairs)):
        one, other = np.uint32(pairs[edge, 0]), np.uint32(pairs[edge, 1])
        spread[one] |= marks[other]
        spread[other] |= marks[one]
    return spread
