"""Which fitness values count as equal."""

import math

import numpy as np

from search.compiled import kernel

# Sums of a few thousand doubles, added in another order, agree to about this.
ROUNDING = 1e-14
_EXACT_INTEGERS = 2.0**53


def fitness_levels(
    fitness: np.ndarray, *, maximise: bool, relative: float = ROUNDING, absolute: float = 0.0
) -> np.ndarray:
    """Rank the values from 0 for the best, with one rank for those that only rounding separates.

    A value shares the rank of the best one not yet ranked if they differ by at most `absolute` plus
    `relative` of the smaller magnitude, so small differences never add up to a wide tie. Whole numbers
    carry no rounding. Missing values rank last.
    """
    cost = np.asarray(fitness, dtype=np.float64) * (-1.0 if maximise else 1.0)
    cost[np.isnan(cost)] = np.inf
    order = np.argsort(cost)
    levels = np.empty(len(cost), np.int32)
    levels[order] = _levels_in_order(cost[order], float(relative), float(absolute))
    return levels


@kernel
def _levels_in_order(cost: np.ndarray, relative: float, absolute: float) -> np.ndarray:
    levels = np.zeros(len(cost), np.int32)
    level = first = 0
    for index in range(1, len(cost)):
        best, value = cost[first], cost[index]
        magnitude = min(abs(best), abs(value))
        whole = magnitude <= _EXACT_INTEGERS and np.rint(best) == best and np.rint(value) == value
        noise = 0.0 if whole or math.isinf(magnitude) else relative * magnitude
        if value - best > noise + absolute:
            level, first = level + 1, index
        levels[index] = level
    return levels
