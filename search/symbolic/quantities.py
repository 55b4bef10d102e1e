"""Gives each coefficient of an expression the unit that makes the equation's units agree."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import sympy

from search.symbolic.algebra import Expression
from search.symbolic.problem import Problem, Variable
from search.symbolic.units import DIMENSIONLESS, Unit, parse_unit


class Quantity(NamedTuple):
    value: float | None  # positive, in its unit; None for the unit alone
    unit: Unit
    is_fitted: bool = False

    @property
    def in_si(self) -> float:
        return (1 if self.value is None else self.value) * self.unit.factor


class Quantities:
    """An expression laid out for reading, with a symbol for each coefficient.

    A coefficient's unit is made of the user's own, such as km/(s*Mpc), so the equation holds in any units.
    """

    def __init__(self, expression: Expression, values: Mapping[Expression, float], problem: Problem) -> None:
        self._units = {variable.name: unit_of(variable) for variable in problem.variables}
        # People write G*m and k_B*T, but m*g and m*c^2.
        leads = (np.ptp(problem.inputs, axis=1) == 0) & ~np.isin(problem.names, ("c", "g"))
        self._places = {name: -1 if leads[place] else place for place, name in enumerate(problem.names)}
        self._values, self._free_units = values, problem.free_units
        self._prefix = "q" + "_" * max(map(len, problem.names))
        self.by_name: dict[str, Quantity] = {}
        self.expression = self._in_unit(expression, unit_of(problem.target))

    def _columns(self, part: Expression) -> list[int]:
        return sorted(self._places[symbol.name] for symbol in part.free_symbols - self._values.keys())

    def _split(self, term: Expression) -> tuple[Expression, list[Expression]]:
        """A term's constant part, and its other factors: variables in the user's order, sums, functions."""

        def place(factor: Expression) -> tuple[bool, bool, list[int]]:
            base = factor.base if factor.is_Pow else factor
            return not (base.is_Symbol or base.is_Add), not base.is_Symbol, self._columns(factor)

        factors = term.as_ordered_factors()
        varying = sorted(filter(self._columns, factors), key=place)
        return sympy.Mul(*(factor for factor in factors if factor not in varying)), varying

    def _has_number(self, term: Expression) -> bool:
        return self._split(term)[0] not in (1, -1)

    def _term_order(self, term: Expression) -> tuple[bool, bool, bool, list[int]]:
        """As in 1 + a + b + 0.5 - c."""
        return self._is_negative(term), term != 1, not self._columns(term), self._columns(term)

    def _is_negative(self, term: Expression) -> bool:
        return bool(self._split(term)[0].xreplace(self._values) < 0)

    def _in_unit(self, expression: Expression, wanted: Unit) -> Expression:
        if expression.is_Add:
            terms = sorted(expression.as_ordered_terms(), key=self._term_order)
            return sympy.Add(*(self._in_unit(term, wanted) for term in terms), evaluate=False)
        constant, factors = self._split(expression)
        if self._is_negative(expression):  # -a*(b - c) reads better as a*(c - b)
            for place, factor in enumerate(factors):
                base, exponent = factor.as_base_exp()
                if base.is_Add and exponent in (1, -1) and any(map(self._is_negative, base.args)):
                    constant, factors[place] = -constant, (-base) ** exponent
                    break
        # With no coefficient in front, a sum whose terms all have one takes up the unit that is missing.
        sums = [
            factor
            for factor in ([] if self._has_number(expression) else factors)
            if (base := factor.as_base_exp())[0].is_Add
            and base[1].is_Rational
            and all(map(self._has_number, base[0].args))
        ]
        laid_out = {}
        for factor in factors:
            if factor not in sums[:1]:
                laid_out[factor], unit = self._natural(factor)
                wanted /= unit
        for factor in sums[:1]:
            base, exponent = factor.as_base_exp()
            laid_out[factor] = _power(self._in_unit(base, wanted ** (1 / Fraction(exponent))), exponent)
            wanted = Unit()
        return _product(self._coefficient(constant, wanted), [laid_out[factor] for factor in factors])

    def _natural(self, expression: Expression) -> tuple[Expression, Unit]:
        """The layout of a part whose unit is its own choice, and that unit."""
        if expression.is_Symbol:
            return expression, self._units[expression.name]
        if expression.is_Pow and not self._columns(expression.exp):
            base, unit = self._natural(expression.base)
            if expression.exp.is_Rational and expression.exp.q % 5:
                return _power(base, expression.exp), unit ** Fraction(expression.exp)
            exponent = float(expression.exp.xreplace(self._values))
            power = self._symbol(Quantity(abs(exponent), Unit(), not expression.exp.is_number))
            power = power if exponent > 0 else -power
            if expression.exp.is_Rational and not self._free_units:
                return _power(base, power), unit ** Fraction(expression.exp)
            if unit.signature == DIMENSIONLESS:
                return _power(base, power), Unit(scale=unit.scale**exponent)
            # Nobody wants kPa^0.3712, so such a power is taken of a pure number.
            base = _product([], [base, self._per(Unit(unit.powers))])
            return _power(base, power), Unit(scale=unit.factor**exponent)
        if isinstance(expression, sympy.Abs):
            inner, unit = self._natural(expression.args[0])
            return sympy.Abs(inner, evaluate=False), unit
        if expression.is_Add or expression.is_Mul:
            terms = sympy.Add.make_args(expression)
            leader = min(terms, key=lambda term: (self._has_number(term), term.is_number))
            known, unit = dict(self.by_name), Unit()
            for factor in self._split(leader)[1]:
                unit *= self._natural(factor)[1]
            self.by_name = known  # that was only to learn the unit
            return self._in_unit(expression, unit), unit
        arguments = (self._in_unit(part, Unit()) for part in expression.args)
        return expression.func(*arguments, evaluate=False), Unit()

    def _coefficient(self, constant: Expression, wanted: Unit) -> list[Expression]:
        unit = Unit() if wanted.signature == DIMENSIONLESS else Unit(wanted.powers)
        if constant == 0 or not (constant.free_symbols or unit.powers or wanted.scale != 1):
            return [factor for factor in sympy.Mul.make_args(constant) if factor != 1]
        signed = float(constant.xreplace(self._values))
        sign = [sympy.S.NegativeOne] if signed < 0 else []
        value = abs(signed) / (unit.factor * wanted.scale)
        if math.isclose(value, 1, rel_tol=1e-14) and [*unit.powers.values()] == [-1]:
            return [*sign, self._per(unit**-1)]
        return [*sign, self._symbol(Quantity(value, unit, bool(constant.free_symbols)))]

    def _per(self, unit: Unit) -> Expression:
        return _power(self._symbol(Quantity(None, unit)), -1)

    def _symbol(self, quantity: Quantity) -> Expression:
        name = f"{self._prefix}{len(self.by_name)}"
        self.by_name[name] = quantity
        return sympy.Symbol(name)


def unit_of(variable: Variable) -> Unit:
    """The unit that coefficients are given in: the user's, without a number in front or an offset."""
    unit = parse_unit(variable.unit)
    return (
        parse_unit("K") if unit.offset else Unit() if unit.signature == DIMENSIONLESS else Unit(unit.powers)
    )


def _power(base: Expression, exponent: Expression) -> Expression:
    return base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False)


def _product(coefficient: list[Expression], factors: list[Expression]) -> Expression:
    """Several square roots go under one sign."""
    roots = [factor for factor in factors if factor.is_Pow and factor.exp.is_Rational and factor.exp.q == 2]
    if len(roots) > 1:
        inside = sympy.Mul(*(_power(root.base, 2 * root.exp) for root in roots), evaluate=False)
        factors = [*(factor for factor in factors if factor not in roots), _power(inside, sympy.S.Half)]
    return sympy.Mul(*coefficient, *factors, evaluate=False)
