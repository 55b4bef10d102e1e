"""Where descents begin: constructions, monomials, and perturbed optima."""

from collections.abc import Callable
from functools import partial

import numpy as np

from search.symbolic.extended.constructions import Construction, exact_product, exact_sum, power_law
from search.symbolic.extended.functions import EXPONENTIAL, LINKS
from search.symbolic.extended.library import Terms
from search.symbolic.extended.screening import project, screen
from search.symbolic.extended.solution import Solution, Term, lone_term
from search.symbolic.extended.space import Space

Start = Callable[[Space], Construction]
_PERTURBING_MOVES = 2


def quick_constructions(space: Space) -> list[Start]:
    """From monomials and the lightest factors."""
    sums = partial(_sums, space, factors=False)
    return [
        power_law,
        *sums(above=60, below=0),
        *sums(above=30, below=12),
        partial(exact_product, factors=1500, exponents=200),
    ]


def thorough_constructions(space: Space) -> list[Start]:
    """From the whole library."""
    return [
        partial(exact_product, factors=10_000, exponents=1200),
        *_sums(space, factors=False, above=600, below=0),
        *_sums(space, factors=True, above=600, below=0),
        *_sums(space, factors=True, above=200, below=100),
        partial(exact_product, factors=600, exponents=2000),
        *_sums(space, factors=True, above=5000, below=0),
        *_sums(space, factors=True, above=2000, below=1000),
    ]


def _sums(space: Space, *, factors: bool, above: int, below: int) -> list[Start]:
    return [
        partial(exact_sum, link=link, factors=factors, above=above, below=below)
        for link in space.links
        if link != EXPONENTIAL and not (below and LINKS[link].power < 0)
    ]


def monomial_starts(space: Space) -> list[Start]:
    """The monomial that fits best, the lightest ones, and the power law under each link."""
    monomials = space.library.monomials(1)
    lightest = [lone_term(space.library.term(monomials, place)) for place in range(len(monomials.weights))]
    starts: list[Start] = [partial(_given, solution) for solution in lightest[: space.settings.max_starts]]
    return [_best_monomial, *starts, *(partial(_linked_power_law, link) for link in space.links[1:])]


def _given(solution: Solution, space: Space) -> Construction:
    return solution, 0


def _best_monomial(space: Space) -> Construction:
    monomials, outputs = space.library.monomials(1), space.outputs * space.fitter.even_weights
    penalties = np.exp(space.fitter.price * monomials.weights)
    best = screen(project(monomials.values[:0], outputs), monomials.values, np.ones(len(outputs)), penalties)
    found = best.scores[-1] < np.inf
    return lone_term(space.library.term(monomials, best.places[-1])) if found else None, len(penalties)


def _linked_power_law(link: int, space: Space) -> Construction:
    return _linked(space, link, power_law(space)[0].numerator[0]), 0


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
    def drawn(table: Terms) -> Term:
        """Places are uniform in their logarithm, so light terms are the likely ones."""
        count = len(table.weights)
        return space.library.term(table, int((count + 1) ** random.random()) - 1) if count else space.one

    numerator, library = solution.numerator, space.library
    move = random.integers(4) if numerator else 0
    if move == 0:
        link, monomials = space.links[random.integers(len(space.links))], library.monomials(1)
        power = LINKS[solution.link].power
        if numerator and power and random.random() < 0.5:
            return _linked(space, link, numerator[random.integers(len(numerator))].to_power(1 / power))
        return _linked(space, link, drawn(library.terms(1) if len(monomials.weights) else monomials))
    if move == 1 and len(solution.terms) > 1:
        kept = [term for term in numerator if random.random() < 0.5] or numerator[:1]
        return solution.with_terms(kept, [term for term in solution.denominator if random.random() < 0.5])
    multiplier = drawn(library.multipliers)
    if move == 2 and solution.link == EXPONENTIAL:
        return solution._replace(outer=solution.outer.times(multiplier))
    if move == 2:
        return solution.with_terms([term.times(multiplier) for term in numerator], solution.denominator)
    place = int(random.integers(len(solution.terms)))
    return solution.without(place).adding(solution.terms[place].times(multiplier), place >= len(numerator))
