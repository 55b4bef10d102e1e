"""Which fitness values count as equal."""

import numpy as np

# Sums of a few thousand doubles, added in another order, agree to about this.
ROUNDING = 1e-12
_EXACT_INTEGERS = 2.0**53


def fitness_levels(
    fitness: np.ndarray, *, maximise: bool, relative: float = ROUNDING, absolute: float = 0.0
) -> np.ndarray:
    """Rank the values from 0 for the best, with one rank for those that only rounding separates.

    Values that are next to each other in sorted order tie when they differ by at most `absolute` plus
    `relative` of the smaller magnitude. Whole numbers carry no rounding. Missing values rank last.
    """
    cost = np.asarray(fitness, dtype=np.float64) * (-1.0 if maximise else 1.0)
    cost[np.isnan(cost)] = np.inf
    order = np.argsort(cost)
    ordered = cost[order]
    magnitude = np.abs(ordered)
    whole = (ordered == np.rint(ordered)) & (magnitude <= _EXACT_INTEGERS)
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.diff(ordered)
        noise = relative * np.minimum(magnitude[:-1], magnitude[1:])
    noise[whole[:-1] & whole[1:]] = 0.0
    levels = np.zeros(len(cost), np.int32)
    levels[order[1:]] = np.cumsum(gap > noise + absolute, dtype=np.int32)
    return levels
