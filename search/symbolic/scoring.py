"""The error of a prediction, linear scaling and the hit rule, shared by every symbolic search."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.lanes import LANES, load_padded, spread, total

if TYPE_CHECKING:  # kernels are compiled anew when a module that they import changes
    from search.symbolic.problem import Problem

HIT_ERROR = 1e-9
# A prediction is constant when its centred sum of squares is at most this share of its raw one.
CONSTANT_SHARE = 1e-20


class Target(NamedTuple):
    values: np.ndarray
    centred: np.ndarray
    mean: float
    variance: float  # what the MSE is divided by, so never 0
    linear: bool
    allowed_miss: np.ndarray  # how far off a hit may be on each row


def is_constant(values: np.ndarray) -> bool:
    """Whether the values differ by rounding at most."""
    return bool(np.ptp(values) <= 4 * np.spacing(np.abs(values).max()))


def row_scales(values: np.ndarray) -> np.ndarray:
    """What a miss is judged against on each row: the value's own size, except at and around a zero."""
    sizes = np.abs(values)
    if not sizes.any():
        return np.ones(len(values))
    crosses_zero = values.min() < 0 < values.max()
    return np.maximum(sizes, np.quantile(sizes[sizes > 0], 0.05 if crosses_zero else 0, method="lower"))


def target_of(problem: "Problem", *, linear: bool) -> Target:
    values = np.array(problem.outputs, dtype=float)
    constant = is_constant(values)
    mean = float(values[0] if constant else values.mean())
    variance = (mean**2 or 1.0) if constant else float(values.var())
    return Target(values, values - mean, mean, variance, linear, problem.hit_share * row_scales(values))


def error_of(prediction: np.ndarray, target: Target) -> float:
    """The error of a prediction as it stands, for code that is not compiled."""
    with np.errstate(all="ignore"):
        error = float(np.mean((prediction - target.values) ** 2) / target.variance)
    return error if error < np.inf else np.inf


@kernel
def score(prediction: np.ndarray, target: Target) -> tuple[float, float, float]:
    """The error of intercept + slope * prediction, then those two: 0 and 1 without linear scaling."""
    if not target.linear:
        return _error_through_origin(prediction, target, 1.0), 0.0, 1.0
    error, intercept, slope, raw_squares = _fit_line(prediction, target, 1.0)
    if not 1e-280 < raw_squares < 1e280:
        # The squares left the range of floating point, though the values may not have.
        largest = 0.0
        for value in prediction:
            largest = max(largest, abs(value))
        if 1e-300 < largest < np.inf:
            factor = math.ldexp(1.0, -math.frexp(largest)[1])
            error, intercept, slope, _ = _fit_line(prediction, target, factor)
            slope *= factor
            error = error if abs(slope) < np.inf else np.inf
    if error < HIT_ERROR and intercept != 0 and target.allowed_miss[0] < np.inf:
        # Rounding on the large rows leaves an intercept, which would swamp the small rows of a true law.
        products = squares = 0.0
        for row in range(len(prediction)):
            scaled = prediction[row] * slope
            products += scaled * target.values[row]
            squares += scaled * scaled
        plain_slope = products / squares * slope
        plain_error = _error_through_origin(prediction, target, plain_slope)
        dispensable = plain_error <= 1e-26 or not is_hit(prediction, target, error, intercept, slope)
        if dispensable and is_hit(prediction, target, plain_error, 0.0, plain_slope):
            return plain_error, 0.0, plain_slope
    return error, intercept, slope


@borrowing_kernel
def _fit_line(prediction: np.ndarray, target: Target, factor: float) -> tuple[float, float, float, float]:
    """The least-squares error, intercept and slope of factor * prediction, and its sum of squares."""
    rows = len(prediction)
    sums = raw_squares = centred_squares = products = residual_squares = spread(0.0)
    for row in range(0, rows, LANES):
        value = load_padded(prediction, row, 0.0) * factor
        sums = sums + value
        raw_squares = raw_squares + value * value
    mean = total(sums) / rows
    padding = mean / factor  # exact, as the factor is a power of two
    for row in range(0, rows, LANES):
        centred = load_padded(prediction, row, padding) * factor - mean
        centred_squares = centred_squares + centred * centred
        products = products + centred * load_padded(target.centred, row, 0.0)
    is_flat = total(centred_squares) <= CONSTANT_SHARE * total(raw_squares)
    slope = 0.0 if is_flat else total(products) / total(centred_squares)
    for row in range(0, rows, LANES):
        centred = load_padded(prediction, row, padding) * factor - mean
        residual = load_padded(target.centred, row, 0.0) - slope * centred
        residual_squares = residual_squares + residual * residual
    error = total(residual_squares) / (rows * target.variance)
    return (error if error < np.inf else np.inf), target.mean - slope * mean, slope, total(raw_squares)


@borrowing_kernel
def _error_through_origin(prediction: np.ndarray, target: Target, slope: float) -> float:
    residual_squares = spread(0.0)
    for row in range(0, len(prediction), LANES):
        residual = load_padded(target.values, row, 0.0) - slope * load_padded(prediction, row, 0.0)
        residual_squares = residual_squares + residual * residual
    error = total(residual_squares) / (len(prediction) * target.variance)
    return error if error < np.inf else np.inf


@kernel
def is_hit(prediction: np.ndarray, target: Target, error: float, intercept: float, slope: float) -> bool:
    """Whether a prediction is a hit, given what `score` returned for it."""
    if not error < HIT_ERROR:
        return False
    for row in range(len(prediction)):
        if abs(intercept + slope * prediction[row] - target.values[row]) > target.allowed_miss[row]:
            return False
    return True
