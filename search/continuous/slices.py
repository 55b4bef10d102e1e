"""A line or a plane through a Max-Set of Gaussians, on a grid that can be drawn."""

import math
from dataclasses import dataclass

import numpy as np

from search.continuous.basins import basins_of, visible_peaks
from search.continuous.gaussians import Gaussians

_MOST_POINTS = {1: 1_200, 2: 200**2}
_LEAST_POINTS = 24**2
_MOST_WORK = 30_000_000  # points times entries of the covariances


@dataclass(frozen=True, eq=False)
class Slice:
    gaussians: Gaussians
    axes: tuple[int, ...]  # one or two
    ticks: np.ndarray  # the grid's coordinates, on either axis
    errors: np.ndarray  # in a plane, the second axis runs down the rows
    basins: np.ndarray  # indices into `peaks`
    peaks: np.ndarray  # those that are optima, best first


def slice_through(gaussians: Gaussians, point: np.ndarray, axes: tuple[int, ...]) -> Slice:
    """Coordinates off `axes` are those of `point`. A costly landscape gets a coarser grid."""
    count = np.clip(_MOST_WORK // gaussians.precisions.size, _LEAST_POINTS, _MOST_POINTS[len(axes)])
    ticks = np.linspace(0.0, gaussians.boundary, round(count ** (1 / len(axes))))
    grid = np.stack(np.meshgrid(*[ticks] * len(axes)), axis=-1)
    shape = grid.shape[:-1]
    points = np.tile(point, (math.prod(shape), 1))
    points[:, axes] = grid.reshape(-1, len(axes))
    peaks = visible_peaks(gaussians)
    places = np.zeros(len(gaussians.heights), np.int64)
    places[peaks] = np.arange(len(peaks))
    errors, basins = gaussians.errors(points), places[basins_of(gaussians, points)]
    return Slice(gaussians, axes, ticks, errors.reshape(shape), basins.reshape(shape), peaks)
