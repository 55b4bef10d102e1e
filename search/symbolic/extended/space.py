"""Everything that the descents of one search share."""

from typing import Any, NamedTuple

import numpy as np

from search.symbolic.extended.fitting import Fit, Fitter
from search.symbolic.extended.functions import ARC_SINE, EXPONENTIAL, LINKS, PLAIN, RECIPROCAL, undo_link
from search.symbolic.extended.lattice import Lattice
from search.symbolic.extended.library import Library
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.settling import Settler
from search.symbolic.extended.solution import Solution, constant_term
from search.symbolic.extended.text import Writer
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem
from search.symbolic.units import DIMENSIONLESS

SAMPLE_ROWS = 128
_FITTED_ROWS = 8192
# A smaller budget gets smaller tables, so that descents still end.
FULL_LIBRARY_BUDGET = 2_000_000


class Visit(NamedTuple):
    """A solution as it is stored. Its error is that of its expression, on every row."""

    fit: Fit
    tree: str
    expression: str


class Space:
    """Moves are chosen on a sample of the rows, and every visited solution is judged on all of them."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem, self.settings = problem, settings
        self.one = constant_term(len(problem.variables))
        constant = np.ptp(problem.inputs, axis=1) == 0
        signatures = [variable.signature for variable in problem.variables]
        self.lattice = strict = Lattice(signatures, problem.target.signature, constant)
        if problem.free_units:
            self.lattice = Lattice([DIMENSIONLESS] * len(signatures), DIMENSIONLESS, constant)

        order = _sampling_order(problem)
        half_rows = problem.take(order).max_coefficients
        price = max(0.03, 1 / max(half_rows, 1))
        self._judge = self._final_fitter = Fitter(problem, price)
        if len(problem.outputs) > _FITTED_ROWS:
            self._final_fitter = Fitter(problem.take(order), price)
        self.fitter = self._final_fitter
        if len(order) > SAMPLE_ROWS:
            self.fitter = Fitter(problem.take(order[:SAMPLE_ROWS]), price)
        self.inputs, self.outputs = self.fitter.values.inputs, self.fitter.outputs

        angle = problem.target.signature == DIMENSIONLESS
        self.settler = Settler(self.fitter, half_rows=half_rows, unitless=angle or problem.free_units)
        share = min(1, settings.evaluations / FULL_LIBRARY_BUDGET)
        self.library = Library(self.fitter.values, self.lattice, strict, share)
        self.links = [
            link
            for link in range(len(LINKS) if angle else ARC_SINE)
            if link == EXPONENTIAL or np.isfinite(self.under_link(link)).mean() > 0.9
        ]
        self._positive = (problem.inputs.min(axis=1) > 0).tolist()
        # These hold pure functions of a solution, so threads may fill them in any order.
        self._visits: dict[Solution, Visit | None] = {}
        self.steps: dict[Solution, Any] = {}
        self.shortened: dict[Solution, tuple[Fit, int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self.problem, self.settings)

    @property
    def variance(self) -> float:
        return self._judge.target.variance

    def under_link(self, link: int) -> np.ndarray:
        """What the link would have to be given to return the outputs."""
        signed = link not in (PLAIN, RECIPROCAL) and link < ARC_SINE and np.sign(self.outputs).sum() < 0
        return np.array([undo_link(link, -output if signed else output) for output in self.outputs.tolist()])

    def visit(self, sampled: Fit) -> tuple[Visit | None, int]:
        """What to store for a fit on the sample, and the evaluations that the further rows count as."""
        solution = sampled.solution
        if solution not in self._visits:
            fit = sampled if self.fitter is self._final_fitter else self._final_fitter.fit(solution)
            self._visits[solution] = self._written(fit) if fit else None
        if self.fitter is self._final_fitter:
            return self._visits[solution], 0
        fitting = len(self._final_fitter.outputs) * solution.coefficients // 10
        return self._visits[solution], fitting + len(self.problem.outputs) * solution.weight // 500

    def _written(self, fit: Fit) -> Visit | None:
        problem = self.problem
        tree, expression = Writer(fit, problem.names, self._positive).tree_and_expression()
        prediction = np.empty(len(problem.outputs))
        prediction[:] = evaluate(expression, dict(zip(problem.names, problem.inputs, strict=True)))
        judged = self._judge.judge(fit, prediction)
        return Visit(judged, tree, expression) if judged else None


def _sampling_order(problem: Problem) -> np.ndarray:
    """Each column's extremes, where a term is likeliest to be undefined, and then random rows."""
    rows = len(problem.outputs)
    if rows <= SAMPLE_ROWS:
        return np.arange(rows)
    columns = [problem.outputs, *problem.inputs]
    extremes = [
        row for values in columns for row in (values.argmin(), values.argmax(), np.abs(values).argmin())
    ]
    drawn = np.random.default_rng(0).choice(rows, min(rows, _FITTED_ROWS), replace=False)
    return np.array(list(dict.fromkeys([*extremes[: SAMPLE_ROWS // 2], *drawn.tolist()]))[:_FITTED_ROWS])
