"""The neighbours of a solution: the few candidates of each move that screening ranks best."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS
from search.symbolic.extended.library import Terms
from search.symbolic.extended.model import linearise
from search.symbolic.extended.screening import Projection, Screened, completing_pairs, project, screen
from search.symbolic.extended.solution import Solution, Term, term_weight
from search.symbolic.extended.space import Space

# How many of the best candidates of each screened move become neighbours.
_SHORTLIST = {"add": 3, "divide": 2, "replace": 4, "add two": 2}
# The multipliers that the terms of one solution share between them.
_MULTIPLIERS = 6000


class Source(NamedTuple):
    """Candidate terms for one side of the line: one term times each of a table's."""

    base: Term
    table: Terms
    below: bool
    screened: Screened


class Neighbourhood:
    def __init__(self, space: Space, fit: Fit) -> None:
        self.screened = 0  # how many candidates were scored
        self._space, self._fit, self._solution = space, fit, fit.solution
        fitter = space.fitter
        self._model = fitter.model(fit.solution)[0]
        self._columns, self._above, self._below = linearise(
            self._model, fit.parameters, space.outputs, fitter.even_weights, True
        )
        self._may_add_intercept = space.settings.linear and not fit.solution.intercept
        self._room = fitter.most_coefficients - fit.solution.coefficients

    def moves(self) -> Iterator[tuple[str, Solution]]:
        solution = self._solution
        yield from self._term_moves()
        if solution.numerator:
            yield from self._multiplications()
        if self._may_add_intercept and self._room > 0:
            yield "intercept", solution._replace(intercept=True)
        for factor in solution.factors:
            if not factor.fitted and FUNCTIONS[factor.function].trial_scales and self._room > 0:
                freed = {factor: factor._replace(fitted=True)}
                yield "tune", solution.with_factors(lambda each, freed=freed: freed.get(each, each))
        if len(solution.terms) > 1:
            yield "remove", solution.without(int(self._fit.worth[: len(solution.terms)].argmin()))

    def _screen(
        self, projection: Projection, table: Terms, carrier: np.ndarray, share: float = 1
    ) -> Screened:
        self.screened += len(table.weights)
        return screen(
            projection, table.values, carrier, np.exp(share * self._space.fitter.price * table.weights)
        )

    def _sources(self, projection: Projection) -> Iterator[Source]:
        space, solution = self._space, self._solution
        tables = [(space.library.terms(LINKS[solution.link].power), False, self._above)]
        if LINKS[solution.link].power >= 0 and solution.numerator:
            tables.append((space.library.divisors, True, self._below))
        for table, below, carrier in tables:
            yield Source(space.one, table, below, self._screen(projection, table, carrier))
        multipliers = space.library.multipliers.take(slice(_MULTIPLIERS // max(2, len(solution.terms))))
        for place, term in enumerate(solution.terms):
            below = place >= len(solution.numerator)
            carriers = {term: self._columns[place]}
            carriers[Term(term.exponents)] = self._model.monomials[place] * (
                self._below if below else self._above
            )
            for base, carrier in carriers.items():
                # Exponents often cancel, so a product weighs less than its parts.
                yield Source(base, multipliers, below, self._screen(projection, multipliers, carrier, 0.75))

    def _term_moves(self) -> Iterator[tuple[str, Solution]]:
        solution, price = self._solution, self._space.fitter.price
        projection = project(self._columns, self._below)
        sources = list(self._sources(projection))
        weights = [term_weight(term) for term in solution.terms]
        ranked: dict[str, list[tuple[float, int, int]]] = {"add": [], "divide": [], "replace": []}
        for number, source in enumerate(sources):
            scores = (source.screened.scores * math.exp(price * term_weight(source.base))).tolist()
            if self._room > 0:
                ranked["divide" if source.below else "add"].append((scores[-1], number, -1))
            # Replacing a lone term by any other would join every basin to every other.
            if len(weights) > 1 or number > 1:
                ranked["replace"] += [
                    (scores[place] * math.exp(-price * weight), number, place)
                    for place, weight in enumerate(weights)
                ]
        for move, candidates in ranked.items():
            shortlist: set[Solution] = set()
            for score, number, place in sorted(candidates):
                if len(shortlist) == _SHORTLIST[move] or score == math.inf:
                    break
                kept = solution if place < 0 else solution.without(place)
                neighbour = self._adding(kept, sources[number], sources[number].screened.places[place])
                if neighbour not in shortlist:
                    shortlist.add(neighbour)
                    yield move, neighbour
        firsts = np.cumsum([0, *(len(source.table.weights) for source in sources)])
        marks = np.concatenate([source.screened.marks for source in sources])
        for pair in completing_pairs(marks, _SHORTLIST["add two"]):
            neighbour = solution
            for place in pair:
                number = np.searchsorted(firsts, place, side="right") - 1
                neighbour = self._adding(neighbour, sources[number], place - firsts[number])
            yield "add two", neighbour

    def _adding(self, solution: Solution, source: Source, place: int) -> Solution:
        return solution.adding(source.base.times(self._space.library.term(source.table, place)), source.below)

    def _multiplications(self) -> Iterator[tuple[str, Solution]]:
        """The whole numerator, or the outer term, times one multiplier."""
        solution, library = self._solution, self._space.library
        above = len(solution.numerator)
        multipliers = library.multipliers.take(slice(_MULTIPLIERS // 3))
        if above > 1:
            numerator = (self._columns[:above] * self._fit.parameters[:above, None]).sum(axis=0)
            screened = self._screen(project(self._columns[above:], self._below), multipliers, numerator)
            if screened.scores[-1] < math.inf:
                multiplier = library.term(multipliers, screened.places[-1])
                products = [term.times(multiplier) for term in solution.numerator]
                yield "multiply", solution.with_terms(products, solution.denominator)
        if solution.link == EXPONENTIAL:
            # To first order, multiplying the outer term adds the multiplier's logarithm under the link.
            logarithms = multipliers._replace(values=np.log(np.abs(multipliers.values)))
            screened = self._screen(project(self._columns, self._below), logarithms, self._above)
            if screened.scores[-1] < math.inf:
                multiplier = library.term(multipliers, screened.places[-1])
                for power in (1, -1):
                    yield "multiply", solution._replace(outer=solution.outer.times(multiplier, power))
