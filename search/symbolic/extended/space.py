"""Everything that the descents of one search share."""

from dataclasses import replace
from typing import Any

import numpy as np

from search.errors import NoLandscape
from search.symbolic.extended.fitting import Fit, Fitter
from search.symbolic.extended.functions import ARC_SINE, EXPONENTIAL, LINKS, PLAIN, RECIPROCAL, undo_link
from search.symbolic.extended.lattice import Lattice
from search.symbolic.extended.library import Library
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.solution import Solution, constant_term
from search.symbolic.problem import Problem
from search.symbolic.scoring import target_of
from search.symbolic.units import DIMENSIONLESS

SAMPLE_ROWS = 128
# A fit takes about as long as screening this many candidates.
FIT_EVALUATIONS = 500


class Space:
    """Moves are chosen on a sample of the rows, and every visited solution is fitted on all of them."""

    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.settings = settings
        self.one = constant_term(len(problem.variables))
        constant = np.ptp(problem.inputs, axis=1) == 0
        signatures = [variable.signature for variable in problem.variables]
        self.lattice = strict = Lattice(signatures, problem.target.signature, constant)
        if problem.free_units:
            self.lattice = Lattice([DIMENSIONLESS] * len(signatures), DIMENSIONLESS, constant)
        elif not strict.reaches_target:
            raise NoLandscape(
                f"No product of powers of the variables has the units of {problem.target.label}. Add a "
                "constant with --constant, or let fitted coefficients carry units with --free-units."
            )
        rows = _sample_rows(problem)
        self.inputs, self.outputs = np.ascontiguousarray(problem.inputs[:, rows]), problem.outputs[rows]
        unitless = problem.free_units or problem.target.signature == DIMENSIONLESS
        options: Any = {"distinct_rows": np.unique(self.inputs, axis=1).shape[1], "unitless": unitless}
        self.fitter = self.whole_fitter = Fitter(problem.inputs, target_of(problem, linear=False), **options)
        if len(rows) < len(problem.outputs):
            sample = replace(problem, inputs=self.inputs, outputs=self.outputs)
            self.fitter = Fitter(self.inputs, target_of(sample, linear=False), **options)
        self.library = Library(self.inputs, self.lattice, strict)
        self.sign = -1.0 if np.sign(self.outputs).sum() < 0 else 1.0
        angle = problem.target.signature == DIMENSIONLESS
        self.links = [
            link
            for link in range(len(LINKS) if angle else ARC_SINE)
            if link == EXPONENTIAL or np.isfinite(self.under_link(link)).mean() > 0.9
        ]
        # Both are pure functions of a solution, so threads may share them in any order.
        self._settled: dict[Solution, Fit | None] = {}
        self.steps: dict[Solution, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Space, (self.problem, self.settings)

    def under_link(self, link: int) -> np.ndarray:
        """What the link would have to be given to return the outputs."""
        sign = 1.0 if link in (PLAIN, RECIPROCAL) or link >= ARC_SINE else self.sign
        return np.array([undo_link(link, sign * output) for output in self.outputs.tolist()])

    def settle(self, solution: Solution) -> Fit | None:
        if solution not in self._settled:
            self._settled[solution] = self.fitter.settle(solution)
        return self._settled[solution]

    def settle_start(self, solution: Solution) -> Fit | None:
        """A link around one term stays unless that is a hit, since it opens other neighbours than the term."""
        settled = self.settle(solution)
        if settled and not settled.hit and len(solution.terms) == 1 and self.fitter.allows(solution):
            return self.fitter.fit(solution) if solution.link != settled.solution.link else settled
        return settled

    def fit_all_rows(self, solution: Solution) -> tuple[Fit | None, int]:
        """The fit that is stored, and the evaluations that it counts beyond the fit on the sample."""
        rows = len(self.problem.outputs)
        extra = 0 if self.fitter is self.whole_fitter else rows * (1 + solution.coefficients) // 8
        return self.whole_fitter.fit(solution), extra


def _sample_rows(problem: Problem) -> np.ndarray:
    """Random rows and each variable's extremes, where a term is likeliest to be undefined."""
    rows = len(problem.outputs)
    if rows <= SAMPLE_ROWS:
        return np.arange(rows)
    extremes = [
        row
        for values in problem.inputs
        for row in (values.argmin(), values.argmax(), np.abs(values).argmin())
    ]
    drawn = np.random.default_rng(0).choice(rows, SAMPLE_ROWS, replace=False)
    return np.array(list(dict.fromkeys([*extremes[: SAMPLE_ROWS // 2], *drawn]))[:SAMPLE_ROWS])
