"""The error of a prediction, linear scaling and the hit rule, shared by every symbolic search."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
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


def target_of(problem: Problem, *, linear: bool) -> Target:
    values = np.array(problem.outputs, dtype=float)
    constant = values.min() == values.max()
    mean = float(values[0] if constant else values.mean())
    variance = (mean**2 or 1.0) if constant else float(values.var())
    return Target(values, values - mean, mean, variance, linear, np.full(len(values), np.inf))


@kernel(fastmath=REORDERED_SUMS)
def score(prediction: np.ndarray, target: Target) -> tuple[float, float, float]:
    """The error of intercept + slope * prediction, then those two: 0 and 1 without linear scaling."""
    rows = len(prediction)
    intercept, slope, residual_squares = 0.0, 1.0, 0.0
    if target.linear:
        mean = 0.0
        for row in range(rows):
            mean += prediction[row]
        mean /= rows
        centred_squares = raw_squares = products = 0.0
        for row in range(rows):
            centred = _difference(prediction[row], mean)
            centred_squares += centred * centred
            raw_squares += prediction[row] * prediction[row]
            products += centred * target.centred[row]
        slope = 0.0 if centred_squares <= CONSTANT_SHARE * raw_squares else products / centred_squares
        intercept = target.mean - slope * mean
        for row in range(rows):
            residual_squares += (
                _difference(target.centred[row], slope * _difference(prediction[row], mean)) ** 2
            )
    else:
        for row in range(rows):
            residual_squares += _difference(target.values[row], prediction[row]) ** 2
    error = residual_squares / (rows * target.variance)
    return (error if error < np.inf else np.inf), intercept, slope


@kernel(fastmath=False)
def _difference(left: float, right: float) -> float:
    """Compiled apart so that reordering never spreads a product over it, which would cancel digits."""
    return left - right


@kernel
def is_hit(prediction: np.ndarray, target: Target, error: float, intercept: float, slope: float) -> bool:
    """Whether a prediction is a hit, given what `score` returned for it."""
    if not error < HIT_ERROR:
        return False
    for row in range(len(prediction)):
        if abs(intercept + slope * prediction[row] - target.values[row]) > target.allowed_miss[row]:
            return False
    return True
