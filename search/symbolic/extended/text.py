"""A fitted solution as Python source."""

import math
import re
from collections.abc import Sequence

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.functions import (
    EXP,
    EXP_LESS_ONE,
    EXP_PLUS_ONE,
    EXPONENTIAL,
    FUNCTIONS,
    LINKS,
    LOG,
    LOG_ONE_PLUS,
    ONE_PLUS,
    PLAIN,
)
from search.symbolic.extended.solution import ABOVE, BELOW, BESIDE, Factor, Term, as_fraction, term_weight

Powers = list[tuple[str, float]]
Sum = Sequence[tuple[float, Term]]
_DECIMAL = re.compile(r"(?<![\w.])\d+\.\d+(?:e[-+]\d+)?")
_AFTER_POWER = {EXP: "({})", EXP_LESS_ONE: "({} - 1)", EXP_PLUS_ONE: "({} + 1)"}


def rounded(expression: str) -> str:
    return _DECIMAL.sub(lambda number: f"{float(number[0]):.4g}", expression)


class Writer:
    def __init__(self, fit: Fit, names: Sequence[str], positive: Sequence[bool]) -> None:
        """`positive` says which variables are, on every row."""
        self._fit, self._names, self._positive = fit, names, positive
        self._parameters: list[float] = fit.parameters.tolist()
        self._scales = dict(
            zip(reversed(fit.solution.fitted_factors), reversed(self._parameters), strict=False)
        )

    def tree_and_expression(self) -> tuple[str, str]:
        """Without the intercept, and with it."""
        solution = self._fit.solution
        values = iter(self._parameters)
        sums = [[(next(values), term) for term in side] for side in solution.sides]
        intercept = [_number(next(values))] if solution.intercept else []
        if not solution.numerator:
            return intercept[0], intercept[0]
        beside = [self._sum(sums[BESIDE])] if solution.beside else []
        tree = _joined([*beside, self._linked(sums[ABOVE], sums[BELOW])])
        return tree, _joined([tree, *intercept])

    def _linked(self, above: Sum, below: Sum) -> str:
        solution, sign = self._fit.solution, self._fit.sign
        if solution.link == EXPONENTIAL and not below:
            return self._exponential(above)
        inner = self._sum(above)
        if below:
            inner = f"{f'({inner})' if len(above) > 1 else inner}/({_joined(['1', self._sum(below)])})"
        linked = LINKS[solution.link].template.format(inner)
        if solution.link == EXPONENTIAL:
            return _product(sign, [*self._powers(solution.outer), (linked, 1)])
        return linked if solution.link == PLAIN or sign > 0 else f"-{linked}"

    def _exponential(self, terms: Sum) -> str:
        """The constant under the exponential is a coefficient, and c·log(u) is a power of u."""
        coefficient, powers, remaining = self._fit.sign, self._powers(self._fit.solution.outer), []
        for value, term in terms:
            if term.is_constant and abs(value) < 300:
                coefficient *= math.exp(value)
            elif power := self._as_power(abs(value), term):
                powers.append((power, math.copysign(1, value)))
            else:
                remaining.append((value, term))
        return _product(coefficient, [*powers, *([(f"exp({self._sum(remaining)})", 1)] * bool(remaining))])

    def _as_power(self, coefficient: float, term: Term) -> str | None:
        """exp(coefficient * term), if the term is a monomial times a logarithm."""
        if len(term.factors) != 1:
            return None
        factor, power = term.factors[0]
        if power != 1 or factor.function not in (LOG, LOG_ONE_PLUS):
            return None
        exponent = self._sum([(coefficient, Term(term.exponents))])
        return f"{_bare(self._factor(factor).removeprefix('log'))}**{_bare(f'({exponent})')}"

    def _sum(self, terms: Sum) -> str:
        ordered = sorted(terms, key=lambda each: (each[0] < 0, term_weight(each[1])))
        return _joined([_product(value, self._powers(term)) for value, term in ordered])

    def _powers(self, term: Term) -> Powers:
        monomial, factors = Term(term.exponents), []
        for factor, power in term.factors:
            divisor = self._divisor(factor, power)
            if divisor and term_weight(cleared := monomial.times(divisor, -power)) < term_weight(monomial):
                # x·(1 + y/x) reads better as (x + y), and holds where x is 0.
                parts = [(value, part.times(divisor)) for value, part in self._argument(factor)]
                monomial = cleared
                factors.append((f"({self._sum([(1, divisor), *parts])})", power))
            else:
                factors.append((self._factor(factor), power))
        return [
            (name, power) for name, power in zip(self._names, monomial.exponents, strict=True) if power
        ] + factors

    def _divisor(self, factor: Factor, power: float) -> Term | None:
        """The common denominator inside a factor 1 + u, if it may be moved out."""
        if factor.function != ONE_PLUS:
            return None
        columns = zip(*(part.exponents for _, part in factor.argument.parts), strict=True)
        divisor = tuple(max(0.0, -min(column)) for column in columns)
        safe = power == int(power) or all(map(lambda own, sure: sure or not own, divisor, self._positive))
        return Term(divisor) if safe else None

    def _argument(self, factor: Factor) -> Sum:
        scale = self._scales.get(factor, factor.scale)
        return [(scale * sign, part) for sign, part in factor.argument.parts]

    def _factor(self, factor: Factor) -> str:
        argument = self._argument(factor)
        if factor.function in _AFTER_POWER and len(argument) == 1 and (power := self._as_power(*argument[0])):
            return _AFTER_POWER[factor.function].format(power)
        return FUNCTIONS[factor.function].template.format(self._sum(argument)).replace("+ -", "- ")


def _product(coefficient: float, powers: Powers) -> str:
    above = [_power(base, power) for base, power in powers if power > 0]
    below = [_power(base, -power) for base, power in powers if power < 0]
    text = "*".join(above if above and abs(coefficient) == 1 else [_number(abs(coefficient)), *above])
    if below:
        text += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return f"-{text}" if coefficient < 0 else text


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _bare(bracketed: str) -> str:
    """Without its brackets, if they hold one name or number."""
    return bracketed[1:-1] if re.fullmatch(r"\([\w.]+\)", bracketed) else bracketed


def _power(base: str, power: float) -> str:
    if power == 1:
        return base
    if power == 0.5:
        return f"sqrt{base}" if base.startswith("(") else f"sqrt({base})"
    return f"{base}**{power:g}" if 2 * power == int(2 * power) else f"{base}**({as_fraction(power)})"


def _joined(terms: Sequence[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ")
