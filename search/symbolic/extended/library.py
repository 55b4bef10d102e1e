"""The terms that moves draw on, lightest first, with their values on the rows of the search."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.functions import (
    COS,
    EXP,
    FUNCTIONS,
    LOG,
    ONE_PLUS,
    SIN,
    factor_values,
    monomial_values,
)
from search.symbolic.extended.lattice import Lattice
from search.symbolic.extended.linear import normalise_rows
from search.symbolic.extended.solution import (
    COEFFICIENT_WEIGHT,
    Exponents,
    Factor,
    Term,
    argument_weight,
    power_weight,
    scale_weight,
)

_MONOMIALS = 1200
_TERMS = 5000
_FACTORS = 10_000
_SINGLE_ARGUMENTS = 300
_SUMMANDS = 30
_SUMS = 80
_FITTED_ARGUMENTS = 12
_NO_FACTOR = -1


class Terms(NamedTuple):
    """Each is a monomial, perhaps times a power of one of the library's factors."""

    values: np.ndarray  # each row has length 1
    weights: np.ndarray
    exponents: np.ndarray
    factors: np.ndarray
    powers: np.ndarray

    def take(self, places: np.ndarray | slice) -> "Terms":
        return Terms(*(column[places] for column in self))


class Factors(NamedTuple):
    values: np.ndarray
    weights: np.ndarray
    functions: np.ndarray
    arguments: np.ndarray  # places in `Library.arguments`
    scales: np.ndarray
    fitted: np.ndarray


class Argument(NamedTuple):
    first: Exponents
    sign: int
    second: Exponents
    values: np.ndarray
    exact: bool  # it is dimensionless as it stands, so it takes the exact scales
    fitted: bool  # it takes fitted scales


class Library:
    """Every table is built when it is first needed, since an easy problem needs few."""

    def __init__(self, inputs: np.ndarray, lattice: Lattice, strict_lattice: Lattice) -> None:
        """The lattices differ when coefficients carry units: only the strict one heeds them."""
        self._inputs = inputs
        self._lattice = lattice
        self._strict_lattice = strict_lattice
        self._probe = np.random.default_rng(0).normal(size=inputs.shape[1])
        self.monomials = functools.cache(functools.partial(self._monomials, lattice))
        self.terms = functools.cache(self._terms)

    def term(self, table: Terms, place: int) -> Term:
        exponents = tuple(table.exponents[place].tolist())
        if table.factors[place] == _NO_FACTOR:
            return Term(exponents)
        return Term(exponents, ((self.factor(table.factors[place]), float(table.powers[place])),))

    def factor(self, place: int) -> Factor:
        _, _, function, argument, scale, fitted = (column[place] for column in self.factors)
        return Factor(int(function), *self.arguments[argument][:3], float(scale), bool(fitted))

    def _monomials(self, lattice: Lattice, power: float) -> Terms:
        """The monomials with a power of the target's units; for the power 0, the constant comes first."""
        exponents, weights = lattice.monomials(power, _MONOMIALS)
        values = monomial_values(exponents, self._inputs)
        return self._distinct(
            Terms(values, weights, exponents, np.full(len(weights), _NO_FACTOR), np.zeros(len(weights)))
        )

    def _terms(self, power: float) -> Terms:
        """Those monomials, alone and times each power of a factor."""
        return self._products(self.monomials(power), self._powered_factors, _TERMS)

    @functools.cached_property
    def divisors(self) -> Terms:
        """The terms of denominators. No sum of them is 1, which would fit any target as 0/0."""
        powered = self._powered_factors
        plain = np.isin(self.factors.functions[powered.factors], (SIN, COS, EXP, LOG)) & (powered.powers == 1)
        return self._products(self.monomials(0), powered.take(plain), _TERMS // 4).take(slice(1, None))

    @functools.cached_property
    def multipliers(self) -> Terms:
        """What a term may be multiplied by: dimensionless monomials and powers of factors."""
        return _lightest_first([self.monomials(0).take(slice(1, 400)), self._powered_factors])

    @functools.cached_property
    def arguments(self) -> list[Argument]:
        free_units = self._lattice is not self._strict_lattice
        groups = self._monomials(self._strict_lattice, 0) if free_units else self.monomials(0)
        exact = [tuple(row) for row in groups.exponents[1 : _SINGLE_ARGUMENTS + 1].tolist()]
        fitted = [tuple(row) for row in self.monomials(0).exponents[1 : _FITTED_ARGUMENTS + 1].tolist()]
        singles = list(dict.fromkeys(exact + fitted))
        exponents = np.array(singles).reshape(len(singles), len(self._inputs))
        values = dict(zip(singles, monomial_values(exponents, self._inputs), strict=True))
        pairs = sorted(itertools.combinations(exact[:_SUMMANDS], 2), key=lambda pair: argument_weight(*pair))
        return [
            Argument(single, 0, (), values[single], place < len(exact), single in fitted)
            for place, single in enumerate(singles)
        ] + [
            Argument(first, sign, second, values[first] + sign * values[second], True, False)
            for first, second in pairs[:_SUMS]
            for sign in (-1, 1)
        ]

    @functools.cached_property
    def factors(self) -> Factors:
        arguments = self.arguments
        values = np.array([each.values for each in arguments]).reshape(len(arguments), len(self._probe))
        weights = np.array([argument_weight(each.first, each.second) for each in arguments], int)
        exact, fitted = ([getattr(each, name) for each in arguments] for name in ("exact", "fitted"))
        typical = np.median(np.abs(values), axis=1)
        choices = []
        for number, function in enumerate(FUNCTIONS):
            for is_fitted, scales, takes in ((0, function.scales, exact), (1, function.trial_scales, fitted)):
                places = np.flatnonzero(takes)
                for scale in scales:
                    choice = np.empty((5, len(places)))
                    extra = COEFFICIENT_WEIGHT if is_fitted else scale_weight(scale)
                    choice[0] = weights[places] + function.weight + extra
                    choice[1], choice[2], choice[4] = number, places, is_fitted
                    choice[3] = scale / typical[places] if is_fitted else scale
                    choices.append(choice)
        table = np.hstack(choices)
        table = table[:, np.argsort(table[0], kind="stable")[:_FACTORS]]
        weights, functions, places = table[:3].astype(np.int64)
        results = factor_values(functions, table[3].copy(), values[places])
        factors = Factors(results, weights, functions, places, table[3], table[4] == 1)
        # Where 1 - u is negative throughout, 1 - 1/u is the same factor, and has roots.
        usable = np.isfinite(results).all(axis=1) & ((functions != ONE_PLUS) | (results.max(axis=1) > 0))
        # A factor that is all but constant, or all but a monomial, only hides a lighter term.
        for ratio in (results, results / values[places]):
            usable &= np.ptp(ratio, axis=1) > 1e-9 * np.abs(ratio[:, 0])
        return Factors(*(column[usable] for column in factors))

    @functools.cached_property
    def _powered_factors(self) -> Terms:
        factors = self.factors
        choices = [
            (np.flatnonzero(factors.functions == number), power)
            for number, function in enumerate(FUNCTIONS)
            for power in function.powers
        ]
        places = np.concatenate([chosen for chosen, _ in choices])
        powers = np.concatenate([np.full(len(chosen), float(power)) for chosen, power in choices])
        weights = np.concatenate([factors.weights[chosen] + power_weight(power) for chosen, power in choices])
        lightest = np.argsort(weights, kind="stable")[:_TERMS]
        places, powers = places[lightest], powers[lightest]
        values = factors.values[places]
        for power in set(powers.tolist()) - {1}:
            values[powers == power] = raised_rows(values[powers == power], power)
        exponents = np.zeros((len(places), len(self._inputs)))
        return self._distinct(Terms(values, weights[lightest], exponents, places, powers))

    def _products(self, monomials: Terms, powered: Terms, count: int) -> Terms:
        """The lightest of the monomials and of their products with the factors."""
        # The i-th monomial with the j-th factor is no lighter than i * j other products.
        partners = np.minimum(count // np.arange(1, len(monomials.weights) + 1), len(powered.weights))
        left = np.repeat(np.arange(len(partners)), partners)
        right = np.arange(len(left)) - np.repeat(np.cumsum(partners) - partners, partners)
        weights = monomials.weights[left] + powered.weights[right]
        plain = monomials.take(slice(count // 4))
        lightest = np.argsort(weights, kind="stable")[: count - len(plain.weights)]
        left, right = left[lightest], right[lightest]
        products = Terms(
            monomials.values[left] * powered.values[right],
            weights[lightest],
            monomials.exponents[left],
            powered.factors[right],
            powered.powers[right],
        )
        return self._distinct(_lightest_first([plain, products]))

    def _distinct(self, terms: Terms) -> Terms:
        """Without the terms that are not finite, are zero, or are multiples of earlier ones."""
        usable = np.flatnonzero(normalise_rows(terms.values))
        # Roots keep terms apart that differ on their small rows only.
        marks = np.copysign(np.sqrt(np.sqrt(np.abs(terms.values))), terms.values) * self._probe
        first = np.unique(np.abs(marks.sum(axis=1)[usable]).round(11), return_index=True)[1]
        return terms.take(usable[np.sort(first)])


def raised_rows(values: np.ndarray, power: float) -> np.ndarray:
    return monomial_values(np.array([[power]]), values.reshape(1, -1)).reshape(values.shape)


def _lightest_first(tables: Sequence[Terms]) -> Terms:
    joined = Terms(*map(np.concatenate, zip(*tables, strict=True)))
    return joined.take(np.argsort(joined.weights, kind="stable"))
