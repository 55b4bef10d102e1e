"""A solution as arrays over rows: its predictions, and the coefficients that fit it best."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.symbolic.extended.functions import PLAIN, apply_link, factor_values, raised, undo_link
from search.symbolic.extended.linear import dot, least_squares

_MOST_ITERATIONS = 12
_MOST_HALVINGS = 4
_SMALLEST_GAIN = 1e-3
_NUDGE = 1e-7


class Model(NamedTuple):
    """Its parameters are a coefficient for each term, a scale for each factor, and the intercept."""

    link: int
    above: int  # how many terms are in the numerator
    monomials: np.ndarray  # one row for each term, and a last one for the outer term with its sign
    powers: np.ndarray  # of each factor in each of those
    functions: np.ndarray
    arguments: np.ndarray
    free: np.ndarray  # the places of the parameters that are fitted


@kernel
def term_values(model: Model, parameters: np.ndarray) -> np.ndarray:
    if not len(model.functions):
        return model.monomials
    terms = model.monomials.copy()
    factors = factor_values(model.functions, parameters[len(terms) - 1 : -1], model.arguments)
    for term in range(len(terms)):
        for factor in range(len(factors)):
            if model.powers[term, factor]:
                for row in range(terms.shape[1]):
                    terms[term, row] *= raised(factors[factor, row], model.powers[term, factor])
    return terms


@kernel
def predict(
    model: Model, terms: np.ndarray, parameters: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The prediction, the ratio under the link, and its denominator."""
    rows = terms.shape[1]
    prediction, ratio, denominator = np.empty(rows), np.zeros(rows), np.ones(rows)
    for term in range(len(terms) - 1):
        total = ratio if term < model.above else denominator
        for row in range(rows):
            total[row] += parameters[term] * terms[term, row]
    for row in range(rows):
        ratio[row] /= denominator[row]
        prediction[row] = parameters[-1] + terms[-1, row] * apply_link(model.link, ratio[row])[0]
    return prediction, ratio, denominator


@kernel
def linearise(
    model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray, from_outputs: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How the weighted prediction changes with each free parameter, and with a new term above or below.

    With `from_outputs`, the ratio is the one that would give the outputs. A solution of the right
    structure is then an exact linear relation, however wrong its coefficients are.
    """
    terms = term_values(model, parameters)
    prediction, ratio, denominator = predict(model, terms, parameters)
    rows = len(outputs)
    above, below = np.zeros(rows), np.zeros(rows)
    for row in range(rows):
        if from_outputs:
            ratio[row] = undo_link(model.link, (outputs[row] - parameters[-1]) / terms[-1, row])
        slope = row_weights[row] * terms[-1, row] * apply_link(model.link, ratio[row])[1] / denominator[row]
        if np.isfinite(slope * ratio[row]):
            above[row], below[row] = slope, -slope * ratio[row]
    slopes = np.empty((len(model.free), rows))
    for place in range(len(model.free)):
        parameter = model.free[place]
        if parameter < len(terms) - 1:
            side = above if parameter < model.above else below
            for row in range(rows):
                slopes[place, row] = side[row] * terms[parameter, row]
        elif parameter == len(parameters) - 1:
            for row in range(rows):
                slopes[place, row] = row_weights[row]
        else:
            nudged, nudge = parameters.copy(), _NUDGE * parameters[parameter]
            nudged[parameter] += nudge
            moved = predict(model, term_values(model, nudged), nudged)[0]
            for row in range(rows):
                slopes[place, row] = row_weights[row] * (moved[row] - prediction[row]) / nudge
    return slopes, above, below


@kernel
def _misses(model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray) -> np.ndarray:
    misses = predict(model, term_values(model, parameters), parameters)[0]
    for row in range(len(outputs)):
        misses[row] = row_weights[row] * (outputs[row] - misses[row])
    return misses


@kernel
def fit_parameters(
    model: Model, parameters: np.ndarray, outputs: np.ndarray, row_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit from zero coefficients: the linear relation first, then Gauss-Newton steps on the true misses.

    Returns the parameters and, for each free one, about how much the sum of squares would grow without it.
    """
    parameters = parameters.copy()
    # With zero coefficients the scales have no effect, so this step leaves them alone.
    slopes, _, residual = linearise(model, parameters, outputs, row_weights, np.bool_(True))
    change, lengths = least_squares(slopes, residual)
    linear = model.link == PLAIN
    for place in range(len(change)):
        parameters[model.free[place]] -= change[place]
        linear &= model.free[place] < model.above or model.free[place] == len(parameters) - 1
    if not linear:
        residual = _misses(model, parameters, outputs, row_weights)
        squares = dot(residual, residual)
        for _ in range(_MOST_ITERATIONS):
            if not squares < np.inf:
                break
            slopes = linearise(model, parameters, outputs, row_weights, np.bool_(False))[0]
            change, lengths = least_squares(slopes, residual)
            before = squares
            for halvings in range(_MOST_HALVINGS):
                trial = parameters.copy()
                for place in range(len(change)):
                    trial[model.free[place]] += change[place] / (1 << halvings)
                residual = _misses(model, trial, outputs, row_weights)
                if dot(residual, residual) < squares:
                    parameters, squares = trial, dot(residual, residual)
                    break
            if not squares < (1 - _SMALLEST_GAIN) * before:
                break
    for place in range(len(lengths)):
        lengths[place] = (lengths[place] * parameters[model.free[place]]) ** 2
    return parameters, lengths
