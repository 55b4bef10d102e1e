"""Gallagher and Yuan's Max-Set of Gaussians: the generator, and the error that optimisers minimise."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from search.compiled import borrowing_kernel
from search.continuous.characteristics import Characteristics
from search.continuous.uniforms import fill_uniform
from search.lanes import (
    LANES,
    aligned,
    exp,
    lane,
    larger,
    largest,
    load,
    multiply_add,
    padded,
    spread,
    store,
)
from search.randomness import new_state

_LEAST_VARIANCE = 0.05


@dataclass(frozen=True, eq=False)
class Gaussians:
    """error(x) = 1 − max over i of heights[i] · exp(−(x − means[i])ᵀ precisions[i] (x − means[i]) / 2d)."""

    boundary: float
    means: np.ndarray
    precisions: np.ndarray  # the inverses of the covariances
    heights: np.ndarray  # the first is 1

    @property
    def dimension(self) -> int:
        return self.means.shape[1]

    @cached_property
    def peaks(self) -> np.ndarray:
        """The numbers that `compute_errors` reads, in the order that it reads them, four peaks side by side.

        The exponent is a sum of squares of linear forms, of which the i-th has only i + 1 coefficients.
        Forms come in pairs, each of which is two constants and then two coefficients for each axis.
        """
        count, dimension = self.means.shape
        flipped = np.linalg.cholesky(self.precisions[:, ::-1, ::-1] / (2 * dimension))
        forms = np.zeros((padded(count), dimension + 1, dimension + 1))
        forms[:count, :-1, 1:] = flipped[:, ::-1, ::-1].transpose(0, 2, 1)
        forms[:count, :, 0] = -np.einsum("kij,kj->ki", forms[:count, :, 1:], self.means)
        columns = [np.r_[np.log(self.heights), np.full(len(forms) - count, -np.inf)][:, None]]
        for row in range(0, dimension, 2):
            columns.append(forms[:, row : row + 2, : row + 3].transpose(0, 2, 1).reshape(len(forms), -1))
        return aligned(np.hstack(columns).reshape(len(forms) // LANES, LANES, -1).transpose(0, 2, 1))

    def errors(self, points: np.ndarray) -> np.ndarray:
        """The error at each row of `points`."""
        points = np.array(points, dtype=np.float64, order="C").reshape(len(points), self.dimension)
        errors = np.empty(len(points))
        compute_errors(self.peaks, points, errors)
        return errors


def generate(characteristics: Characteristics, seed: int) -> Gaussians:
    """Each part of each peak has its own stream, so a sweep changes only what its characteristic governs."""
    dimension, boundary = characteristics.dimension, characteristics.boundary

    def draw(part: str, count: int, low: float, high: float) -> np.ndarray:
        values = np.empty((characteristics.local_optima + 1, count))
        for peak, row in enumerate(values):
            fill_uniform(new_state("gaussians", seed, peak, part), row, low, high)
        return values

    heights = draw("height", 1, characteristics.ratio, 0.0).ravel()  # from the top, so that none is 0
    heights[0] = 1.0
    variances = _LEAST_VARIANCE + draw("variances", dimension, 0.0, boundary / characteristics.smoothness)
    rotations = _rotations(draw("angles", math.comb(dimension, 2), -math.pi / 4, math.pi / 4), dimension)
    precisions = rotations.transpose(0, 2, 1) / variances[:, None, :] @ rotations
    return Gaussians(boundary, draw("mean", dimension, 0.0, boundary), precisions, heights)


def _rotations(angles: np.ndarray, dimension: int) -> np.ndarray:
    rotations = np.tile(np.eye(dimension), (len(angles), 1, 1))
    # In this order, a further dimension only adds planes to the end.
    for angle, second, first in zip(angles.T, *np.tril_indices(dimension, -1), strict=True):
        cosine, sine = np.cos(angle)[:, None], np.sin(angle)[:, None]
        one, other = rotations[:, :, first], rotations[:, :, second]
        rotations[:, :, first], rotations[:, :, second] = (
            cosine * one - sine * other,
            sine * one + cosine * other,
        )
    return rotations


@borrowing_kernel
def compute_errors(peaks: np.ndarray, points: np.ndarray, errors: np.ndarray) -> None:
    """Put the error at each row of `points` in `errors`."""
    # With the dimension as a constant, the short loops become straight code, at twice the speed.
    match points.shape[1]:
        case 1:
            _log_heights(peaks, points, 1, errors)
        case 2:
            _log_heights(peaks, points, 2, errors)
        case 3:
            _log_heights(peaks, points, 3, errors)
        case 4:
            _log_heights(peaks, points, 4, errors)
        case 5:
            _log_heights(peaks, points, 5, errors)
        case 6:
            _log_heights(peaks, points, 6, errors)
        case 7:
            _log_heights(peaks, points, 7, errors)
        case 8:
            _log_heights(peaks, points, 8, errors)
        case 9:
            _log_heights(peaks, points, 9, errors)
        case 10:
            _log_heights(peaks, points, 10, errors)
        case dimension:
            _log_heights(peaks, points, dimension, errors)
    whole = len(points) - len(points) % LANES
    for index in range(0, whole, LANES):
        store(errors, index, 1.0 - exp(load(errors, index)))
    for index in range(whole, len(points)):
        errors[index] = 1.0 - lane(exp(spread(errors[index])), 0)


@borrowing_kernel(forceinline=True)
def _log_heights(peaks: np.ndarray, points: np.ndarray, dimension: int, heights: np.ndarray) -> None:
    for index in range(len(points)):
        highest = spread(-np.inf)
        at = 0
        while at < len(peaks):
            log_height = load(peaks, at)
            at += LANES
            for row in range(0, dimension, 2):
                one, other = load(peaks, at), load(peaks, at + LANES)
                at += 2 * LANES
                for axis in range(min(row + 2, dimension)):
                    if axis <= row:
                        one = multiply_add(load(peaks, at), points[index, axis], one)
                    other = multiply_add(load(peaks, at + LANES), points[index, axis], other)
                    at += 2 * LANES
                log_height = log_height - multiply_add(one, one, other * other)
            highest = larger(highest, log_height)
        heights[index] = largest(highest)
