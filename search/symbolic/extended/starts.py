"""Where descents begin: constructions, monomials, and perturbed optima."""

from collections.abc import Callable
from functools import partial

import numpy as np

from search.symbolic.extended.constructions import (
    Construction,
    exact_product,
    exact_root,
    exact_sum,
    exact_triple,
    fitted_power_law,
    power_law,
)
from search.symbolic.extended.functions import EXPONENTIAL, LINKS, PLAIN
from search.symbolic.extended.library import Terms
from search.symbolic.extended.screening import most_alike
from search.symbolic.extended.solution import Solution, Term, lone_term
from search.symbolic.extended.space import Space

Start = Callable[[Space], Construction]
_PERTURBING_MOVES = 2


def quick_starts(space: Space) -> list[Start]:
    """Constructions from monomials and the lightest factors, and the power law."""
    plain_sum, *sums = _sums(space, factors=False, above=60, below=0)
    plain_ratio, *ratios = _sums(space, factors=False, above=30, below=12)
    return [
        plain_sum,
        plain_ratio,
        *sums,
        *ratios,
        partial(exact_product, factors=1500, exponents=200),
        partial(_linked_power_law, PLAIN),
    ]


def thorough_starts(space: Space) -> list[Start]:
    """Constructions from the whole library, the likelier and cheaper first."""
    return [
        partial(exact_product, factors=14_000, exponents=1200),
        *_sums(space, factors=False, above=600, below=0),
        *_sums(space, factors=True, above=80, below=0),
        *_sums(space, factors=True, above=40, below=40),
        partial(exact_root, factors=False, under=60, beside=20),
        *_sums(space, factors=True, above=600, below=0),
        *_sums(space, factors=True, above=200, below=200),
        *_sums(space, factors=False, above=300, below=100),
        partial(exact_root, factors=False, under=600, beside=40),
        partial(exact_product, factors=600, exponents=2000),
        partial(exact_root, factors=True, under=2000, beside=20),
        *_sums(space, factors=True, above=5000, below=0),
        *_sums(space, factors=True, above=2000, below=1000),
        *(
            partial(exact_triple, link=link, firsts=50, above=3000, below=1200 * (LINKS[link].power >= 0))
            for link in space.links
            if link != EXPONENTIAL
        ),
    ]


def _sums(space: Space, *, factors: bool, above: int, below: int) -> list[Start]:
    return [
        partial(exact_sum, link=link, factors=factors, above=above, below=below)
        for link in space.links
        if link != EXPONENTIAL and not (below and LINKS[link].power < 0)
    ]


def monomial_starts(space: Space) -> list[Start]:
    """The monomial that fits best, the lightest ones, and the power laws."""
    monomials = space.library.monomials(1).take(slice(space.settings.max_starts))
    return [
        _best_monomial,
        *(partial(_given, lone_term(monomials.term(place))) for place in range(len(monomials.weights))),
        fitted_power_law,
        *(partial(_linked_power_law, link) for link in space.links[1:]),
    ]


def _given(solution: Solution, space: Space) -> Construction:
    return solution, 0


def _best_monomial(space: Space) -> Construction:
    monomials = space.library.monomials(1)
    best = most_alike(monomials.values, monomials.weights, space.outputs)
    return None if best is None else lone_term(monomials.term(best)), len(monomials.weights)


def _linked_power_law(link: int, space: Space) -> Construction:
    return _linked(space, link, power_law(space)), 0


def _linked(space: Space, link: int, term: Term) -> Solution:
    """A term with the target's units, written under a link."""
    if link == EXPONENTIAL:
        return Solution(link, term, (space.one,))
    return Solution(link, space.one, (term.to_power(LINKS[link].power or 1),))


def perturbed(optimum: Solution, seed: tuple[int, ...], space: Space) -> Construction:
    random = np.random.default_rng(seed)
    solution = optimum
    for _ in range(_PERTURBING_MOVES):
        solution = _random_move(space, solution, random)
    return solution, 0


def _random_move(space: Space, solution: Solution, random: np.random.Generator) -> Solution:
    def drawn(table: Terms) -> Term | None:
        """Places are uniform in their logarithm, so light terms are the likely ones."""
        count = len(table.weights)
        return space.library.term(table, int((count + 1) ** random.random()) - 1) if count else None

    numerator, power = solution.numerator, LINKS[solution.link].power
    move = random.integers(4) if numerator else 0
    if move == 0:
        link = space.links[random.integers(len(space.links))]
        if numerator and power and random.random() < 0.5:
            return _linked(space, link, numerator[random.integers(len(numerator))].to_power(1 / power))
        term = drawn(space.library.terms(1))
        return _linked(space, link, term) if term else solution
    if move == 1 and len(solution.terms) > 1:
        thinned = solution.with_terms(lambda term: [term] if random.random() < 0.5 else [])
        return thinned._replace(numerator=thinned.numerator or numerator[:1])
    multiplier = drawn(space.library.multipliers) or space.one
    if move == 2:
        return solution.times(multiplier)
    place = int(random.integers(len(solution.terms)))
    return solution.without(place).adding(solution.side_of(place), solution.terms[place].times(multiplier))
