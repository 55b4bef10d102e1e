"""The monomials that have given units, lightest first, with whole and half exponents."""

import functools
from collections.abc import Sequence

import numpy as np

from search.symbolic.extended.solution import exact, exponent_weight
from search.symbolic.monomials import unit_system
from search.symbolic.units import Signature

_LARGEST_EXPONENT = 12
_MOST_TRIALS = 12_000


class Lattice:
    """The units fix some exponents once the others, the free ones, are chosen.

    The solutions are `power * origin + free @ groups`, for the target's units raised to `power`.
    """

    def __init__(self, variables: Sequence[Signature], target: Signature, constant: np.ndarray) -> None:
        # The system fixes its last variables first, and the rows cannot tell the exponents of constants.
        order = np.argsort(constant, kind="stable")
        matrix, units = unit_system([variables[index] for index in order], target)
        fixed = order[[np.flatnonzero(row)[-1] for row in matrix]]
        matrix = matrix[:, np.argsort(order)].astype(float)
        free = [index for index in order if index not in fixed]
        self.groups = np.eye(len(variables))[free]
        self.origin = np.zeros(len(variables))
        if len(fixed):
            self.groups[:, fixed] = -np.linalg.solve(matrix[:, fixed], matrix[:, free]).T
            if units is not None:
                self.origin[fixed] = np.linalg.solve(matrix[:, fixed], units.astype(float))

    def monomials(self, power: float, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The exponents and weights of the lightest monomials with a power of the target's units."""
        exponents = power * self.origin + _lightest_vectors(len(self.groups)) @ self.groups
        doubled = np.round(2 * exponents)
        halves = np.abs(2 * exponents - doubled) < 1e-9
        exponents = np.where(halves, doubled / 2, exponents) + 0.0
        # Other fractions are for units that leave no choice.
        awkward = (~halves).sum(axis=1)
        exponents = exponents[awkward == awkward.min()]
        weights = monomial_weights(exponents)
        lightest = np.argsort(weights, kind="stable")[:count]
        return (exact_exponents(exponents[lightest]) if awkward.min() else exponents[lightest]), weights[
            lightest
        ]


def exact_exponents(exponents: np.ndarray) -> np.ndarray:
    return np.vectorize(exact, otypes=[float])(exponents)


def monomial_weights(exponents: np.ndarray) -> np.ndarray:
    distinct, places = np.unique(exponents, return_inverse=True)
    return np.array([exponent_weight(each) for each in distinct.tolist()], int)[places].sum(axis=1)


@functools.cache
def _lightest_vectors(length: int) -> np.ndarray:
    """All vectors up to the greatest weight at which there are not too many."""
    choices = np.array(sorted(np.arange(-2 * _LARGEST_EXPONENT, 2 * _LARGEST_EXPONENT + 1) / 2, key=abs))
    costs = monomial_weights(choices[:, None])
    counts = np.ones(1)
    for _ in range(length):
        counts = np.convolve(counts, np.bincount(costs))[: 4 * _LARGEST_EXPONENT]
    limit = max(2, int(np.searchsorted(np.cumsum(counts), _MOST_TRIALS, side="right")) - 1)
    vectors, weights = np.zeros((1, 0)), np.zeros(1, int)
    for _ in range(length):
        choice, kept = np.nonzero(costs[:, None] + weights <= limit)
        vectors, weights = np.column_stack([vectors[kept], choices[choice]]), weights[kept] + costs[choice]
    return vectors
