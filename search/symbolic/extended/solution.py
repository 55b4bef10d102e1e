"""The structure of a solution, without its coefficients, and its weight."""

import functools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS, PLAIN

Exponents = tuple[float, ...]  # one for each variable
COEFFICIENT_WEIGHT = 3


class Factor(NamedTuple):
    """function(scale * (first + sign * second)), where first and second are dimensionless monomials."""

    function: int
    first: Exponents
    sign: int  # 0 without a second
    second: Exponents
    scale: float
    fitted: bool  # then `scale` is where the fit starts


class Term(NamedTuple):
    exponents: Exponents
    factors: tuple[tuple[Factor, float], ...] = ()  # each with its power, sorted

    def times(self, other: "Term", power: float = 1) -> "Term":
        exponents = tuple(
            exact(own + power * their) if their else own
            for own, their in zip(self.exponents, other.exponents, strict=True)
        )
        factors = [*self.factors, *((factor, power * each) for factor, each in other.factors)]
        return Term(exponents, _merged(factors))

    def to_power(self, power: float) -> "Term":
        return constant_term(len(self.exponents)).times(self, power)

    def with_factors(self, change: Callable[[Factor], Factor]) -> "Term":
        return Term(self.exponents, _merged((change(factor), power) for factor, power in self.factors))

    @property
    def is_constant(self) -> bool:
        return not self.factors and not any(self.exponents)


class Solution(NamedTuple):
    """intercept ± outer * link(Σ a·numerator / (1 + Σ b·denominator)), where a and b are fitted."""

    link: int
    outer: Term  # 1 unless the link is the exponential
    numerator: tuple[Term, ...]
    denominator: tuple[Term, ...] = ()
    intercept: bool = False

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.numerator + self.denominator

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in (self.outer, *self.terms) for factor, _ in term.factors))

    @property
    def coefficients(self) -> int:
        return len(self.terms) + self.intercept + sum(factor.fitted for factor in self.factors)

    @property
    def weight(self) -> int:
        outer = term_weight(self.outer) if self.link == EXPONENTIAL else 0
        terms = sum(map(term_weight, self.terms))
        return LINKS[self.link].weight + outer + terms + COEFFICIENT_WEIGHT * self.coefficients

    def with_terms(self, numerator: Iterable[Term], denominator: Iterable[Term]) -> "Solution":
        return self._replace(numerator=_in_order(numerator), denominator=_in_order(denominator))

    def adding(self, term: Term, below: bool) -> "Solution":
        if below:
            return self._replace(denominator=_in_order([*self.denominator, term]))
        return self._replace(numerator=_in_order([*self.numerator, term]))

    def without(self, place: int) -> "Solution":
        """Without the term at this place in `terms`."""
        kept = self.terms[:place] + self.terms[place + 1 :]
        above = len(self.numerator) - (place < len(self.numerator))
        return self._replace(numerator=kept[:above], denominator=kept[above:])

    def with_factors(self, change: Callable[[Factor], Factor]) -> "Solution":
        return self._replace(outer=self.outer.with_factors(change)).with_terms(
            [term.with_factors(change) for term in self.numerator],
            [term.with_factors(change) for term in self.denominator],
        )


def constant_term(variables: int) -> Term:
    return Term((0.0,) * variables)


def lone_term(term: Term) -> Solution:
    return Solution(PLAIN, constant_term(len(term.exponents)), (term,))


@functools.lru_cache(4096)
def exact(exponent: float) -> float:
    """The nearest float to the fraction that an exponent stands for, so that equal terms compare equal."""
    return float(as_fraction(exponent))


def as_fraction(exponent: float) -> Fraction:
    return Fraction(exponent).limit_denominator(1_000_000)


def exponent_weight(exponent: float) -> int:
    return math.ceil(abs(exponent)) + (0 if exponent == int(exponent) else 2)


def scale_weight(scale: float) -> int:
    return {1: 0, 2: 1, 0.5: 1}.get(abs(scale), 2)


def power_weight(power: float) -> int:
    return {1: 0, -1: 1, 2: 1, 0.5: 1, -0.5: 1}.get(power, 2)


def argument_weight(first: Exponents, second: Exponents) -> int:
    """What both monomials of a sum share counts once."""
    unshared = [other for own, other in zip(first, second, strict=False) if own != other]
    return sum(map(exponent_weight, [*first, *unshared])) + bool(second)


@functools.lru_cache(65536)
def term_weight(term: Term) -> int:
    return sum(map(exponent_weight, term.exponents)) + sum(
        FUNCTIONS[factor.function].weight
        + argument_weight(factor.first, factor.second)
        + (0 if factor.fitted else scale_weight(factor.scale))
        + power_weight(power)
        for factor, power in term.factors
    )


def _in_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(set(terms), key=lambda term: (term_weight(term), term)))


def _merged(factors: Iterable[tuple[Factor, float]]) -> tuple[tuple[Factor, float], ...]:
    powers: dict[Factor, float] = {}
    for factor, power in factors:
        powers[factor] = powers.get(factor, 0) + power
    return tuple(sorted((factor, power) for factor, power in powers.items() if power))
