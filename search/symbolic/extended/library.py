"""The terms that moves draw on, lightest first, with their values on the rows of the search."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.factors import Factors, nested_factors, simple_factors
from search.symbolic.extended.functions import (
    COS,
    EXP,
    FUNCTIONS,
    LOG,
    LOG_ONE_PLUS,
    SIN,
    monomial_values,
)
from search.symbolic.extended.lattice import Lattice
from search.symbolic.extended.linear import normalise_rows
from search.symbolic.extended.solution import Term, power_weight
from search.symbolic.extended.values import Values

_MONOMIALS = 1200
_TERMS = 5000
_MULTIPLYING_GROUPS = 400
_SIMPLE_FACTORS = 10_000
_NESTED_FACTORS = 4000
_GROUP_ARGUMENTS = 300
_FITTED_ARGUMENTS = 12
# The functions and powers inside a nested factor, whether they may stand without a monomial, and how many.
# Without one, a function of an exponential or a logarithm is mostly a simple factor again.
_NESTED_ARGUMENTS = (
    ((SIN, COS), (1, 2), True, 200),
    ((LOG, LOG_ONE_PLUS), (1,), False, 240),
    ((EXP,), (1,), False, 60),
)
_SMALLEST_TABLE = 8
_LEAST_VARIATION = 0.3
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

    def first(self, count: int) -> "Terms":
        return self.take(slice(count))

    def term(self, place: int, factors: Factors | None = None) -> Term:
        monomial = Term(tuple(self.exponents[place].tolist()))
        if factors is None or self.factors[place] == _NO_FACTOR:
            return monomial
        return Term(monomial.exponents, ((factors.factor(self.factors[place]), float(self.powers[place])),))


class Library:
    """Every table is built when it is first needed, since an easy problem needs few."""

    def __init__(self, values: Values, lattice: Lattice, strict_lattice: Lattice, share: float) -> None:
        """The lattices differ when coefficients carry units: only the strict one heeds them.

        Tables have this share of their full sizes.
        """
        self._values, self._lattice, self._strict_lattice, self._share = (
            values,
            lattice,
            strict_lattice,
            share,
        )
        self._probe = np.random.default_rng(0).normal(size=values.inputs.shape[1])
        self.monomials = functools.cache(functools.partial(self._monomials, lattice))
        self.terms = functools.cache(self._terms)

    def size(self, full: int) -> int:
        return max(min(full, _SMALLEST_TABLE), int(full * self._share))

    def term(self, table: Terms, place: int) -> Term:
        return table.term(place, None if table.factors[place] == _NO_FACTOR else self.factors)

    def _monomials(self, lattice: Lattice, power: float) -> Terms:
        """The monomials with a power of the target's units; for the power 0, the constant comes first."""
        exponents, weights = lattice.monomials(power, _MONOMIALS)
        values = monomial_values(exponents, self._values.inputs)
        terms = Terms(values, weights, exponents, np.full(len(weights), _NO_FACTOR), np.zeros(len(weights)))
        return self._distinct(terms).first(self.size(_MONOMIALS))

    def _terms(self, power: float) -> Terms:
        """Those monomials, alone and times each power of a factor."""
        return self._with_products(self.monomials(power), self._powered_factors, _TERMS)

    @functools.cached_property
    def divisors(self) -> Terms:
        """The terms of denominators. Their sums must not come near 1, which would fit any target as 0/0."""
        powered = self._powered_factors
        plain = np.isin(self.factors.functions[powered.factors], (SIN, COS, EXP, LOG)) & (powered.powers == 1)
        plain &= np.ptp(powered.values, axis=1) > _LEAST_VARIATION * np.abs(powered.values).max(axis=1)
        return self._with_products(self.monomials(0), powered.take(plain), _TERMS // 4).take(slice(1, None))

    @functools.cached_property
    def multipliers(self) -> Terms:
        """What a term may be multiplied by: dimensionless monomials and powers of factors."""
        groups = self.monomials(0).take(slice(1, self.size(_MULTIPLYING_GROUPS)))
        return _lightest_first([groups, self._powered_factors])

    @functools.cached_property
    def factors(self) -> Factors:
        """The simple factors, then the nested ones."""
        simple, powered = self._simple_factors, self._powered_simple_factors
        functions, exact = simple.functions[powered.factors], ~simple.fitted[powered.factors]
        terms = []
        for kinds, powers, bare, count in _NESTED_ARGUMENTS:
            inner = powered.take(exact & np.isin(functions, kinds) & np.isin(powered.powers, powers))
            table = _products(self._groups.take(slice(0 if bare else 1, None)), inner, self.size(count))
            terms += [table.term(place, simple) for place in range(len(table.weights))]
        nested = nested_factors(self._values, terms, self.size(_NESTED_FACTORS))
        return Factors(*map(np.concatenate, zip(simple, nested, strict=True)))

    @functools.cached_property
    def _groups(self) -> Terms:
        """The monomials that are dimensionless even when coefficients carry units."""
        strict = self._strict_lattice
        return self.monomials(0) if strict is self._lattice else self._monomials(strict, 0)

    @functools.cached_property
    def _simple_factors(self) -> Factors:
        groups, scaled = (
            [table.term(place) for place in range(1, min(count + 1, len(table.weights)))]
            for table, count in ((self._groups, _GROUP_ARGUMENTS), (self.monomials(0), _FITTED_ARGUMENTS))
        )
        return simple_factors(self._values, groups, scaled, self.size(_SIMPLE_FACTORS))

    @functools.cached_property
    def _powered_simple_factors(self) -> Terms:
        return self._powered(self._simple_factors, 0, _TERMS)

    @functools.cached_property
    def _powered_factors(self) -> Terms:
        nested = self._powered(self.factors, len(self._simple_factors.weights), _TERMS // 5)
        return _lightest_first([self._powered_simple_factors, nested])

    def _powered(self, factors: Factors, first: int, count: int) -> Terms:
        """The lightest powers of the factors from the place `first` on."""
        choices = [
            (first + np.flatnonzero(factors.functions[first:] == number), power)
            for number, function in enumerate(FUNCTIONS)
            for power in function.powers
        ]
        places = np.concatenate([chosen for chosen, _ in choices])
        powers = np.concatenate([np.full(len(chosen), float(power)) for chosen, power in choices])
        weights = np.concatenate([factors.weights[chosen] + power_weight(power) for chosen, power in choices])
        lightest = np.argsort(weights, kind="stable")[: self.size(count)]
        places, powers = places[lightest], powers[lightest]
        values = factors.values[places]
        for power in set(powers.tolist()) - {1}:
            bases = values[powers == power]
            values[powers == power] = monomial_values(np.array([[power]]), bases.reshape(1, -1)).reshape(
                bases.shape
            )
        exponents = np.zeros((len(places), len(self._values.inputs)))
        return self._distinct(Terms(values, weights[lightest], exponents, places, powers))

    def _with_products(self, monomials: Terms, powered: Terms, full_size: int) -> Terms:
        """The lightest of the monomials, and the lightest of their products with the factors."""
        plain = monomials.first(self.size(full_size // 4))
        products = _products(monomials, powered, self.size(full_size - full_size // 4))
        return self._distinct(_lightest_first([plain, products]))

    def _distinct(self, terms: Terms) -> Terms:
        """Without the terms that are not finite, are zero, or are multiples of earlier ones."""
        usable = np.flatnonzero(normalise_rows(terms.values))
        # Roots keep terms apart that differ on their small rows only.
        marks = np.copysign(np.sqrt(np.sqrt(np.abs(terms.values))), terms.values) * self._probe
        first = np.unique(np.abs(marks.sum(axis=1)[usable]).round(11), return_index=True)[1]
        return terms.take(usable[np.sort(first)])


def _products(monomials: Terms, powered: Terms, count: int) -> Terms:
    # The i-th monomial with the j-th factor is no lighter than i * j other products.
    partners = np.minimum(count // np.arange(1, len(monomials.weights) + 1), len(powered.weights))
    left = np.repeat(np.arange(len(partners)), partners)
    right = np.arange(len(left)) - np.repeat(np.cumsum(partners) - partners, partners)
    weights = monomials.weights[left] + powered.weights[right]
    lightest = np.argsort(weights, kind="stable")[:count]
    left, right = left[lightest], right[lightest]
    values = monomials.values[left] * powered.values[right]
    return Terms(
        values, weights[lightest], monomials.exponents[left], powered.factors[right], powered.powers[right]
    )


def _lightest_first(tables: Sequence[Terms]) -> Terms:
    joined = Terms(*map(np.concatenate, zip(*tables, strict=True)))
    return joined.take(np.argsort(joined.weights, kind="stable"))
