"""Removes what rounding left in a fitted expression, checking each change against the data."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
import sympy

from search.errors import LonscapeError
from search.symbolic.algebra import Expression, to_source, without_each_term
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem
from search.symbolic.scoring import HIT_ERROR, error_of, row_scales, target_of

_CLOSED_FORMS = [
    sympy.S.One,
    *(sympy.pi**power for power in (1, -1, 2, -2, 3, -3)),
    *(sympy.sqrt(square) for square in (2, 3, sympy.pi, 1 / sympy.pi, 2 * sympy.pi, 2 / sympy.pi)),
]
_CLOSED_VALUES = [float(form) for form in _CLOSED_FORMS]
# A simple fraction's numerator times its denominator is at most this.
_SIMPLE = 360


class Judge:
    """Tells whether a changed expression fits the data as well as the original did."""

    def __init__(self, problem: Problem, original: str) -> None:
        self._columns = dict(zip(problem.names, problem.inputs, strict=True))
        self._target = target_of(problem, linear=False)
        self._scales = row_scales(problem.outputs)
        self._errors = self._measure(original, {})
        self.is_exact = self._errors[0] < HIT_ERROR

    def accepts(
        self, changed: Expression, values: Mapping[str, float] | None = None, *, floor: float = 1e-22
    ) -> bool:
        """Errors below `floor` count as equal."""
        errors = self._measure(to_source(changed), values or {})
        if not self.is_exact:
            return errors[0] <= 1.002 * self._errors[0] < math.inf and errors[1] <= 1.05 * self._errors[1]
        # Least squares also fits the rounding of the data, so the true law has a somewhat larger error.
        close = all(
            error <= max(10 * before, floor) for error, before in zip(errors, self._errors, strict=True)
        )
        return close and errors[0] < HIT_ERROR

    def _measure(self, source: str, values: Mapping[str, float]) -> tuple[float, float]:
        """The error, and the like with each row's miss measured against that row's size."""
        try:
            prediction = evaluate(
                source, self._columns | {name: np.asarray(value) for name, value in values.items()}
            )
        except LonscapeError:  # SymPy has brought in a name of its own, such as that of infinity
            return math.inf, math.inf
        with np.errstate(all="ignore"):
            relative = float(np.mean(((prediction - self._target.values) / self._scales) ** 2))
        return error_of(prediction, self._target), relative


def tidied(expression: Expression, judge: Judge) -> Expression:
    """Without terms that do nothing, and with coefficients such as 2π in closed form."""
    while expression.has(sympy.Float):
        shorter = next(filter(judge.accepts, without_each_term(expression)), None)
        if shorter is None:
            break
        expression = shorter
    # In a fit to noisy data, a coefficient that comes near a closed form does so by chance.
    tolerance = 1e-5 if judge.is_exact else 1e-13
    kept: list[Expression] = []
    for number in sorted(expression.atoms(sympy.Float)):
        twins = [
            sympy.sign(number) * each for each in kept if math.isclose(abs(number), each, rel_tol=tolerance)
        ]
        changes = (
            expression.xreplace({number: each}) for each in [*_closed_forms(float(number), tolerance), *twins]
        )
        expression = next(filter(judge.accepts, changes), expression)
        kept.append(abs(number))
    return expression


def _closed_forms(number: float, tolerance: float) -> list[Expression]:
    found = []
    for form, value in zip(_CLOSED_FORMS, _CLOSED_VALUES, strict=True) if abs(number) < 1e6 else ():
        ratio = Fraction(number / value).limit_denominator(_SIMPLE)
        if 0 < abs(ratio.numerator) * ratio.denominator <= _SIMPLE and math.isclose(
            ratio * value, number, rel_tol=tolerance
        ):
            found.append(sympy.Rational(ratio.numerator, ratio.denominator) * form)
    return found
