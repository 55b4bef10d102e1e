"""The monotonic and compressed networks, their sinks, and the funnels that lead to them."""

from typing import Any

import numpy as np

from search.compiled import kernel
from search.network.edges import Edges, component_numbers
from search.network.model import Properties

MOST_LISTED_FUNNELS = 1_000_000  # entries in the `funnels` lists of all optima together
_WORDS = 8  # Sinks are followed 512 at a time, which fills a cache line for each node.


def is_monotonic(edges: Edges, level: np.ndarray) -> np.ndarray:
    return (level[edges.target] <= level[edges.source]) & (edges.source != edges.target)


def funnel_metrics(edges: Edges, level: np.ndarray, hit: np.ndarray) -> tuple[Properties, dict[str, Any]]:
    """The properties and the per-node columns, given each node's fitness level and whether it is a hit."""
    monotonic = edges.where(is_monotonic(edges, level))
    plateau = _plateaus(monotonic, level)
    size = np.bincount(plateau)
    compressed = monotonic.renumbered(plateau).without_loops().merged()
    first_edge = np.searchsorted(compressed.source, np.arange(len(size) + 1))
    sink = np.diff(first_edge) == 0
    global_sink = sink & (np.bincount(plateau, hit) > 0)

    sinks = np.flatnonzero(sink)
    best, count, reaches_global, funnel_size, listed = _follow_funnels(
        first_edge,
        compressed.target,
        sinks,
        global_sink,
        size,
        min(MOST_LISTED_FUNNELS, len(size) * len(sinks)),
    )
    columns: dict[str, Any] = {
        "plateau": plateau,
        "sink": sink[plateau],
        "funnel": best[plateau],
        "funnel_count": count[plateau],
        "funnel_size": funnel_size[plateau],
        "in_global_funnel": reaches_global[plateau],
    }
    if count @ size <= MOST_LISTED_FUNNELS:
        reached = listed[np.argsort(listed[: count.sum(), 0], kind="stable"), 1].tolist()
        ends = np.cumsum(count)
        columns["funnels"] = [
            reached[start:end] for start, end in zip((ends - count)[plateau], ends[plateau], strict=True)
        ]

    strength = np.bincount(compressed.target, compressed.weight, len(size))
    properties = {
        "monotonic_edges": monotonic.size,
        "compressed_nodes": len(size),
        "compressed_edges": compressed.size,
        "sinks": len(sinks),
        "global_sinks": int(global_sink.sum()),
        "global_sink_strength": _global_share(strength[sink], global_sink[sink]),
        "global_funnel_share": float(columns["in_global_funnel"].mean()),
        "neutrality": 1 - len(size) / len(level),
    }
    return properties, columns


def _plateaus(monotonic: Edges, level: np.ndarray) -> np.ndarray:
    """Number the connected sets of equal fitness from the best, so that every edge leads to a lower one."""
    neutral = monotonic.where(level[monotonic.source] == level[monotonic.target])
    component = component_numbers(neutral.graph(len(level)))
    return np.unique(level.astype(np.int64) << 32 | component, return_inverse=True)[1]


def _global_share(strength: np.ndarray, is_global: np.ndarray) -> float | None:
    if is_global.all() or not is_global.any():
        return float(is_global[0])
    return float(strength[is_global].sum() / strength.sum()) if strength.any() else None


@kernel
def _follow_funnels(
    first_edge: np.ndarray,
    target: np.ndarray,
    sinks: np.ndarray,
    global_sink: np.ndarray,
    size: np.ndarray,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Per plateau: the best sink it reaches, how many, whether a global one, and a sink's funnel size.

    Last come the first `room` pairs of a plateau and a sink that it reaches.
    """
    plateaus = len(size)
    best, count = np.zeros(plateaus, np.int64), np.zeros(plateaus, np.int64)
    funnel_size = np.zeros(plateaus, np.int64)
    reaches_global = np.zeros(plateaus, np.bool_)
    listed, found = np.zeros((room, 2), np.int64), 0
    for start in range(0, len(sinks), 64 * _WORDS):
        reached = np.zeros((plateaus, _WORDS), np.int64)
        reaches_any = np.zeros(plateaus, np.bool_)
        for bit in range(min(64 * _WORDS, len(sinks) - start)):
            reached[sinks[start + bit], bit >> 6] = 1 << (bit & 63)
            reaches_any[sinks[start + bit]] = True
        for plateau in range(sinks[start], plateaus):
            for edge in range(first_edge[plateau], first_edge[plateau + 1]):
                if reaches_any[target[edge]]:
                    reaches_any[plateau] = True
                    for word in range(_WORDS):
                        reached[plateau, word] |= reached[target[edge], word]
            for word in range(_WORDS if reaches_any[plateau] else 0):
                bits = reached[plateau, word]
                for bit in range(64 if bits else 0):
                    if bits >> bit & 1:
                        sink = sinks[start + 64 * word + bit]
                        if count[plateau] == 0:
                            best[plateau] = sink
                        count[plateau] += 1
                        reaches_global[plateau] |= global_sink[sink]
                        funnel_size[sink] += size[plateau]
                        if found < room:
                            listed[found, 0], listed[found, 1] = plateau, sink
                            found += 1
    return best, count, reaches_global, funnel_size, listed
