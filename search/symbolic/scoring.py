"""The error of a prediction, linear scaling and the hit rule, shared by every symbolic search."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from search.compiled import kernel

if TYPE_CHECKING:  # kernels are compiled anew when a module that they import changes
    from search.symbolic.problem import Problem

HIT_ERROR = 1e-9
# A prediction is constant when its centred sum of squares is at most this share of its raw one.
CONSTANT_SHARE = 1e-20
# Sums may be reordered, which lets them vectorise; infinities and NaN keep their meaning.
REORDERED_SUMS = {"reassoc", "nsz"}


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


@kernel(fastmath=REORDERED_SUMS)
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
            error, intercept, slope, _ = _fit_line(prediction, target, 1 / largest)
            slope /= largest
            error = error if abs(slope) < np.inf else np.inf
    if error < HIT_ERROR and intercept != 0 and target.allowed_miss[0] < np.inf:
        # Rounding on the large rows leaves an intercept, which would swamp the small rows of a true law.
        products = squares = 0.0
        for row in range(len(prediction)):
            scaled = _scaled(prediction[row], slope)
            products += scaled * target.values[row]
            squares += scaled * scaled
        plain_slope = _scaled(products / squares, slope)
        plain_error = _error_through_origin(prediction, target, plain_slope)
        dispensable = plain_error <= 1e-26 or not is_hit(prediction, target, error, intercept, slope)
        if dispensable and is_hit(prediction, target, plain_error, 0.0, plain_slope):
            return plain_error, 0.0, plain_slope
    return error, intercept, slope


@kernel(fastmath=REORDERED_SUMS)
def _fit_line(prediction: np.ndarray, target: Target, factor: float) -> tuple[float, float, float, float]:
    """The least-squares error, intercept and slope of factor * prediction, and its sum of squares."""
    rows = len(prediction)
    mean = 0.0
    for row in range(rows):
        mean += _scaled(prediction[row], factor)
    mean /= rows
    centred_squares = raw_squares = products = residual_squares = 0.0
    for row in range(rows):
        value = _scaled(prediction[row], factor)
        centred = _difference(value, mean)
        centred_squares += centred * centred
        raw_squares += value * value
        products += centred * target.centred[row]
    slope = 0.0 if centred_squares <= CONSTANT_SHARE * raw_squares else products / centred_squares
    for row in range(rows):
        centred = _difference(_scaled(prediction[row], factor), mean)
        residual_squares += _difference(target.centred[row], slope * centred) ** 2
    error = residual_squares / (rows * target.variance)
    return (error if error < np.inf else np.inf), target.mean - slope * mean, slope, raw_squares


@kernel(fastmath=REORDERED_SUMS)
def _error_through_origin(prediction: np.ndarray, target: Target, slope: float) -> float:
    residual_squares = 0.0
    for row in range(len(prediction)):
        residual_squares += _difference(target.values[row], slope * prediction[row]) ** 2
    error = residual_squares / (len(prediction) * target.variance)
    return error if error < np.inf else np.inf


@kernel(fastmath=False)
def _difference(left: float, right: float) -> float:
    """Compiled apart so that reordering never spreads a product over it, which would cancel digits."""
    return left - right


@kernel(fastmath=False)
def _scaled(value: float, factor: float) -> float:
    """Compiled apart so that reordering never moves the factor out of a sum, which could overflow."""
    return value * factor


@kernel
def is_hit(prediction: np.ndarray, target: Target, error: float, intercept: float, slope: float) -> bool:
    """Whether a prediction is a hit, given what `score` returned for it."""
    if not error < HIT_ERROR:
        return False
    for row in range(len(prediction)):
        if abs(intercept + slope * prediction[row] - target.values[row]) > target.allowed_miss[row]:
            return False
    return True
