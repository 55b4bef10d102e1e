"""For data that nothing fits exactly: the best expression of each size, and the one to recommend."""

import ast
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import sympy
from scipy.optimize import least_squares

from search.errors import LonscapeError
from search.network.model import Landscape
from search.symbolic.algebra import (
    Expression,
    from_source,
    name_coefficients,
    size_of,
    symbols_of,
    to_source,
    without_each_term,
)
from search.symbolic.formula import value_of
from search.symbolic.problem import Problem
from search.symbolic.scoring import error_of, target_of

# Forms are compared on at most this many rows.
_COMPARED_ROWS = 1_000
_MOST_REFITS = 400
# A larger expression joins the front when it lowers the error by at least this share.
_LEAST_GAIN = 0.01
# Below this, errors differ by rounding alone.
_SMALLEST_ERROR = 1e-24
# Beyond this many rows, any gain is significant, but a small one is still not worth a longer law.
_MOST_EVIDENCE = 200


@dataclass(frozen=True)
class Fit:
    expression: Expression
    size: int
    coefficients: int
    error: float
    held_out_error: float | None = None


class Fitter:
    """Fits the coefficients of expressions to one problem's rows."""

    def __init__(self, problem: Problem) -> None:
        self._columns = dict(zip(problem.names, problem.inputs, strict=True))
        self.target = target_of(problem, linear=False)

    def predict(self, expression: Expression) -> np.ndarray:
        return value_of(_tree(expression), self._columns)

    def fit(self, expression: Expression) -> Fit:
        """Least squares, from the coefficients that it has. What cannot be evaluated has infinite error."""
        named, start = name_coefficients(expression)
        tree, sizes = _tree(named), np.array([*start.values()])

        def misses(multipliers: np.ndarray) -> np.ndarray:
            # Coefficients in SI units differ by many powers of ten, so multiples of them are fitted.
            values = {symbol.name: value for symbol, value in zip(start, multipliers * sizes, strict=True)}
            with np.errstate(all="ignore"):
                scaled = (value_of(tree, self._columns | values) - self.target.values) / math.sqrt(
                    self.target.variance
                )
            return np.clip(np.nan_to_num(scaled, nan=1e50), -1e50, 1e50)

        try:
            if 0 < len(start) <= len(self.target.values):
                best = least_squares(
                    misses, np.ones(len(start)), method="lm", max_nfev=15 * (len(start) + 1)
                ).x
                expression = named.xreplace(dict(zip(start, map(sympy.Float, best * sizes), strict=True)))
            error = error_of(self.predict(expression), self.target)
        except LonscapeError:  # SymPy has brought in a name of its own, such as that of infinity
            return Fit(expression, 0, 0, math.inf)
        return Fit(expression, size_of(expression), len(start), error)


def _tree(expression: Expression) -> ast.expr:
    return ast.parse(to_source(expression), mode="eval").body


def front_of(landscape: Landscape, problem: Problem, *, linear: bool) -> list[Fit]:
    """The front of the visited solutions and of what is left of them as terms are removed, smallest first."""
    fitter, symbols = Fitter(problem.thinned(_COMPARED_ROWS)), symbols_of(problem)
    fits: dict[Expression, Fit] = {}

    def fit_once(expression: Expression) -> Fit:
        form = expression.xreplace(dict.fromkeys(expression.atoms(sympy.Float), sympy.Float(0.123)))
        if form not in fits:
            fits[form] = fitter.fit(expression)
        return fits[form]

    if linear:
        fit_once(sympy.Float(fitter.target.mean or 1.0))
    for fit in [fit_once(from_source(source, symbols)) for source in _promising(landscape)]:
        while len(fits) < _MOST_REFITS and fit.error < math.inf:
            if not (shorter := [fit_once(each) for each in without_each_term(fit.expression)]):
                break
            best = min(shorter, key=lambda each: each.error)
            if best.size >= fit.size:
                break
            fit = best
    return undominated(fit for fit in fits.values() if fit.coefficients <= problem.max_coefficients)


def _promising(landscape: Landscape) -> list[str]:
    """Solutions that no smaller one beats, and those that only such solutions beat."""
    columns = ["size", "fitness", "expression"]
    tables = [table[columns] for table in (landscape.optima, landscape.members) if len(table)]
    left = pd.concat(tables, ignore_index=True).sort_values(["size", "fitness"], kind="stable")
    left = left[np.isfinite(left["fitness"])]
    chosen = []
    for _ in range(2):
        is_record = left["fitness"] < (1 - _LEAST_GAIN) * left["fitness"].cummin().shift(fill_value=math.inf)
        chosen += left["expression"][is_record].tolist()
        left = left[~left["fitness"].astype(np.float32).isin(left["fitness"][is_record].astype(np.float32))]
    return chosen


def undominated(fits: Iterable[Fit]) -> list[Fit]:
    front: list[Fit] = []
    for fit in sorted(fits, key=lambda each: (each.size, each.error)):
        best = front[-1].error if front else math.inf
        if fit.error < (1 - _LEAST_GAIN) * best and best > _SMALLEST_ERROR:
            front.append(fit)
    return front


def refitted(front: Iterable[Fit], problem: Problem, held_out: np.ndarray | None) -> list[Fit]:
    """Score each fit as it stands on the held-out rows, then fit it to all rows."""
    whole, rough = Fitter(problem), Fitter(problem.thinned(50 * _COMPARED_ROWS))
    fits = []
    for before in front:
        fit = rough.fit(before.expression)
        if fit.error == math.inf:
            continue
        fit = replace(fit, error=error_of(whole.predict(fit.expression), whole.target))
        if held_out is not None:
            prediction = np.broadcast_to(whole.predict(before.expression), problem.outputs.shape)[held_out]
            unseen = whole.target._replace(values=problem.outputs[held_out])
            fit = replace(fit, held_out_error=error_of(prediction, unseen))
        fits.append(fit)
    return undominated(fits)


def recommended(front: Iterable[Fit], rows: int) -> Fit:
    """The fit that describes the data most briefly: its own length plus that of its misses, in nats."""
    evidence = min(rows, _MOST_EVIDENCE)

    def length(fit: Fit) -> float:
        # Generalised cross-validation: what the error would be on new rows, given the coefficients fitted.
        error = max(fit.error, _SMALLEST_ERROR) / (1 - fit.coefficients / rows) ** 2
        return (
            evidence / 2 * math.log(error)
            + fit.size * math.log(10)
            + fit.coefficients / 2 * math.log(evidence)
        )

    return min(front, key=length)
