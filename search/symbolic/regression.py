"""Fits an expression's coefficients to noisy rows, whether the scatter is even or grows with the target."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import sympy
from scipy.optimize import least_squares

from search.errors import LonscapeError
from search.symbolic.algebra import Expression, name_coefficients, size_of, to_source
from search.symbolic.formula import value_of
from search.symbolic.problem import Problem
from search.symbolic.scoring import target_of

EVEN = math.inf
_FAR_OFF = 1e50
# Directions in which the fit changes by less than this share of the most are finite-difference noise.
_RANK_TOLERANCE = 1e-6
# In mean misses, which makes about three standard deviations.
_LARGEST_MISS = 4


@dataclass(frozen=True)
class Fit:
    expression: Expression
    size: int
    coefficients: int
    loss: float  # the error itself where the scatter is even
    unexplained: float  # the loss when each row is predicted by a fit to the others, over a constant's


class Regression:
    """The scatter is even on targets smaller than `floor`, and proportional to the target above it.

    So misses are measured between values of arsinh(y / floor). They are scaled by that function's
    typical slope, as in a Box-Cox transform, which makes the losses under different floors comparable.
    """

    def __init__(self, problem: Problem, floor: float = EVEN) -> None:
        self.floor = floor
        self._columns = dict(zip(problem.names, problem.inputs, strict=True))
        self._observed = self._stretched(problem.outputs)
        spread = math.sqrt(target_of(problem, linear=False).variance)
        self._weight = math.exp(np.log(np.hypot(1, problem.outputs / floor)).mean()) / spread
        deviations = (self._observed - self._observed.mean()) * self._weight
        self.constant_loss = float(np.mean(_capped(deviations) ** 2)) or 1.0

    def _stretched(self, values: np.ndarray) -> np.ndarray:
        return values if self.floor == EVEN else self.floor * np.arcsinh(values / self.floor)

    def misses(self, expression: Expression) -> np.ndarray:
        return self._misses(_tree(expression), {})

    def loss(self, expression: Expression) -> float:
        return float(np.mean(self.misses(expression) ** 2))

    def _misses(self, tree: ast.expr, values: Mapping[str, np.ndarray]) -> np.ndarray:
        try:
            prediction = value_of(tree, {**self._columns, **values})
        except LonscapeError:  # SymPy has brought in a name of its own, such as that of infinity
            prediction = np.array(np.nan)
        with np.errstate(all="ignore"):
            misses = (self._stretched(prediction) - self._observed) * self._weight
        return np.fmax(np.fmin(misses, _FAR_OFF), -_FAR_OFF)

    def _solve(self, named: Expression, start: Mapping[str, float]) -> tuple[np.ndarray, ...]:
        """The coefficients, the misses, and their derivatives by multiples of the starting values."""
        tree, sizes = _tree(named), np.array([*start.values()])

        def misses(multiples: np.ndarray) -> np.ndarray:
            # Coefficients in SI units differ by many powers of ten, so multiples of them are fitted.
            return self._misses(tree, dict(zip(start, multiples * sizes, strict=True)))

        if not 0 < len(start) < len(self._observed):
            return sizes, misses(np.ones(len(start))), np.zeros((len(self._observed), 1))
        found = least_squares(misses, np.ones(len(start)), method="lm", max_nfev=15 * (len(start) + 1))
        return found.x * sizes, found.fun, found.jac

    def fit(self, expression: Expression) -> Fit | None:
        """Least squares, from the coefficients that it has. None if it is not finite on every row."""
        named, start = name_coefficients(expression)
        values, misses, slopes = self._solve(named, {symbol.name: size for symbol, size in start.items()})
        if np.abs(misses).max() >= _FAR_OFF:
            return None
        directions, strengths, _ = np.linalg.svd(_normalised(slopes)[0], full_matrices=False)
        leverage = (directions[:, strengths > _RANK_TOLERANCE] ** 2).sum(axis=1)
        left_out = _capped(misses) / np.maximum(1 - leverage, 1e-6)
        unexplained = float(np.mean(left_out**2)) / self.constant_loss
        fitted = named.xreplace(dict(zip(start, map(sympy.Float, values), strict=True)))
        # A coefficient that several terms share is written once.
        shared = any(named.count(symbol) > 1 for symbol in start)
        size = min(size_of(fitted), size_of(sympy.factor_terms(named)) if shared else math.inf)
        return Fit(fitted, int(size), len(start), float(np.mean(misses**2)), unexplained)

    def relative_errors(self, named: Expression, values: Mapping[str, float]) -> list[float]:
        """The standard error of each named coefficient over its value. Empty if the rows cannot say."""
        best, misses, slopes = self._solve(named, values)
        slopes, lengths = _normalised(slopes)
        _, strengths, axes = np.linalg.svd(slopes, full_matrices=False)
        if strengths.min() <= _RANK_TOLERANCE:
            return []
        variance = (misses**2).sum() / (len(misses) - len(values))
        errors = np.sqrt(variance * ((axes.T / strengths) ** 2).sum(axis=1)) / lengths
        # Values from another way of fitting are less certain by their distance from the best.
        return np.hypot(errors, best / [*values.values()] - 1).tolist()


def possible_floors(outputs: np.ndarray) -> list[float]:
    """Targets of much the same size cannot tell even scatter from proportional scatter, and need not."""
    sizes = np.abs(outputs[outputs != 0])
    if not len(sizes) or sizes.max() < 5 * sizes.min():
        return [EVEN]
    return [EVEN, float(np.quantile(sizes, 0.4)), float(sizes.min())]


def _capped(misses: np.ndarray) -> np.ndarray:
    """One slip, or one row that was rounded more coarsely than the rest, must not pay for a term."""
    sizes = np.abs(misses)
    return np.minimum(sizes, _LARGEST_MISS * sizes.mean())


def _normalised(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    return columns / lengths, lengths


def _tree(expression: Expression) -> ast.expr:
    return ast.parse(to_source(expression), mode="eval").body
