"""The arguments that functions are applied to, and the table of factors that results."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.functions import (
    EXP,
    EXP_LESS_ONE,
    EXP_PLUS_ONE,
    FUNCTIONS,
    LOG,
    ONE_PLUS,
    factor_values,
)
from search.symbolic.extended.solution import (
    COEFFICIENT_WEIGHT,
    Argument,
    Factor,
    Term,
    argument_weight,
    scale_weight,
)
from search.symbolic.extended.values import Values

_SUMMANDS = 30
_SUMS = 80


class Factors(NamedTuple):
    values: np.ndarray
    weights: np.ndarray
    functions: np.ndarray
    arguments: np.ndarray
    scales: np.ndarray
    fitted: np.ndarray

    def factor(self, place: int) -> Factor:
        function, scale, fitted = self.functions[place], self.scales[place], self.fitted[place]
        return Factor(int(function), self.arguments[place], float(scale), bool(fitted))


class _Family(NamedTuple):
    """One function at one scale, on each of some arguments."""

    function: int
    scale: float
    fitted: bool
    places: np.ndarray


def simple_factors(values: Values, groups: Sequence[Term], scaled: Sequence[Term], count: int) -> Factors:
    """Functions of dimensionless monomials and of sums of two. Those in `scaled` also get fitted scales.

    With free units `scaled` may have units, which the fitted scale cancels.
    """
    sums = [Argument(first, 1, second) for first, second in itertools.combinations(groups[:_SUMMANDS], 2)]
    sums = sorted(sums, key=argument_weight)[:_SUMS]
    exact = [*map(Argument, groups), *(each._replace(sign=sign) for each in sums for sign in (-1, 1))]
    arguments = list(dict.fromkeys([*exact, *map(Argument, scaled)]))
    fitted_places = np.array([arguments.index(Argument(term)) for term in scaled], int)
    families = []
    for number, function in enumerate(FUNCTIONS):
        # The unit under a logarithm only shifts it, so that needs no fitted scale.
        places = np.arange(len(arguments if number == LOG else exact))
        families += [_Family(number, scale, False, places) for scale in function.scales]
        families += [_Family(number, scale, True, fitted_places) for scale in function.trial_scales]
    return _table(values, arguments, families, count)


def nested_factors(values: Values, terms: Sequence[Term], count: int) -> Factors:
    """1 ± t, exp(±t) and exp(±t) ± 1 of terms with a factor of their own, as in 1 + e·cos(θ) and 1 + xⁿ."""
    families = [
        _Family(function, scale, False, np.arange(len(terms)))
        for function in (ONE_PLUS, EXP, EXP_LESS_ONE, EXP_PLUS_ONE)
        for scale in (1, -1)
    ]
    return _table(values, [*map(Argument, terms)], families, count)


def _table(values: Values, arguments: Sequence[Argument], families: Sequence[_Family], count: int) -> Factors:
    inner = np.array([*map(values.of_argument, arguments)]).reshape(len(arguments), values.inputs.shape[1])
    sizes = [len(family.places) for family in families]
    places = np.concatenate([family.places for family in families])
    functions, scales, fitted = (
        np.repeat([family[field] for family in families], sizes) for field in range(3)
    )
    own_weights = [
        FUNCTIONS[function].weight + scale_weight(function, scale, is_fitted) + COEFFICIENT_WEIGHT * is_fitted
        for function, scale, is_fitted, _ in families
    ]
    weights = np.repeat(own_weights, sizes) + np.array([*map(argument_weight, arguments)], int)[places]
    scales = np.where(fitted, scales / np.median(np.abs(inner), axis=1)[places], scales)
    lightest = np.argsort(weights, kind="stable")[:count]
    places, functions, scales, fitted = (each[lightest] for each in (places, functions, scales, fitted))
    results = factor_values(functions, scales, inner[places])
    # Where 1 - u is negative throughout, 1 - 1/u is the same factor, and has roots.
    usable = np.isfinite(results).all(axis=1) & ((functions != ONE_PLUS) | (results.max(axis=1) > 0))
    # A factor that is all but constant, or all but its argument, only hides a lighter term.
    for ratio in (results, results / inner[places]):
        usable &= ~(np.ptp(ratio, axis=1) <= 1e-9 * np.abs(ratio[:, 0]))
    chosen = np.fromiter(arguments, object, len(arguments))[places]
    return Factors(
        *(column[usable] for column in (results, weights[lightest], functions, chosen, scales, fitted))
    )
