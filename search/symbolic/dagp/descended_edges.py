"""The paper's literal edges: every neighbour of a visited solution is followed to its optimum."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from search.symbolic.dagp.descents import Descents
from search.symbolic.dagp.space import Space, Tree

_FIRST_ROUND = 16
_LARGEST_ROUND = 32_768
_OUTSIDE = -1


class DescendedEdges(NamedTuple):
    weights: Counter[tuple[int, int]]
    coverage: float  # the share of neighbours that were followed
    outside_share: float | None  # of those, the share that ended at an optimum outside the network
    evaluations: int


def descended_edges(
    space: Space,
    descents: Descents,
    trees: Sequence[Tree],
    basins: Sequence[int],
    known_pairs: Iterable[tuple[int, int]],
) -> DescendedEdges:
    """Follow the neighbours in a seeded order until they, or the evaluations, run out.

    `known_pairs` are the visited neighbours, which count whether or not the sample reaches them.
    """
    counts = np.concatenate([space.neighbour_counts(piece) for piece in descents.pieces(list(trees))])
    firsts, total = counts.cumsum() - counts, int(counts.sum())
    basin_of = dict(zip(trees, basins, strict=True))
    arrivals = {(source, descents.numbers[trees[target]]): basins[target] for source, target in known_pairs}
    stride, offset = (
        _even_stride(total),
        int(np.random.default_rng(space.settings.seed).integers(max(total, 1))),
    )

    budget, before = space.settings.evaluations, descents.evaluations
    followed = spent = outside = 0
    while followed < total and spent <= budget:
        # Half of what the rest of the budget should pay for, so that the last round overshoots little.
        affordable = followed * (budget - spent) // (2 * max(spent, 1))
        size = min(max(min(affordable, 8 * followed), _FIRST_ROUND), _LARGEST_ROUND, total - followed)
        chosen = np.sort([(offset + stride * turn) % total for turn in range(followed, followed + size)])
        sources = np.searchsorted(firsts, chosen, side="right") - 1
        neighbours = space.neighbours([trees[source] for source in sources], chosen - firsts[sources])
        descents.follow(neighbours)
        for source, neighbour in zip(sources.tolist(), neighbours, strict=True):
            pair = source, descents.numbers[neighbour]
            arrivals[pair] = basin_of.get(descents.optimum(neighbour), _OUTSIDE)
            outside += arrivals[pair] == _OUTSIDE
        followed, spent = followed + size, descents.evaluations - before

    weights = Counter(
        (basins[source], basin)
        for (source, _), basin in arrivals.items()
        if basin not in (_OUTSIDE, basins[source])
    )
    return DescendedEdges(
        weights, followed / total if total else 1.0, outside / followed if followed else None, spent
    )


def _even_stride(total: int) -> int:
    """Steps of this length visit every number below `total` once, evenly spread at every stage."""
    stride = round(total * (math.sqrt(5) - 1) / 2)
    while math.gcd(stride, total) != 1:
        stride += 1
    return stride
