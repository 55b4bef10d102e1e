"""Gives each coefficient of an expression the unit that makes the equation's units agree."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import sympy

from search.symbolic.algebra import Expression
from search.symbolic.problem import Problem, Variable
from search.symbolic.units import DIMENSIONLESS, Unit, parse_unit


class Quantity(NamedTuple):
    value: float  # positive, in its unit
    unit: Unit


class Quantities:
    """An expression laid out for reading, with a symbol for each coefficient.

    A coefficient's unit is made of the user's own, such as km/(s*Mpc), so the equation holds in any units.
    """

    def __init__(self, expression: Expression, values: Mapping[Expression, float], problem: Problem) -> None:
        self._units = {variable.name: _unit_of(variable) for variable in problem.variables}
        self._values = values
        self._prefix = "q" + "_" * max(map(len, problem.names))
        self.by_name: dict[str, Quantity] = {}
        self.expression = self._in_unit(expression, _unit_of(problem.target))

    def _split(self, term: Expression) -> tuple[Expression, list[Expression]]:
        """A term's constant part, and its other factors."""
        factors = term.as_ordered_factors()
        varying = [factor for factor in factors if factor.free_symbols - self._values.keys()]
        return sympy.Mul(*(factor for factor in factors if factor not in varying)), varying

    def _is_fitted(self, term: Expression) -> bool:
        return bool(self._split(term)[0].free_symbols)

    def _in_unit(self, expression: Expression, wanted: Unit) -> Expression:
        if expression.is_Add:
            terms = sorted(
                expression.as_ordered_terms(),
                key=lambda term: (
                    bool(self._split(term)[0].xreplace(self._values) < 0),
                    not self._split(term)[1],
                ),
            )
            return sympy.Add(*(self._in_unit(term, wanted) for term in terms), evaluate=False)
        constant, factors = self._split(expression)
        # With no coefficient in front, a sum whose terms all have one takes up the unit that is missing.
        sums = [
            factor
            for factor in ([] if constant.free_symbols else factors)
            if (base := factor.as_base_exp())[0].is_Add
            and base[1].is_Rational
            and all(map(self._is_fitted, base[0].args))
        ]
        laid_out = {}
        for factor in factors:
            if factor not in sums[:1]:
                laid_out[factor], unit = self._natural(factor)
                wanted /= unit
        for factor in sums[:1]:
            base, exponent = factor.as_base_exp()
            laid_out[factor], wanted = (
                _power(self._in_unit(base, wanted ** (1 / Fraction(exponent))), exponent),
                Unit(),
            )
        return _product(self._coefficient(constant, wanted), [laid_out[factor] for factor in factors])

    def _natural(self, expression: Expression) -> tuple[Expression, Unit]:
        """The layout of a part whose unit is its own choice, and that unit."""
        if expression.is_Symbol:
            return expression, self._units[expression.name]
        if expression.is_Pow and not expression.exp.free_symbols - self._values.keys():
            base, unit = self._natural(expression.base)
            exponent = Fraction(float(expression.exp.xreplace(self._values))).limit_denominator(10**6)
            return _power(base, self._in_unit(expression.exp, Unit())), unit**exponent
        if isinstance(expression, sympy.Abs):
            inner, unit = self._natural(expression.args[0])
            return sympy.Abs(inner, evaluate=False), unit
        if expression.is_Add or expression.is_Mul:
            leader = min(sympy.Add.make_args(expression), key=self._is_fitted)
            known, unit = dict(self.by_name), Unit()
            for factor in self._split(leader)[1]:
                unit *= self._natural(factor)[1]
            self.by_name = known  # that was only to learn the unit
            return self._in_unit(expression, unit), unit
        return expression.func(
            *(self._in_unit(part, Unit()) for part in expression.args), evaluate=False
        ), Unit()

    def _coefficient(self, constant: Expression, unit: Unit) -> list[Expression]:
        unit = Unit() if unit.signature == DIMENSIONLESS else Unit(unit.powers)
        if constant == 0 or not (constant.free_symbols or unit.powers):
            return [factor for factor in sympy.Mul.make_args(constant) if factor != 1]
        value = float(constant.xreplace(self._values))
        name = f"{self._prefix}{len(self.by_name)}"
        self.by_name[name] = Quantity(abs(value) / unit.factor, unit)
        return [*([sympy.S.NegativeOne] if value < 0 else []), sympy.Symbol(name)]


def _unit_of(variable: Variable) -> Unit:
    unit = parse_unit(variable.unit)
    return parse_unit("K") if unit.offset else Unit() if unit.signature == DIMENSIONLESS else unit


def _power(base: Expression, exponent: Expression) -> Expression:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False)


def _product(coefficient: list[Expression], factors: list[Expression]) -> Expression:
    """Several square roots go under one sign."""
    roots = [factor for factor in factors if factor.is_Pow and factor.exp.is_Rational and factor.exp.q == 2]
    if len(roots) > 1:
        inside = sympy.Mul(*(_power(root.base, 2 * root.exp) for root in roots), evaluate=False)
        factors = [*(factor for factor in factors if factor not in roots), _power(inside, sympy.S.Half)]
    return sympy.Mul(*coefficient, *factors, evaluate=False)
