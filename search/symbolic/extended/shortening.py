"""Rewrites an exact solution in a lighter exact form, since the first one found is often a disguise."""

import itertools
from collections.abc import Iterator

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.functions import EXP, EXP_LESS_ONE, EXP_PLUS_ONE, ONE_PLUS
from search.symbolic.extended.moves import Neighbourhood
from search.symbolic.extended.screening import most_alike
from search.symbolic.extended.solution import Solution, Term, term_weight
from search.symbolic.extended.space import Space


def shortened(space: Space, fit: Fit) -> tuple[Fit, int]:
    """The lightest form reached, and the evaluations spent."""
    solution = fit.solution
    if not fit.is_exact or not solution.factors:
        return fit, 0
    if solution not in space.shortened:
        spent, result = 0, fit
        for candidates, screened in _rewritings(space, solution):
            spent += screened + len(candidates)
            exact = [each for each in map(space.settler.settle, candidates) if each and each.is_exact]
            lightest = min([fit, *exact], key=lambda each: each.solution.weight)
            if lightest is not fit:
                result, further = shortened(space, lightest)
                spent += further
                break
        space.shortened[solution] = result, spent
    return space.shortened[solution]


def _rewritings(space: Space, solution: Solution) -> Iterator[tuple[list[Solution], int]]:
    """Brackets multiplied out, two factors merged, and each term taken out and the gap mended by a move."""
    yield [solution.with_terms(_multiplied_out)], 0
    for place, term in enumerate(solution.terms):
        for pair in itertools.combinations([each for each in term.factors if not each[0].fitted], 2):
            yield _merging(space, solution, place, Term(space.one.exponents, pair))
    for place in sorted(range(len(solution.terms)), key=lambda place: -term_weight(solution.terms[place])):
        if len(solution.terms) > 1 and (rest := space.settler.fit(solution.without(place))):
            neighbourhood = Neighbourhood(space, rest)
            yield [candidate for _, candidate in neighbourhood.term_moves()], neighbourhood.screened


def _merging(space: Space, solution: Solution, place: int, pair: Term) -> tuple[list[Solution], int]:
    """With two factors of a term left out, or replaced by the multiplier most like their product."""
    multipliers = space.library.multipliers
    nearest = most_alike(multipliers.values, multipliers.weights, space.fitter.values.of_term(pair))
    rest = solution.terms[place].times(pair, -1)
    terms = [rest] if nearest is None else [rest, rest.times(space.library.term(multipliers, nearest))]
    return [solution.without(place).adding(solution.side_of(place), term) for term in terms], len(
        multipliers.weights
    )


def _multiplied_out(term: Term) -> list[Term]:
    for factor, power in term.factors:
        if factor.function == ONE_PLUS and power in (1, 2):
            rest = term.times_factor(factor, -1)
            products = [rest, *(rest.times(part) for _, part in factor.argument.parts)]
        elif factor.function in (EXP_LESS_ONE, EXP_PLUS_ONE) and power == 1:
            rest = term.times_factor(factor, -1)
            products = [rest, rest.times_factor(factor._replace(function=EXP))]
        else:
            continue
        return [each for product in products for each in _multiplied_out(product)]
    return [term]
