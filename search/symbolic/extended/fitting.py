"""Fits solutions to rows and judges them."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from search.symbolic.extended.functions import EXPONENTIAL, PLAIN, RECIPROCAL, ROOT, factor_values
from search.symbolic.extended.linear import least_squares
from search.symbolic.extended.model import Model, fit_parameters, predict, term_values
from search.symbolic.extended.solution import Solution, constant_term
from search.symbolic.extended.values import Values
from search.symbolic.problem import Problem
from search.symbolic.scoring import HIT_ERROR, is_hit, row_scales, score, target_of

# Below this loss, rounding decides which of two solutions is better.
EXACT_LOSS = 1e-24
_NEAR_ERROR = 1e-6
_SHARE_PAST_A_HIT = 0.2
_HIT_REWARD = 2
# At this weight, a further unit of weight costs three times what the first did.
_HEAVY = 60


class Fit(NamedTuple):
    solution: Solution
    parameters: np.ndarray  # as in `Model`
    sign: float  # of the outer term
    worth: np.ndarray  # about how much the error would grow without each parameter
    error: float = math.inf
    loss: float = math.inf  # the error, and a trace of the relative misses so that small rows count too
    cost: float = math.inf  # that of the loss, and the charge for the weight
    hit: bool = False

    @property
    def is_exact(self) -> bool:
        return self.hit and self.loss <= EXACT_LOSS

    def improves(self, other: "Fit") -> bool:
        return self.error < other.error and (self.is_exact or self.cost < other.cost - 1e-6)


class Fitter:
    def __init__(self, problem: Problem, price: float) -> None:
        self.values = Values(problem.inputs)
        self.target = target_of(problem, linear=False)
        self.outputs = outputs = self.target.values
        self.even_weights = np.full(
            len(outputs), 1 / math.sqrt(len(outputs)) / math.sqrt(self.target.variance)
        )
        self._relative_weights = 1 / row_scales(outputs)
        self._price = price
        self._one = constant_term(len(problem.variables))

    def charge(self, weight: int) -> float:
        return self._price * weight * (1 + weight / _HEAVY)

    def price_at(self, weight: int) -> float:
        """The slope of the charge."""
        return self._price * (1 + 2 * weight / _HEAVY)

    def model(self, solution: Solution) -> tuple[Model, np.ndarray, float]:
        """The arrays of a solution, the parameters to start its fit from, and its outer term's sign."""
        terms, factors = (
            [*solution.terms, *[self._one] * solution.intercept, solution.outer],
            solution.fitted_factors,
        )
        fixed = np.array([*map(self.values.of_term, terms)])
        powers, arguments = np.zeros((len(terms), len(factors))), np.empty((len(factors), len(self.outputs)))
        initial, functions = np.zeros(len(terms) - 1 + len(factors)), np.empty(len(factors), np.int64)
        for place, factor in enumerate(factors):
            powers[:, place] = [dict(term.factors).get(factor, 0) for term in terms]
            arguments[place], functions[place] = self.values.of_argument(factor.argument), factor.function
            initial[len(terms) - 1 + place] = factor.scale
        above = len(solution.numerator)
        model = Model(
            solution.link, above, above + len(solution.denominator), fixed, powers, functions, arguments
        )
        sign, linked = 1.0, self.outputs
        if solution.link == ROOT and solution.beside and not solution.denominator:
            beside = fixed[above:-1]
            initial[above : len(terms) - 1] = shifts = _quadratic_shifts(fixed[:above], beside, self.outputs)
            linked = linked - (shifts[:, None] * beside).sum(axis=0)
        if (
            ROOT <= solution.link <= EXPONENTIAL
            and np.sign(term_values(model, initial)[-1] * linked).sum() < 0
        ):
            sign = -1.0
            fixed[-1] *= sign
        return model, initial, sign

    def fit(self, solution: Solution) -> Fit | None:
        """None if the solution is not finite on every row, or has a pole between them."""
        model, initial, sign = self.model(solution)
        parameters, worth = fit_parameters(model, initial, self.outputs, self.even_weights)
        best = self._checked(Fit(solution, parameters, sign, worth), model)
        if best and best.error < HIT_ERROR and not best.is_exact:
            # The large rows are settled, and may have drowned the small ones.
            parameters = fit_parameters(model, initial, self.outputs, self._relative_weights)[0]
            relative = self._checked(best._replace(parameters=parameters), model)
            best = relative if relative and relative.loss < best.loss else best
        if best and best.is_exact:
            rounded = self._checked(best._replace(parameters=_without_rounding_noise(best.parameters)), model)
            best = rounded if rounded and rounded.is_exact else best
        return best

    def _checked(self, fit: Fit, model: Model) -> Fit | None:
        sums = predict(model, fit.parameters)
        judged = self.judge(fit, sums[2])
        if judged is None or (model.link != PLAIN and not np.isfinite(sums[0]).all()):
            return None
        return None if judged.error > _NEAR_ERROR and _has_pole(model, fit.parameters, sums) else judged

    def judge(self, fit: Fit, prediction: np.ndarray) -> Fit | None:
        error = score(prediction, self.target)[0]
        if error == math.inf:
            return None
        loss, hit = error + HIT_ERROR, False
        if error < _NEAR_ERROR:
            relative = np.minimum(np.abs(prediction - self.outputs) * self._relative_weights, 1)
            loss = error + HIT_ERROR * float((relative * relative).sum()) / len(relative)
            hit = is_hit(prediction, self.target, error, 0.0, 1.0)
        cost = loss_cost(loss) + self.charge(fit.solution.weight) - _HIT_REWARD * hit
        return Fit(fit.solution, fit.parameters, fit.sign, fit.worth, error, loss, cost, hit)


def loss_cost(loss: float) -> float:
    """The logarithm. Past a hit it counts less, or terms would be added to fit the rounding of the data."""
    past_a_hit = math.log(min(max(loss, EXACT_LOSS), HIT_ERROR) / HIT_ERROR)
    return math.log(max(loss, HIT_ERROR)) + _SHARE_PAST_A_HIT * past_a_hit


def _has_pole(model: Model, parameters: np.ndarray, sums: np.ndarray) -> bool:
    """A fitted pole between the rows can bend towards any one of them, and predicts nothing."""
    divisors = [sums[0]] * (model.link == RECIPROCAL) + [sums[1]] * (model.inside > model.above)
    if len(model.functions):
        factors = factor_values(model.functions, parameters[len(model.fixed) - 1 :], model.arguments)
        divisors += [*factors[model.powers.min(axis=0) < 0]]
    return any(divisor.min() < 0 < divisor.max() for divisor in divisors)


def _quadratic_shifts(under: np.ndarray, beside: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """The c of y = Σ c·beside ± sqrt(Σ a·under), which squaring makes linear; zeros unless that is exact."""
    products = [left * right for left, right in itertools.combinations_with_replacement(beside, 2)]
    residual = outputs**2
    coefficients = least_squares(np.vstack([2 * outputs * beside, under, *products]), residual)[0]
    return coefficients[: len(beside)] * (np.abs(residual).max() < 1e-5 * np.abs(outputs).max() ** 2)


def _without_rounding_noise(parameters: np.ndarray) -> np.ndarray:
    pairs = [(float(f"{value:.7g}"), value) for value in parameters.tolist()]
    return np.array([short if math.isclose(short, value, rel_tol=1e-12) else value for short, value in pairs])
