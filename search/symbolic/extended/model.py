"""A solution as arrays over rows: its predictions, and the coefficients that fit it best."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.symbolic.extended.functions import PLAIN, apply_link, factor_values, multiply_by_power, undo_link
from search.symbolic.extended.linear import dot, least_squares

_MOST_ITERATIONS = 12
_MOST_HALVINGS = 4
_SMALLEST_GAIN = 1e-3
_NUDGE = 1e-7


class Model(NamedTuple):
    """Its parameters are a coefficient for each term, then the scale of each fitted factor.

    An intercept is the last of the terms beside the link.
    """

    link: int
    above: int  # how many terms are in the numerator
    inside: int  # how many are in the numerator and the denominator
    fixed: np.ndarray  # each term without its fitted factors, and last the outer term with its sign
    powers: np.ndarray  # of each fitted factor in each of those
    functions: np.ndarray
    arguments: np.ndarray


@kernel
def term_values(model: Model, parameters: np.ndarray) -> np.ndarray:
    if not len(model.functions):
        return model.fixed
    terms = model.fixed.copy()
    factors = factor_values(model.functions, parameters[len(terms) - 1 :], model.arguments)
    for term in range(len(terms)):
        for factor in range(len(factors)):
            multiply_by_power(terms[term], factors[factor], model.powers[term, factor])
    return terms


@kernel
def _sums(model: Model, terms: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """The ratio under the link, its denominator, and the sum beside the link."""
    sums = np.zeros((3, terms.shape[1]))
    for term in range(len(terms) - 1):
        total, values = sums[int(term >= model.above) + int(term >= model.inside)], terms[term]
        coefficient = parameters[term]
        for row in range(len(values)):
            total[row] += coefficient * values[row]
    for row in range(terms.shape[1]):
        sums[1, row] += 1
        sums[0, row] /= sums[1, row]
    return sums


@kernel
def predict(model: Model, parameters: np.ndarray) -> np.ndarray:
    """The ratio under the link, its denominator, and the prediction."""
    terms = term_values(model, parameters)
    sums = _sums(model, terms, parameters)
    for row in range(terms.shape[1]):
        sums[2, row] += terms[-1, row] * apply_link(model.link, sums[0, row])[0]
    return sums


@kernel
def linearise(
    model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray, from_outputs: np.bool_
) -> tuple[np.ndarray, np.ndarray]:
    """How the weighted prediction changes with each parameter, and with a new term on each side.

    With `from_outputs`, the ratio is the one that would give the outputs. A solution of the right
    structure is then an exact linear relation, however wrong its coefficients are.
    """
    terms = term_values(model, parameters)
    sums = _sums(model, terms, parameters)
    rows, count = len(outputs), len(terms) - 1
    carriers = np.zeros((3, rows))
    for row in range(rows):
        ratio = sums[0, row]
        if from_outputs:
            ratio = undo_link(model.link, (outputs[row] - sums[2, row]) / terms[-1, row])
        slope = row_weights[row] * terms[-1, row] * apply_link(model.link, ratio)[1] / sums[1, row]
        if np.isfinite(slope * ratio):
            carriers[0, row], carriers[1, row], carriers[2, row] = slope, -slope * ratio, row_weights[row]
    slopes = np.empty((len(parameters), rows))
    for term in range(count):
        carrier = carriers[int(term >= model.above) + int(term >= model.inside)]
        for row in range(rows):
            slopes[term, row] = carrier[row] * terms[term, row]
    if len(parameters) > count:
        prediction = predict(model, parameters)[2]
        for scale in range(count, len(parameters)):
            nudged, nudge = parameters.copy(), _NUDGE * parameters[scale]
            nudged[scale] += nudge
            moved = predict(model, nudged)[2]
            for row in range(rows):
                slopes[scale, row] = row_weights[row] * (moved[row] - prediction[row]) / nudge
    return slopes, carriers


@kernel
def _misses(model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray) -> np.ndarray:
    misses = predict(model, parameters)[2]
    for row in range(len(outputs)):
        misses[row] = row_weights[row] * (outputs[row] - misses[row])
    return misses


@kernel
def fit_parameters(
    model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """From zeros under the link: the linear relation first, then Gauss-Newton steps on the true misses.

    Returns the parameters and, for each, about how much the sum of squares would grow without it.
    """
    parameters = parameters.copy()
    slopes, carriers = linearise(model, parameters, outputs, row_weights, np.True_)
    change, lengths = least_squares(slopes[: len(model.fixed) - 1], carriers[1])
    for place in range(len(change)):
        parameters[place] -= change[place]
    worth = np.zeros(len(parameters))
    if model.link != PLAIN or model.inside > model.above or len(model.functions):
        residual = _misses(model, parameters, outputs, row_weights)
        squares = dot(residual, residual)
        for _ in range(_MOST_ITERATIONS):
            if not squares < np.inf:
                break
            slopes = linearise(model, parameters, outputs, row_weights, np.False_)[0]
            change, lengths = least_squares(slopes, residual)
            before = squares
            for halvings in range(_MOST_HALVINGS):
                trial = parameters.copy()
                for place in range(len(change)):
                    trial[place] += change[place] / (1 << halvings)
                residual = _misses(model, trial, outputs, row_weights)
                if dot(residual, residual) < squares:
                    parameters, squares = trial, dot(residual, residual)
                    break
            if not squares < (1 - _SMALLEST_GAIN) * before:
                break
    for place in range(len(lengths)):
        worth[place] = (lengths[place] * parameters[place]) ** 2
    return parameters, worth
