"""For data that nothing fits exactly: the best expression of each size, and the one to recommend."""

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
_MOST_FORMS = 250
# A larger expression joins the front when it lowers the loss by at least this share.
_LEAST_GAIN = 0.01
# Below this, losses differ by rounding alone.
_SMALLEST_LOSS = 1e-24
# Beyond this many rows, any gain is significant, but a small one is still not worth a longer law.
_MOST_EVIDENCE = 300
# In nats: what it takes to name a part of an expression, and to prefer uneven scatter to even.
_OPERATION, _POWER, _FUNCTION, _UNEVEN = 1.0, 1.5, 4.0, 2.0


def description_length(fit: Fit, problem: Problem) -> float:
    """How briefly a fit describes the data, in nats: its own length plus that of its misses."""
    evidence = min(len(problem.outputs), _MOST_EVIDENCE)
    variable = math.log(1 + len(problem.variables))

    def length(part: Expression, depth: int) -> float:
        if part.is_number or part.is_Symbol:
            return variable * part.is_Symbol
        # The deeper a part lies within functions and sums, the more shapes it could have been bent into.
        own = _OPERATION * (sum(not each.is_number or part.is_Add for each in part.args) - 1)
        if part.is_Pow and part.exp.is_number:
            own = _POWER * ((abs(part.exp) != 1) + (not part.exp.is_Integer)) + (part.exp == -1) / 2
        elif not (part.is_Add or part.is_Mul):
            own = _FUNCTION * (1 + depth)
            depth += 1
        return own + sum(length(each, depth) for each in part.args)

    return (
        evidence / 2 * math.log(max(fit.unseen_loss, _SMALLEST_LOSS))
        + length(fit.expression, 0)
        + fit.coefficients * (1 + math.log(evidence) / 2)
    )


def candidates(landscape: Landscape, problem: Problem, *, linear: bool) -> tuple[list[Fit], float]:
    """The promising solutions and their simplifications, fitted under the floor that suits the scatter."""
    compared, symbols = problem.thinned(_COMPARED_ROWS), symbols_of(problem)
    seeds = [from_source(source, symbols) for source in _promising(landscape)]
    seeds += [sympy.Float(problem.outputs.mean() or 1.0)] * linear
    pools = [_Pool(compared, floor) for floor in possible_floors(compared.outputs)]

    def shortest(pool: _Pool) -> float:
        lengths = (description_length(fit, compared) for fit in map(pool.fit, seeds) if fit)
        return min(lengths, default=math.inf) + _UNEVEN * (pool.regression.floor != EVEN)

    pool = min(pools, key=shortest)
    pool.simplify()
    fits = [fit for fit in pool.fits.values() if fit and fit.coefficients <= problem.max_coefficients]
    return fits, pool.regression.floor


class _Pool:
    """Fits by their form, which is the expression whatever its coefficients."""

    def __init__(self, problem: Problem, floor: float) -> None:
        self.regression = Regression(problem, floor)
        self.fits: dict[Expression, Fit | None] = {}
        self._problem = problem
        self._columns = dict(zip(problem.names, problem.inputs, strict=True))

    def fit(self, expression: Expression) -> Fit | None:
        form = expression.xreplace(dict.fromkeys(expression.atoms(sympy.Float), sympy.Float(0.123)))
        if form not in self.fits:
            self.fits[form] = self.regression.fit(rescaled_sums(expression))
        return self.fits[form]

    def simplify(self) -> None:
        """Try each simplification of the fit with the shortest description, then of the next, and so on."""
        lengths: dict[Fit, float] = {}
        done: set[Fit] = set()
        while len(self.fits) < _MOST_FORMS:
            waiting = [fit for fit in self.fits.values() if fit and fit not in done]
            if not waiting:
                return
            lengths |= {fit: description_length(fit, self._problem) for fit in waiting if fit not in lengths}
            done.add(best := min(waiting, key=lengths.__getitem__))
            for simpler in self._simpler(best.expression):
                self.fit(simpler)

    def _simpler(self, expression: Expression) -> Iterator[Expression]:
        """Less one term, with one factor held constant, or with one coefficient made a simple number."""
        yield from without_each_term(expression)
        free_units = self._problem.free_units
        parts = list(dict.fromkeys(sympy.preorder_traversal(expression)))
        for product in (part for part in parts if part.is_Mul):
            for factor in product.args:
                # Only a pure number can go without changing the unit of the coefficient.
                if factor.free_symbols and (free_units or factor.as_base_exp()[0].is_Function):
                    typical = np.median(evaluate(to_source(factor), self._columns))
                    if 0 < abs(typical) < math.inf:
                        yield expression.xreplace({product: product / factor * sympy.Float(typical)})
        exponents = {part.exp for part in parts if part.is_Pow}
        for number in (part for part in parts if part.is_Float):
            if number in exponents:
                for simple in dict.fromkeys(
                    Fraction(float(number)).limit_denominator(most) for most in (2, 4)
                ):
                    yield expression.xreplace({number: sympy.Rational(simple)})
            elif not free_units and abs(abs(number) - 1) < 0.1:
                yield expression.xreplace({number: sympy.sign(number)})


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
