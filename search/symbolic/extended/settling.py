"""Makes a candidate a solution: fitted, written one way, and rid of what does not pay for its weight."""

import math
from collections.abc import Iterator

from search.symbolic.extended.fitting import Fit, Fitter, loss_cost
from search.symbolic.extended.functions import EXPONENTIAL, FUNCTIONS, LINKS, LOG, PLAIN
from search.symbolic.extended.solution import (
    ABOVE,
    BESIDE,
    COEFFICIENT_WEIGHT,
    Factor,
    Solution,
    constant_term,
    term_weight,
)

MOST_COEFFICIENTS = 12
# Each row beyond the coefficients can vouch for this much weight before a hit could be luck.
_WEIGHT_PER_SPARE_ROW = 7
_NEARLY_ROUND = 0.05


class Settler:
    def __init__(self, fitter: Fitter, *, half_rows: int, unitless: bool) -> None:
        """`unitless` says that a constant has the target's units, so that it is an ordinary term."""
        self.most_coefficients = min(MOST_COEFFICIENTS, max(1, half_rows))
        self._fitter, self._rows, self._unitless = fitter, 2 * half_rows, unitless
        self._one = constant_term(len(fitter.values.inputs))
        # Both hold pure functions of a solution, so threads may fill them in any order.
        self._fits: dict[Solution, Fit | None] = {}
        self._settled: dict[Solution, Fit | None] = {}

    def allows(self, solution: Solution) -> bool:
        """Whether the rows are enough to tell a law of this form from luck."""
        coefficients = solution.coefficients
        if coefficients == 1 and solution.is_plain_sum and not solution.factors:
            return True
        spare_rows = self._rows - coefficients
        return (
            coefficients <= self.most_coefficients and solution.weight <= _WEIGHT_PER_SPARE_ROW * spare_rows
        )

    def fit(self, solution: Solution) -> Fit | None:
        """The fit of the solution's usual form, as it stands."""
        if solution not in self._fits:
            usual = self._usual_form(solution)
            self._fits[solution] = self._fitter.fit(usual) if usual.numerator or usual.intercept else None
        return self._fits[solution]

    def settle(self, solution: Solution) -> Fit | None:
        """Fit, then simplify for as long as the cost falls. None if the result is not allowed."""
        if solution not in self._settled:
            fit = self.fit(solution)
            while fit and (simpler := self._simpler(fit)):
                fit = simpler
            if fit and fit.solution.fitted_factors:
                fit = self.fit(_reseeded(fit))
            self._settled[solution] = fit if fit and self.allows(fit.solution) else None
        return self._settled[solution]

    def _usual_form(self, solution: Solution) -> Solution:
        if solution.intercept and self._unitless:
            solution = solution._replace(intercept=False).adding(BESIDE, self._one)
        if not solution.numerator:
            return Solution(PLAIN, self._one, solution.beside, intercept=solution.intercept)
        if solution.beside and solution.is_plain_sum:
            return solution._replace(beside=()).adding(ABOVE, *solution.beside)
        return solution

    def _simpler(self, fit: Fit) -> Fit | None:
        for candidate in self._simplifications(fit):
            simpler = self.fit(candidate)
            # An exact solution keeps even the terms that matter little.
            if simpler and simpler.cost < fit.cost and simpler.is_exact >= fit.is_exact:
                return simpler
        return None

    def _simplifications(self, fit: Fit) -> Iterator[Solution]:
        """Without a needless link, with a round exponent, or without a term that seems not to pay."""
        solution = fit.solution
        if len(solution.numerator) == 1 and not solution.denominator and PLAIN < solution.link <= EXPONENTIAL:
            term, plain = solution.numerator[0], solution._replace(link=PLAIN, outer=self._one)
            if solution.link != EXPONENTIAL:
                yield plain._replace(numerator=(term.to_power(1 / LINKS[solution.link].power),))
            elif term.is_constant:
                yield plain._replace(numerator=(solution.outer,))
        if solution.link == EXPONENTIAL and not solution.denominator:
            yield from _with_round_exponents(fit)
        weights = [*map(term_weight, solution.terms), *[0] * solution.intercept]
        before, price = loss_cost(fit.loss), self._fitter.price_at(solution.weight)
        changes = [
            (loss_cost(fit.loss + worth) - before - price * (weight + COEFFICIENT_WEIGHT), place)
            for place, (worth, weight) in enumerate(zip(fit.worth.tolist(), weights, strict=False))
        ]
        for _, place in sorted(change for change in changes if change[0] < 0):
            yield (
                solution.without(place) if place < len(solution.terms) else solution._replace(intercept=False)
            )


def _with_round_exponents(fit: Fit) -> Iterator[Solution]:
    """Under the exponential, c·log(monomial) is a power, which can join the outer term if c is round."""
    for place, (exponents, factors) in enumerate(fit.solution.numerator):
        if any(exponents) or len(factors) != 1 or factors[0][1] != 1:
            continue
        function, (base, sign, _), *_ = factors[0][0]
        fitted = float(fit.parameters[place])
        if function == LOG and not sign and abs(math.remainder(fitted, 0.5)) < _NEARLY_ROUND:
            yield fit.solution.without(place).times(base, round(2 * fitted) / 2)


def _reseeded(fit: Fit) -> Solution:
    """Move each fitted scale to where the fit took it, and fix it if that is one of the exact scales."""
    factors = fit.solution.fitted_factors
    scales = dict(zip(factors, fit.parameters[-len(factors) :].tolist(), strict=True))

    def moved(factor: Factor) -> Factor:
        if not factor.fitted:
            return factor
        for scale in FUNCTIONS[factor.function].scales if fit.hit else ():
            if math.isclose(scale, scales[factor], rel_tol=1e-9 + 3 * math.sqrt(fit.error)):
                return factor._replace(scale=float(scale), fitted=False)
        return factor._replace(scale=float(f"{scales[factor]:.3g}"))

    return fit.solution.with_factors(moved)
