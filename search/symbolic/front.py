"""For data that nothing fits exactly: the best expression of each size, and the one to recommend."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
import pandas as pd
import sympy

from search.network.model import Landscape
from search.symbolic.algebra import (
    Expression,
    from_source,
    rescaled_sums,
    symbols_of,
    to_source,
    without_each_term,
)
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem
from search.symbolic.regression import EVEN, Fit, Regression, possible_floors

# Forms are compared on at most this many rows.
_COMPARED_ROWS = 2_000
_MOST_FORMS = 150
# A larger expression joins the front when it lowers the loss by at least this share.
_LEAST_GAIN = 0.01
# Below this, losses differ by rounding alone.
_SMALLEST_LOSS = 1e-24
# Beyond this many rows, any gain is significant, but a small one is still not worth a longer law.
_MOST_EVIDENCE = 300
# In nats: what it takes to name a part of an expression, and to prefer uneven scatter to even.
_OPERATION, _POWER, _FUNCTION, _UNEVEN = 1.0, 1.5, 4.0, 2.0
# In nats: forms as short as a straight line are too few to bend, and past that each step can meet a row.
_PLAIN_FORM, _CHOICE_PER_ROW = 5.0, 3.0
# Less than one, since leaving each row out in turn has charged for a coefficient already.
_ROWS_PER_COEFFICIENT = 2 / 3
# Coefficients that differ by less than this share may be one and the same.
_NEAR = 0.1
_PLAIN_POWERS = (-2, -1, 1, 2)
_LINEAR_NEAR_ZERO = (sympy.sin, sympy.tan, sympy.asin, sympy.atan, sympy.sinh, sympy.tanh)


def _evidence(problem: Problem) -> int:
    return min(len(problem.outputs), _MOST_EVIDENCE)


def description_length(fit: Fit, problem: Problem) -> float:
    """How briefly a fit describes the data, in nats: its own length plus that of its misses."""
    if fit.expression.is_number:
        return 0  # the lengths are relative to knowing the mean
    evidence = _evidence(problem)
    variable = math.log(1 + len(problem.variables))

    def length(part: Expression, depth: int) -> float:
        if part.is_number or part.is_Symbol:
            return variable * part.is_Symbol
        # The deeper a part lies within functions and sums, the more shapes it could have been bent into.
        own = _OPERATION * (sum(not each.is_number or part.is_Add for each in part.args) - 1)
        if part.is_Pow and part.exp.is_number:
            own = _POWER * ((abs(part.exp) != 1) + (not part.exp.is_Integer)) + (part.exp == -1) / 2
            own += 2 * math.log(max(abs(float(part.exp)) / 3, 1))
        elif not (part.is_Add or part.is_Mul):
            own = _FUNCTION * (1 + depth)
            depth += 1
        return own + sum(length(each, depth) for each in part.args)

    structure = length(fit.expression, 0)
    # A coefficient can be bent to meet one row, and so can a choice among enough forms. Only the rest vouch.
    used = _ROWS_PER_COEFFICIENT * fit.coefficients + max(structure - _PLAIN_FORM, 0) / _CHOICE_PER_ROW
    spare = max(1 - used / len(problem.outputs), 0)
    misses = evidence / 2 * math.log(max(fit.unexplained, _SMALLEST_LOSS))
    numbers = fit.coefficients * math.log(evidence) / 2
    if not problem.free_units:  # a factor of 0.9999 takes four digits to tell from none
        factors = {part.args[0] for part in fit.expression.atoms(sympy.Mul) if part.args[0].is_Float}
        gaps = (abs(abs(float(factor)) - 1) for factor in factors)
        numbers += sum(math.log(_NEAR / gap) for gap in gaps if 0 < gap < _NEAR)
    return max(misses, spare * misses) + structure + numbers


def candidates(landscape: Landscape, problem: Problem, *, linear: bool) -> tuple[list[Fit], float]:
    """The promising solutions and their simplifications, briefest first, and the floor of their fits."""
    compared, symbols = problem.thinned(_COMPARED_ROWS), symbols_of(problem)
    seeds = [from_source(source, symbols) for source in _promising(landscape)]
    seeds += [sympy.Float(problem.outputs.mean() or 1.0)] * linear
    pools = [_Pool(compared, floor) for floor in possible_floors(compared.outputs)]
    # A wrong form can make the scatter look uneven, so the choice is checked with the best forms found.
    for _ in range(2):
        pool = min(pools, key=lambda each: each.shortest_with(seeds))
        pool.simplify()
        seeds = [fit.expression for fit in pool.briefest()[:5]]
    fits = [fit for fit in pool.briefest() if fit.coefficients <= problem.max_coefficients]
    return fits, pool.regression.floor


class _Pool:
    """One fit of each form, which is an expression and its count of coefficients, whatever their values."""

    def __init__(self, problem: Problem, floor: float) -> None:
        self.regression = Regression(problem, floor)
        self._forms: set[tuple[Expression, int]] = set()
        self._problem = problem
        # For each variable, one symbol that stands for all with its units.
        symbols = symbols_of(problem)
        by_unit = {each.signature: symbols[each.name] for each in problem.variables}
        self._kinds = {symbols[each.name]: by_unit[each.signature] for each in problem.variables}
        self._lengths: dict[Fit, float] = {}
        self._changed: set[Fit] = set()
        self._columns = dict(zip(problem.names, problem.inputs, strict=True))

    def fit(self, expression: Expression) -> None:
        numbers = expression.atoms(sympy.Float)
        form = expression.xreplace(dict.fromkeys(numbers, sympy.Float(0.123))), len(set(map(abs, numbers)))
        if form not in self._forms:
            self._forms.add(form)
            if fit := self.regression.fit(rescaled_sums(expression)):
                self._lengths[fit] = description_length(fit, self._problem)

    def briefest(self) -> list[Fit]:
        return sorted(self._lengths, key=self._lengths.__getitem__)

    def shortest_with(self, expressions: Iterable[Expression]) -> float:
        """The shortest description once these are fitted too, on a scale that all floors share."""
        for expression in expressions:
            self.fit(expression)
        constant = _evidence(self._problem) / 2 * math.log(self.regression.constant_loss)
        uneven = _UNEVEN * (self.regression.floor != EVEN)
        return constant + uneven + min(self._lengths.values(), default=math.inf)

    def simplify(self) -> None:
        """Try each small change to the fit with the shortest description, then of the next, and so on."""
        while len(self._forms) < _MOST_FORMS:
            best = next((fit for fit in self.briefest() if fit not in self._changed), None)
            if best is None:
                return
            self._changed.add(best)
            for changed in self._changes(best.expression):
                self.fit(changed)

    def _changes(self, expression: Expression) -> Iterator[Expression]:
        yield from without_each_term(expression)
        for part in dict.fromkeys(sympy.preorder_traversal(expression)):
            yield from (expression.xreplace({part: simpler}) for simpler in self._simpler(part))
        if self._problem.free_units:  # the coefficient makes up whatever unit these need
            yield from self._with_fitted_power(expression)
            yield from self._as_parabola(expression)
            for term in sympy.Add.make_args(expression):
                yield from (expression - term + plainer for plainer in self._with_plain_trend(term))

    def _simpler(self, part: Expression) -> Iterator[Expression]:
        """What could stand in for a part, without giving a coefficient a unit that it may not have."""
        free_units = self._problem.free_units
        if part.is_Mul:
            for factor in part.args:
                if factor.free_symbols and (free_units or factor.as_base_exp()[0].is_Function):
                    typical = np.median(self._values(factor))
                    if 0 < abs(typical) < math.inf:
                        yield _without(part, [factor]) * sympy.Float(typical)
                elif factor.is_Float and not free_units and abs(abs(factor) - 1) < _NEAR:
                    yield sympy.sign(factor) * _without(part, [factor])
        elif part.is_Pow and part.exp.is_Float:
            for simple in dict.fromkeys(Fraction(float(part.exp)).limit_denominator(most) for most in (2, 4)):
                yield part.base ** sympy.Rational(simple)
        elif isinstance(part, _LINEAR_NEAR_ZERO):
            yield part.args[0]
        elif part.is_Add:
            terms = [each.as_coeff_Mul() for each in part.args]
            for (own, term), (other, twin) in itertools.combinations(terms, 2):
                comparable = not free_units or term.xreplace(self._kinds) == twin.xreplace(self._kinds)
                if comparable and own.is_Float and other.is_Float and 0 < abs(abs(own / other) - 1) < _NEAR:
                    yield part - own * term + sympy.sign(own) * abs(other) * term

    def _with_fitted_power(self, expression: Expression) -> Iterator[Expression]:
        """A product of powers with one exponent set free."""
        if expression.is_Mul and expression.args[0].is_Float:
            for base, exponent in (factor.as_base_exp() for factor in expression.args):
                if base.is_Symbol and base.is_positive and exponent.is_Rational:
                    yield expression / base**exponent * base ** sympy.Float(exponent * 1.001)

    def _as_parabola(self, expression: Expression) -> Iterator[Expression]:
        """A function of one variable may only stand in for a slight bend."""
        if len(expression.free_symbols) == 1 and expression.atoms(sympy.Function):
            [variable] = expression.free_symbols
            places = self._values(variable)
            if len(np.unique(places)) > 3:
                curve = np.polynomial.Polynomial.fit(places, self._problem.outputs, 2)
                for vertex in curve.deriv().roots():
                    bend = curve.deriv(2)(vertex) / 2
                    yield sympy.Float(curve(vertex)) + sympy.Float(bend) * (variable - vertex) ** 2

    def _with_plain_trend(self, term: Expression) -> Iterator[Expression]:
        """With the factors that hold one variable exchanged for the nearest x^a, exp(a*x) or exp(a/x).

        Over a short range these mimic each other, so the search may have settled on the wrong one.
        """
        factors = sympy.Mul.make_args(term)
        for variable in sorted(term.free_symbols, key=str):
            own = [
                each for each in factors if each.free_symbols == {variable} and self._values(each).min() > 0
            ]
            trend = sympy.Mul(*own)
            if not own or any(trend == variable**power for power in _PLAIN_POWERS):
                continue
            logarithms = self._values(sympy.log(trend))
            for axis in [variable, *[1 / variable, sympy.log(variable)] * bool(variable.is_positive)]:
                places = self._values(axis)
                with np.errstate(all="ignore"):
                    slope = np.cov(places, logarithms, ddof=0)[0, 1] / places.var()
                    scale = np.exp(logarithms.mean() - slope * places.mean())
                if 0 < abs(slope * scale) < math.inf:
                    shape = variable ** sympy.Float(slope) if axis.has(sympy.log) else sympy.exp(slope * axis)
                    yield _without(term, own) * sympy.Float(scale) * shape

    def _values(self, part: Expression) -> np.ndarray:
        return evaluate(to_source(part), self._columns)


def _without(product: Expression, factors: list[Expression]) -> Expression:
    """Dividing would not do: SymPy does not always cancel fitted exponents."""
    return sympy.Mul(*(each for each in sympy.Mul.make_args(product) if each not in factors))


def _promising(landscape: Landscape) -> list[str]:
    """Solutions that no smaller one beats; then twice more of the rest, counting functions as large."""
    columns = ["size", "fitness", "expression"]
    tables = [table[columns] for table in (landscape.optima, landscape.members) if len(table)]
    left = pd.concat(tables, ignore_index=True)
    left = left[left["fitness"] < 1e30]
    functions = left["expression"].str.count(r"\w\(") - left["expression"].str.count(r"sqrt\(")
    chosen = []
    for weight in (0, _FUNCTION, _FUNCTION):
        left = left.assign(weight=left["size"] + weight * functions[left.index]).sort_values(
            ["weight", "fitness"]
        )
        is_record = left["fitness"] < (1 - _LEAST_GAIN) * left["fitness"].cummin().shift(fill_value=math.inf)
        chosen += left["expression"][is_record].tolist()
        left = left[~left["fitness"].astype(np.float32).isin(left["fitness"][is_record].astype(np.float32))]
    return chosen


def undominated(fits: Iterable[Fit], *, keep: Fit) -> list[Fit]:
    """The fits that no smaller one matches, smallest first. `keep` stands in for all of its size."""
    front: list[Fit] = []
    for fit in sorted(fits, key=lambda each: (each.size, each is not keep, each.loss)):
        best = min((each.loss for each in front), default=math.inf)
        is_record = fit.loss < (1 - _LEAST_GAIN) * best and best > _SMALLEST_LOSS
        if fit is keep or (is_record and fit.size != keep.size):
            front.append(fit)
    return front
