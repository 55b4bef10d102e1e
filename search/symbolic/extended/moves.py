"""The candidates next to a solution: the few of each move that screening ranks best."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS
from search.symbolic.extended.library import Terms
from search.symbolic.extended.model import linearise
from search.symbolic.extended.screening import Projection, Screened, completing_pairs, project, screen
from search.symbolic.extended.solution import ABOVE, BELOW, BESIDE, Factor, Solution, Term, term_weight
from search.symbolic.extended.space import Space

# How many of the best candidates of each screened move are fitted.
_SHORTLIST = {"add": 3, "divide": 2, "add beside": 1, "replace": 4}
_ADDING_MOVES = {ABOVE: "add", BELOW: "divide", BESIDE: "add beside"}
_PAIRS = 2
_TERMS_BESIDE = 600
# The multipliers that the terms of one solution share between them.
_MULTIPLIERS = 6000


class Source(NamedTuple):
    """Candidate terms for one side: one term times each of a table's."""

    base: Term
    table: Terms
    side: int
    screened: Screened


class Neighbourhood:
    def __init__(self, space: Space, fit: Fit) -> None:
        self.screened = 0  # how many candidates were scored
        self._space, self._library, self._fit, self._solution = space, space.library, fit, fit.solution
        fitter = space.fitter
        model = fitter.model(fit.solution)[0]
        self._columns, self._carriers = linearise(
            model, fit.parameters, space.outputs, fitter.even_weights, np.True_
        )
        self._price = fitter.price_at(fit.solution.weight)
        self._has_room = fit.solution.coefficients < space.settler.most_coefficients

    def moves(self) -> Iterator[tuple[str, Solution]]:
        solution = self._solution
        yield from self.term_moves()
        yield from self._multiplications()
        if self._has_room and self._space.settings.linear and not solution.intercept:
            yield "intercept", solution._replace(intercept=True)
        for factor in solution.factors if self._has_room else ():
            if not factor.fitted and FUNCTIONS[factor.function].trial_scales:
                yield "tune", _freed(solution, factor)

    def term_moves(self) -> Iterator[tuple[str, Solution]]:
        solution, price = self._solution, self._price
        projection = project(self._columns, self._carriers[BELOW])
        from_tables = list(self._table_sources(projection))
        sources = [*from_tables, *self._product_sources(projection)]
        savings = [math.exp(-price * term_weight(term)) for term in solution.terms]
        ranked: dict[str, list[tuple[float, int, int]]] = {move: [] for move in _SHORTLIST}
        for number, source in enumerate(sources):
            scores = (source.screened.scores * math.exp(price * term_weight(source.base))).tolist()
            if self._has_room:
                ranked[_ADDING_MOVES[source.side]].append((scores[-1], number, -1))
            # Replacing a lone term by any other would join every basin to every other.
            if len(savings) > 1 or number >= len(from_tables):
                ranked["replace"] += [
                    (scores[place] * each, number, place) for place, each in enumerate(savings)
                ]
        for move, candidates in ranked.items():
            shortlist: set[Solution] = set()
            for score, number, place in sorted(candidates):
                if len(shortlist) == _SHORTLIST[move] or not score < math.inf:
                    break
                kept = solution if place < 0 else solution.without(place)
                candidate = self._adding(kept, sources[number], sources[number].screened.places[place])
                if candidate not in shortlist:
                    shortlist.add(candidate)
                    yield move, candidate
        firsts = np.cumsum([0, *(len(source.table.weights) for source in sources)])
        for pair in completing_pairs(np.concatenate([source.screened.marks for source in sources]), _PAIRS):
            candidate = solution
            for place in pair:
                number = int(np.searchsorted(firsts, place, side="right")) - 1
                candidate = self._adding(candidate, sources[number], place - firsts[number])
            yield "add two", candidate

    def _screen(
        self, projection: Projection, table: Terms, carrier: np.ndarray, share: float = 1
    ) -> Screened:
        self.screened += len(table.weights)
        return screen(projection, table.values, carrier, np.exp(share * self._price * table.weights))

    def _table_sources(self, projection: Projection) -> Iterator[Source]:
        library, solution = self._library, self._solution
        tables = {ABOVE: library.terms(LINKS[solution.link].power)}
        if LINKS[solution.link].power >= 0 and solution.numerator:
            tables[BELOW] = library.divisors
        if not solution.is_plain_sum:
            tables[BESIDE] = library.terms(1).first(library.size(_TERMS_BESIDE))
        for side, table in tables.items():
            yield Source(self._space.one, table, side, self._screen(projection, table, self._carriers[side]))

    def _product_sources(self, projection: Projection) -> Iterator[Source]:
        """Each term times each multiplier, and the same without its factors, or without one of two."""
        library, solution = self._library, self._solution
        multipliers = library.multipliers.first(library.size(_MULTIPLIERS // max(2, len(solution.terms))))
        for place, term in enumerate(solution.terms):
            side, bases = solution.side_of(place), [Term(term.exponents)]
            if len(term.factors) == 2 and not any(factor.fitted for factor, _ in term.factors):
                bases += [Term(term.exponents, (each,)) for each in term.factors]
            carriers = {
                base: self._space.fitter.values.of_term(base) * self._carriers[side] for base in bases
            }
            for base, carrier in (carriers | {term: self._columns[place]}).items():
                # Exponents often cancel, so a product weighs less than its parts.
                yield Source(base, multipliers, side, self._screen(projection, multipliers, carrier, 0.75))

    def _adding(self, solution: Solution, source: Source, place: int) -> Solution:
        return solution.adding(source.side, source.base.times(self._library.term(source.table, place)))

    def _multiplications(self) -> Iterator[tuple[str, Solution]]:
        """The whole numerator, or the outer term, times one multiplier."""
        solution, above = self._solution, len(self._solution.numerator)
        table = multipliers = self._library.multipliers.first(self._library.size(_MULTIPLIERS // 3))
        if solution.link == EXPONENTIAL:
            # To first order, multiplying the outer term adds the multiplier's logarithm under the link.
            table = multipliers._replace(values=np.log(np.abs(multipliers.values)))
            kept, carrier, powers = self._columns, self._carriers[ABOVE], [1, -1]
        elif above > 1:
            kept, powers = self._columns[above:], [1]
            carrier = (self._columns[:above] * self._fit.parameters[:above, None]).sum(axis=0)
        else:
            return
        screened = self._screen(project(kept, self._carriers[BELOW]), table, carrier)
        for power in powers if screened.scores[-1] < math.inf else ():
            yield "multiply", solution.times(self._library.term(multipliers, screened.places[-1]), power)


def _freed(solution: Solution, factor: Factor) -> Solution:
    return solution.with_factors(lambda each: each._replace(fitted=True) if each == factor else each)
