"""Fits solutions to rows, judges them, and prunes what does not pay for its weight."""

import functools
import math
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.functions import (
    EXPONENTIAL,
    FUNCTIONS,
    LINKS,
    PLAIN,
    RECIPROCAL,
    ROOT,
    monomial_values,
)
from search.symbolic.extended.model import Model, fit_parameters, predict, term_values
from search.symbolic.extended.solution import COEFFICIENT_WEIGHT, Factor, Solution, term_weight
from search.symbolic.scoring import HIT_ERROR, Target, is_hit, score

# Below this loss, rounding decides which of two solutions is better.
EXACT_LOSS = 1e-24
MOST_COEFFICIENTS = 12
# Each row beyond the coefficients can vouch for this much weight before a hit could be luck.
_WEIGHT_PER_SPARE_ROW = 7
_POLE_ERROR = 1e-6


class Fit(NamedTuple):
    solution: Solution
    parameters: np.ndarray  # as in `Model`
    sign: float  # of the outer term
    error: float
    loss: float  # the error, and a trace of the relative misses so that small rows count too
    cost: float  # the logarithm of the loss, and the price of the weight
    hit: bool
    worth: np.ndarray  # about how much the error would grow without each fitted parameter

    @property
    def is_exact(self) -> bool:
        return self.hit and self.loss <= EXACT_LOSS

    def improves(self, other: "Fit") -> bool:
        return self.error < other.error and self.cost < other.cost - 1e-6


class Fitter:
    def __init__(self, inputs: np.ndarray, target: Target, *, distinct_rows: int, unitless: bool) -> None:
        """`unitless` says that a constant has the target's units, so that it is an ordinary term."""
        self.inputs = inputs
        self.target = target._replace(linear=False)
        self.distinct_rows = distinct_rows
        self.most_coefficients = min(MOST_COEFFICIENTS, max(1, distinct_rows // 2))
        self.price = max(0.03, 2 / distinct_rows)
        self._unitless = unitless
        outputs = target.values
        self.even_weights = np.full(len(outputs), 1 / math.sqrt(len(outputs)) / math.sqrt(target.variance))
        sizes = np.abs(outputs)
        self.relative_weights = 1 / np.maximum(sizes, sizes[sizes > 0].min() if sizes.any() else 1.0)

    def allows(self, solution: Solution) -> bool:
        """Whether the rows are enough to tell a law of this form from luck."""
        coefficients = solution.coefficients
        if not solution.numerator:
            return solution.intercept and solution.link == PLAIN and not solution.denominator
        if coefficients == 1 and not solution.factors and solution.link == PLAIN:
            return True
        spare_rows = self.distinct_rows - coefficients
        return (
            coefficients <= self.most_coefficients and solution.weight <= _WEIGHT_PER_SPARE_ROW * spare_rows
        )

    def model(self, solution: Solution) -> tuple[Model, float]:
        """The arrays of a solution, and the sign that its outer term needs."""
        terms, factors = [*solution.terms, solution.outer], solution.factors
        monomials = monomial_values(np.array([term.exponents for term in terms]), self.inputs)
        powers = np.zeros((len(terms), len(factors)))
        arguments = np.empty((len(factors), self.inputs.shape[1]))
        for place, term in enumerate(terms):
            for factor, power in term.factors:
                powers[place, factors.index(factor)] = power
        for place, factor in enumerate(factors):
            parts = monomial_values(np.array([factor.first, factor.second or factor.first]), self.inputs)
            arguments[place] = parts[0] + factor.sign * parts[1]
        free = [*[True] * (len(terms) - 1), *(factor.fitted for factor in factors), solution.intercept]
        functions = np.array([factor.function for factor in factors], np.int64)
        places = np.array([place for place, fitted in enumerate(free) if fitted], np.int64)
        model = Model(solution.link, len(solution.numerator), monomials, powers, functions, arguments, places)
        sign = 1.0
        if ROOT <= solution.link <= EXPONENTIAL:
            outer = term_values(model, _initial_parameters(solution))[-1]
            sign = -1.0 if np.sign(outer * self.target.values).sum() < 0 else 1.0
            monomials[-1] *= sign
        return model, sign

    def fit(self, solution: Solution) -> Fit | None:
        """None if the solution is not finite on every row."""
        model, sign = self.model(solution)
        judge = functools.partial(self._judged, solution, model, sign)
        initial = _initial_parameters(solution)
        parameters, worth = fit_parameters(model, initial, self.target.values, self.even_weights)
        best = judge(parameters, worth)
        if best and best.error < HIT_ERROR and not best.is_exact:
            # The large rows are settled, and may have drowned the small ones.
            relative = judge(
                fit_parameters(model, initial, self.target.values, self.relative_weights)[0], worth
            )
            best = relative if relative and relative.loss < best.loss else best
        if best and best.is_exact:
            rounded = judge(_without_rounding_noise(best.parameters, model.free), worth)
            best = rounded if rounded and rounded.is_exact else best
        return best

    def _judged(
        self, solution: Solution, model: Model, sign: float, parameters: np.ndarray, worth: np.ndarray
    ) -> Fit | None:
        terms = term_values(model, parameters)
        prediction, ratio, denominator = predict(model, terms, parameters)
        error = score(prediction, self.target)[0]
        if error == math.inf or (solution.link != PLAIN and not np.isfinite(ratio).all()):
            return None
        if error > _POLE_ERROR and (solution.denominator or solution.link == RECIPROCAL):
            # A pole between the rows can bend towards any one of them, and predicts nothing.
            divisor = ratio if solution.link == RECIPROCAL else denominator
            if divisor.min() < 0 < divisor.max():
                return None
        loss, hit = error + HIT_ERROR, False
        if error < _POLE_ERROR:
            relative = np.minimum(np.abs(prediction - self.target.values) * self.relative_weights, 1)
            loss = error + HIT_ERROR * float(np.mean(relative**2))
            hit = is_hit(prediction, self.target, error, 0.0, 1.0)
        cost = math.log(max(loss, EXACT_LOSS)) + self.price * solution.weight
        return Fit(solution, parameters, sign, error, loss, cost, hit, worth)

    def settle(self, solution: Solution) -> Fit | None:
        """Fit, then simplify for as long as the cost falls. None if the result is not allowed."""
        solution = self._canonical(solution)
        fit = self.fit(solution) if solution.numerator or solution.intercept else None
        if fit and (reseeded := _reseeded(fit)) != solution:
            fit = self.fit(reseeded)
        while fit and (simpler := self._simpler(fit)):
            fit = simpler
        return fit if fit and self.allows(fit.solution) else None

    def _canonical(self, solution: Solution) -> Solution:
        if solution.intercept and self._unitless and solution.link == PLAIN and not solution.denominator:
            return solution._replace(intercept=False).adding(solution.outer, False)
        return solution

    def _simpler(self, fit: Fit) -> Fit | None:
        solution, count = fit.solution, len(fit.solution.terms)
        worth = fit.worth.tolist()
        options = [
            (worth[place], term_weight(term), solution.without, place)
            for place, term in enumerate(solution.terms)
        ]
        if solution.intercept:
            options.append((worth[-1], 0, lambda _: solution._replace(intercept=False), count))
        loss = max(fit.loss, EXACT_LOSS)
        promising = [
            (gain, -place, remove)
            for lost, weight, remove, place in options
            if (gain := math.log1p(lost / loss) - self.price * (weight + COEFFICIENT_WEIGHT)) < 0
        ]
        candidates = [remove(-place) for _, place, remove in sorted(promising, key=lambda each: each[:2])]
        if (collapsed := _collapsed(solution)) != solution:
            candidates.insert(0, collapsed)
        for candidate in candidates:
            if candidate.numerator or self.allows(candidate):
                simpler = self.fit(self._canonical(candidate))
                if simpler and simpler.cost < fit.cost:
                    return simpler
        return None


def _initial_parameters(solution: Solution) -> np.ndarray:
    return np.array([*[0.0] * len(solution.terms), *(factor.scale for factor in solution.factors), 0.0])


def _without_rounding_noise(parameters: np.ndarray, free: np.ndarray) -> np.ndarray:
    rounded = parameters.copy()
    for place in free:
        short = float(f"{parameters[place]:.7g}")
        if math.isclose(short, parameters[place], rel_tol=1e-12):
            rounded[place] = short
    return rounded


def _reseeded(fit: Fit) -> Solution:
    """Move each fitted scale to where the fit took it, and fix it if that is one of the exact scales."""
    scales = dict(zip(fit.solution.factors, fit.parameters[len(fit.solution.terms) :].tolist(), strict=False))

    def moved(factor: Factor) -> Factor:
        if not factor.fitted:
            return factor
        for scale in FUNCTIONS[factor.function].scales if fit.hit else ():
            if math.isclose(scale, scales[factor], rel_tol=1e-9):
                return factor._replace(scale=scale, fitted=False)
        return factor._replace(scale=float(f"{scales[factor]:.3g}"))

    return fit.solution.with_factors(moved) if any(factor.fitted for factor in scales) else fit.solution


def _collapsed(solution: Solution) -> Solution:
    """A link around one term is only a longer way to write another term."""
    if len(solution.terms) != 1 or solution.link == PLAIN or solution.link > EXPONENTIAL:
        return solution
    term, one = solution.terms[0], solution.outer.to_power(0)
    if solution.link != EXPONENTIAL:
        return solution._replace(link=PLAIN, numerator=(term.to_power(1 / LINKS[solution.link].power),))
    return solution._replace(link=PLAIN, outer=one, numerator=(solution.outer,)) if term == one else solution
