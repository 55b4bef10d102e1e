"""A formula with units and ranges, from which problems are sampled."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem, Variable
from search.symbolic.units import signature_of

DEFAULT_ROWS = 100


@dataclass(frozen=True)
class Equation:
    name: str
    title: str
    formula: str  # the right-hand side
    variables: tuple[Variable, ...]
    ranges: tuple[tuple[float, float], ...]
    target: Variable

    def sample(self, *, rows: int = DEFAULT_ROWS, seed: int = 0) -> Problem:
        random = np.random.default_rng(seed)
        inputs = np.array([random.uniform(low, high, rows) for low, high in self.ranges])
        values = {variable.name: column for variable, column in zip(self.variables, inputs, strict=True)}
        return Problem(self.variables, self.target, inputs, evaluate(self.formula, values))


def parse_equation(name: str, formula: str, declarations: Sequence[str], *, title: str = "") -> Equation:
    """Read `F = m*a` with declarations such as `m [kg] 1..5` and, for the target, `F [N]`."""
    target, right = (side.strip() for side in formula.split("="))
    declared, ranges = {}, []
    for label, unit, low, high in re.findall(r"(\w+) \[(.*)\](?: (.*)\.\.(.*))?", "\n".join(declarations)):
        declared[label] = Variable(label, label, unit, signature_of(unit))
        if label != target:
            ranges.append((float(low), float(high)))
    output = declared.pop(target)
    return Equation(name, title, right, tuple(declared.values()), tuple(ranges), output)
