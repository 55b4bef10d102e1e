"""The structure of a solution, without its coefficients, and its weight."""

import functools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS, LOG, LOG_ONE_PLUS, PLAIN

Exponents = tuple[float, ...]  # one for each variable
COEFFICIENT_WEIGHT = 3
# Where a term stands: above the line, below it, or beside the link.
ABOVE, BELOW, BESIDE = range(3)


class Argument(NamedTuple):
    """first + sign * second, both dimensionless. Their own factors have no fitted scales."""

    first: "Term"
    sign: int = 0
    second: "Term | None" = None

    @property
    def parts(self) -> list[tuple[int, "Term"]]:
        return [(1, self.first), (self.sign, self.second)] if self.second else [(1, self.first)]


class Factor(NamedTuple):
    """function(scale * argument)"""

    function: int
    argument: Argument
    scale: float = 1.0
    fitted: bool = False  # then `scale` is where the fit starts


class Term(NamedTuple):
    exponents: Exponents
    factors: tuple[tuple[Factor, float], ...] = ()  # each with its power, sorted

    def times(self, other: "Term", power: float = 1) -> "Term":
        pairs = zip(self.exponents, other.exponents, strict=True)
        exponents = tuple([exact(own + power * their) if their else own for own, their in pairs])
        if not other.factors:
            return Term(exponents, self.factors)
        return Term(
            exponents, _merged([*self.factors, *((each, power * own) for each, own in other.factors)])
        )

    def times_factor(self, factor: Factor, power: float = 1.0) -> "Term":
        return Term(self.exponents, _merged([*self.factors, (factor, power)]))

    def to_power(self, power: float) -> "Term":
        return constant_term(len(self.exponents)).times(self, power)

    def with_factors(self, change: Callable[[Factor], Factor]) -> "Term":
        return Term(self.exponents, _merged((change(factor), power) for factor, power in self.factors))

    @property
    def is_constant(self) -> bool:
        return not self.factors and not any(self.exponents)


class Solution(NamedTuple):
    """± outer * link(Σ a·numerator / (1 + Σ b·denominator)) + Σ c·beside + intercept; a, b, c are fitted."""

    link: int
    outer: Term  # 1 unless the link is the exponential
    numerator: tuple[Term, ...]
    denominator: tuple[Term, ...] = ()
    beside: tuple[Term, ...] = ()
    intercept: bool = False

    @property
    def sides(self) -> tuple[tuple[Term, ...], ...]:
        return self.numerator, self.denominator, self.beside

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.numerator + self.denominator + self.beside

    @property
    def is_plain_sum(self) -> bool:
        return self.link == PLAIN and not self.denominator

    @property
    def factors(self) -> list[Factor]:
        return list({factor: None for term in (self.outer, *self.terms) for factor, _ in term.factors})

    @property
    def fitted_factors(self) -> list[Factor]:
        terms = (self.outer, *self.terms)
        return list({factor: None for term in terms for factor, _ in term.factors if factor.fitted})

    @property
    def coefficients(self) -> int:
        return len(self.terms) + self.intercept + len(self.fitted_factors)

    @property
    def weight(self) -> int:
        outer = term_weight(self.outer) if self.link == EXPONENTIAL else 0
        terms = sum(map(term_weight, self.terms)) - _repeated_weight(self.numerator)
        return LINKS[self.link].weight + outer + terms + COEFFICIENT_WEIGHT * self.coefficients

    def side_of(self, place: int) -> int:
        """Places count through `terms`."""
        return (place >= len(self.numerator)) + (place >= len(self.terms) - len(self.beside))

    def with_side(self, side: int, terms: Iterable[Term]) -> "Solution":
        sides = list(self.sides)
        sides[side] = tuple(sorted(set(terms)))
        return Solution(self.link, self.outer, sides[ABOVE], sides[BELOW], sides[BESIDE], self.intercept)

    def adding(self, side: int, *terms: Term) -> "Solution":
        return self.with_side(side, self.sides[side] + terms)

    def without(self, place: int) -> "Solution":
        side, removed = self.side_of(place), self.terms[place]
        return self.with_side(side, [term for term in self.sides[side] if term != removed])

    def with_terms(self, change: Callable[[Term], Iterable[Term]]) -> "Solution":
        """With each term replaced by any number of others."""
        solution = self
        for side, terms in enumerate(self.sides):
            solution = solution.with_side(side, [new for term in terms for new in change(term)])
        return solution

    def with_factors(self, change: Callable[[Factor], Factor]) -> "Solution":
        changed = self.with_terms(lambda term: [term.with_factors(change) if term.factors else term])
        return changed._replace(outer=self.outer.with_factors(change))

    def times(self, multiplier: Term, power: float = 1) -> "Solution":
        """With the outer term of an exponential multiplied, or else the numerator."""
        if self.link == EXPONENTIAL:
            return self._replace(outer=self.outer.times(multiplier, power))
        return self.with_side(ABOVE, [term.times(multiplier, power) for term in self.numerator])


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


def scale_weight(function: int, scale: float, fitted: bool) -> int:
    """A fitted scale pays for the choice of where its fit starts, besides being a coefficient."""
    if fitted:
        return int(math.log(len(FUNCTIONS[function].trial_scales)))
    return {1: 0, 2: 1, 0.5: 1}.get(abs(scale), 2)


def power_weight(power: float) -> int:
    return {1: 0, -1: 1, 2: 1, 0.5: 1, -0.5: 1}.get(power, 2)


def argument_weight(argument: Argument) -> int:
    """Laws seldom have a function of a mere reciprocal, cos(1/θ), and often a power, exp(n·log(x))."""
    terms = tuple(term for _, term in argument.parts)
    reciprocals = sum(max(term.exponents) <= 0 and any(term.exponents) for term in terms)
    logarithms = sum(factor.function in (LOG, LOG_ONE_PLUS) for factor, _ in argument.first.factors)
    return sum(map(term_weight, terms)) - _repeated_weight(terms) + 2 * (reciprocals - logarithms)


@functools.lru_cache(65536)
def term_weight(term: Term) -> int:
    return sum(map(exponent_weight, term.exponents)) + sum(
        FUNCTIONS[factor.function].weight
        + argument_weight(factor.argument)
        + scale_weight(factor.function, factor.scale, factor.fitted)
        + power_weight(power)
        for factor, power in term.factors
    )


def _repeated_weight(terms: tuple[Term, ...]) -> int:
    """A power of a variable that every term of a sum has could be written once, so it counts once."""
    if len(terms) < 2:
        return 0
    columns = zip(*[term.exponents for term in terms], strict=True)
    shared = [each[0] for each in columns if each[0] and each.count(each[0]) == len(each)]
    return (len(terms) - 1) * sum(map(exponent_weight, shared))


def _merged(factors: Iterable[tuple[Factor, float]]) -> tuple[tuple[Factor, float], ...]:
    powers: dict[Factor, float] = {}
    for factor, power in factors:
        powers[factor] = powers.get(factor, 0.0) + power
    return tuple(sorted((factor, power) for factor, power in powers.items() if power))
