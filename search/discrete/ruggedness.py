"""Measures of the whole space rather than of its network."""

from functools import partial

import numpy as np

from search.compiled import kernel
from search.discrete.basins import Neighbourhood
from search.discrete.space import Space, list_neighbours
from search.network.correlation import correlation, standardised
from search.network.model import Properties
from search.work import Workers

_MOST_COMPARISONS = 4_000_000_000
_FEWEST_SAMPLED = 1_000
_SEED = 0


def autocorrelation(neighbourhood: Neighbourhood, fitness: np.ndarray, workers: Workers) -> Properties:
    """The correlation of fitness over all ordered pairs of neighbours, and the length that goes with it."""
    value = None
    if fitness.min() < fitness.max():
        add_up = partial(_sums_over_pairs, neighbourhood.rings, neighbourhood.most, standardised(fitness))
        pairs, total, squares, products = np.sum(list(workers.map(add_up, neighbourhood.spans())), axis=0)
        if pairs and (variance := squares - total**2 / pairs) > 1e-12 * squares:
            value = float(np.clip((products - total**2 / pairs) / variance, -1, 1))
    length = float(-1 / np.log(value)) if value is not None and 0 < value < 1 else None
    return {"autocorrelation": value, "correlation_length": length}


def fitness_distance_correlation(space: Space, fitness: np.ndarray, best: np.ndarray) -> Properties:
    """Against the Hamming distance to the nearest of the solutions `best`, on a sample if those are many."""
    words = 1 if space.is_hypercube else -(-len(space.varying) // 8)
    affordable = max(_MOST_COMPARISONS // (len(best) * words), _FEWEST_SAMPLED)
    solutions, properties = np.arange(space.size), {}
    if affordable < space.size:
        solutions = np.random.default_rng(_SEED).choice(space.size, affordable, replace=False)
        properties["estimates"] = ["fitness_distance_correlation"]
    if space.is_hypercube:
        distance = _nearest_by_bits(solutions, best)
    else:
        distance = _nearest(
            *(space.alleles_of(each).take(space.varying, axis=1) for each in (solutions, best))
        )
    return properties | {"fitness_distance_correlation": correlation(fitness[solutions], distance)}


@kernel
def _sums_over_pairs(
    rings: np.ndarray, most: int, value: np.ndarray, span: tuple[int, int]
) -> tuple[float, float, float, float]:
    pairs = total = squares = products = 0.0
    neighbours = np.empty(most, np.uint32)
    for solution in range(span[0], span[1]):
        count, around = list_neighbours(rings, solution, neighbours), 0.0
        for index in range(count):
            around += value[neighbours[index]]
        pairs += count
        total += count * value[solution]
        squares += count * value[solution] ** 2
        products += around * value[solution]
    return pairs, total, squares, products


@kernel
def _nearest_by_bits(solutions: np.ndarray, goals: np.ndarray) -> np.ndarray:
    distance = np.full(len(solutions), 64, np.int32)
    for index in range(len(solutions)):
        for goal in goals:
            differing, count = solutions[index] ^ goal, 0
            while differing:
                differing &= differing - 1
                count += 1
            distance[index] = min(distance[index], count)
    return distance


@kernel
def _nearest(alleles: np.ndarray, goals: np.ndarray) -> np.ndarray:
    loci = alleles.shape[1]
    distance = np.full(len(alleles), loci, np.int32)
    for index in range(len(alleles)):
        for goal in range(len(goals)):
            count = 0
            for locus in range(loci):
                count += alleles[index, locus] != goals[goal, locus]
            distance[index] = min(distance[index], count)
    return distance
