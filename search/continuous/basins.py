"""The basin of a point: walk toward the peak that dominates there, and turn when another takes over."""

import math

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.gaussians import Gaussians

# Where two peaks hand a walker back and forth along their crease, its legs would shrink to nothing.
# So a leg covers at least this share of the way to its peak.
_SHORTEST_LEG = 1e-3
_PAST_THE_CROSSING = 1e-9


def basins_of(gaussians: Gaussians, points: np.ndarray) -> np.ndarray:
    """For each row of `points`, the index of the peak where its walk ends."""
    curvatures = np.ascontiguousarray(gaussians.precisions / (2 * gaussians.dimension))
    walkers = np.array(points, dtype=np.float64, order="C").reshape(len(points), gaussians.dimension)
    return _walk_all(gaussians.means, curvatures, np.log(gaussians.heights), walkers)


def visible_peaks(gaussians: Gaussians) -> np.ndarray:
    """The indices of the peaks that no other covers, highest first. These are the optima."""
    visible = np.flatnonzero(basins_of(gaussians, gaussians.means) == np.arange(len(gaussians.means)))
    return visible[np.argsort(-gaussians.heights[visible], kind="stable")]


@kernel
def _walk_all(
    means: np.ndarray, curvatures: np.ndarray, log_heights: np.ndarray, points: np.ndarray
) -> np.ndarray:
    ends = np.empty(len(points), np.int64)
    levels, pulls = np.empty(len(means)), np.empty(means.shape)
    for index in range(len(points)):
        ends[index] = _walk(means, curvatures, log_heights, points[index], levels, pulls)
    return ends


@borrowing_kernel
def _walk(
    means: np.ndarray,
    curvatures: np.ndarray,
    log_heights: np.ndarray,
    point: np.ndarray,
    levels: np.ndarray,
    pulls: np.ndarray,
) -> int:
    """Every leg gains height, so the walk ends. Levels are logarithms, which do not underflow."""
    count, dimension = means.shape
    while True:
        leader = 0
        for peak in range(count):
            levels[peak] = log_heights[peak]
            for row in range(dimension):
                pull = 0.0
                for axis in range(dimension):
                    pull += curvatures[peak, row, axis] * (means[peak, axis] - point[axis])
                pulls[peak, row] = pull
                levels[peak] -= pull * (means[peak, row] - point[row])
            if levels[peak] > levels[leader]:
                leader = peak

        # After a share t of the way, a peak's lead over the leader is gap + slope·t + bend·t².
        climb, crossing = log_heights[leader] - levels[leader], np.inf
        for peak in range(count):
            gap, slope, bend = levels[peak] - levels[leader], -2.0 * climb, climb
            for row in range(dimension):
                heading = means[leader, row] - point[row]
                slope += 2.0 * pulls[peak, row] * heading
                for axis in range(dimension):
                    bend -= heading * curvatures[peak, row, axis] * (means[leader, axis] - point[axis])
            discriminant = slope * slope - 4.0 * bend * gap
            if peak != leader and discriminant > 0 and slope + math.sqrt(discriminant) > 0:
                crossing = min(crossing, -2.0 * gap / (slope + math.sqrt(discriminant)))
        if crossing >= 1.0:
            return leader
        share = max(crossing + _PAST_THE_CROSSING, _SHORTEST_LEG)
        for axis in range(dimension):
            point[axis] += share * (means[leader, axis] - point[axis])
