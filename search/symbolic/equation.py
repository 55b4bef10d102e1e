"""A formula with units and ranges, from which problems are sampled."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from search.errors import LonscapeError, require
from search.symbolic.constants import Constant
from search.symbolic.dimensions import describe_unit, formula_signature
from search.symbolic.formula import evaluate, names_in, operands, parse_formula, value_of
from search.symbolic.problem import Problem, Variable, check_size, make_variables
from search.symbolic.units import parse_unit, unit_text

DEFAULT_ROWS = 100

_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_FACTOR = rf"(?:{_NUMBER}|pi|π)"
_END = rf"[-+]?{_FACTOR}(?: ?[*/^] ?-?{_FACTOR})*"
_DECLARATION = re.compile(
    r"(?P<label>[^\[(]+?) ?(?:\[(?P<unit>.*)\]|\((?P<round_unit>.*)\))(?: ?(?:[=:]|in)? ?(?P<range>\S.*))?"
)
_RANGE = re.compile(rf"(?P<low>{_END})(?: ?(?:\.\.\.?|…|to) ?(?P<high>{_END}))?")


class Declaration(NamedTuple):
    label: str
    unit: str
    range: tuple[float, float] | None  # in that unit


@dataclass(frozen=True)
class Equation:
    name: str
    title: str
    formula: str  # the right-hand side, as Python source over the variables' identifiers
    variables: tuple[Variable, ...]
    ranges: tuple[tuple[float, float], ...]  # in SI units
    target: Variable

    def sample(self, *, rows: int = DEFAULT_ROWS, seed: int = 0) -> Problem:
        check_size(rows=rows, variables=len(self.variables))
        random = np.random.default_rng(seed)
        inputs = np.array([random.uniform(low, high, rows) for low, high in self.ranges])
        values = {variable.name: column for variable, column in zip(self.variables, inputs, strict=True)}
        outputs = evaluate(self.formula, values)
        if not np.isfinite(outputs).all():
            row = np.isfinite(outputs).argmin()
            raise _not_finite(self.formula, {name: column[row] for name, column in values.items()})
        return Problem(self.variables, self.target, inputs, outputs)


def _not_finite(formula: str, row: Mapping[str, np.ndarray]) -> LonscapeError:
    term = ast.parse(formula, mode="eval").body
    while faulty := [part for part in operands(term) if not np.isfinite(value_of(part, row))]:
        term = faulty[0]
    used = {node.id for node in ast.walk(term) if isinstance(node, ast.Name)}
    place = ", ".join(f"{name} = {value:.4g}" for name, value in row.items() if name in used)
    fault = "is undefined" if np.isnan(value_of(term, row)) else "is infinite or too large"
    return LonscapeError(
        f"{ast.unparse(term)} {fault}{f' at {place} (in SI units)' if place else ''}. "
        "Narrow the ranges, so that the formula is finite throughout."
    )


def parse_declaration(text: str) -> Declaration:
    """Read `m [kg] 1..5`, a fixed `g [m/s^2] 9.81`, or a target's `F [N]`."""
    text = " ".join(text.replace("−", "-").split())
    match = _DECLARATION.fullmatch(text) if len(text) <= 500 else None
    if not match:
        raise LonscapeError(
            f"{text[:60]!r} has no unit, or is not a declaration. Write NAME [UNIT] LOW..HIGH, "
            'as in "m [kg] 1..5", with [1] for a pure number.'
        )
    label, unit = match["label"], (match["unit"] or match["round_unit"] or "").strip()
    require(unit, f"{label} has no unit. Put one in its brackets, or 1 for a pure number.")
    if match["range"] is None:
        return Declaration(label, unit, None)
    if not (ends := _RANGE.fullmatch(match["range"])):
        raise LonscapeError(
            f"Cannot read the range {match['range']!r} of {label}. Write LOW..HIGH, as in 1..2e3 or 0..pi."
        )
    low, high = (float(value_of(parse_formula(end, {}).tree, {})) for end in ends.groups(ends["low"]))
    return Declaration(label, unit, (low, high))


def formula_names(formula: str) -> tuple[str, list[str]]:
    """The target, and the variables that need declaring."""
    target, right = _sides(formula)
    return target, names_in(right)


def _sides(formula: str) -> tuple[str, str]:
    sides = [side.strip() for side in re.split(":?==?", formula)]
    require(
        len(sides) == 2 and all(sides),
        'A formula has a target, one = sign and a right-hand side, as in "F = m*a".',
    )
    target = re.sub(r"\([\w\s,]*\)$", "", " ".join(sides[0][:200].split())).strip()  # f(x, y) names f
    require(
        target and not re.search(r"[-+*/^()\[\]]|^[\d.]+$", target),
        f"The left-hand side must be one name, not {sides[0][:60]!r}. Solve the formula for its target.",
    )
    return target, sides[1]


def parse_equation(
    name: str,
    formula: str,
    declarations: Sequence[str | Declaration],
    *,
    title: str = "",
    constants: Sequence[Constant] = (),
    free_units: bool = False,
) -> Equation:
    """Read `F = m*a` with declarations such as `m [kg] 1..5` and, for the target, `F [N]`.

    An undeclared target gets the formula's unit. With `free_units`, a declared one may differ from it.
    """
    target_label, right = _sides(formula)
    check_size(variables=len(declarations) + len(constants) - 1)
    declared = [parse_declaration(each) if isinstance(each, str) else each for each in declarations]
    inputs = [each for each in declared if each.label != target_label]
    inputs += [Declaration(label, unit, (value, value)) for label, unit, value in constants]
    targets = [each for each in declared if each.label == target_label]
    *variables, target = make_variables(
        [each[:2] for each in [*inputs, *(targets or [Declaration(target_label, "1", None)])]]
    )
    require(
        target_label not in names_in(right, [each.label for each in inputs] + [target_label]),
        f"{target_label} is on both sides. Solve the formula for it.",
    )
    parsed = parse_formula(right, {variable.label: variable.name for variable in variables})
    require(variables, 'The formula has no variables. Declare at least one, as in "x [m] 1..5".')
    check_size(variables=len(variables))
    signature = formula_signature(parsed, {variable.name: variable.signature for variable in variables})
    if not targets:
        target = replace(target, unit=unit_text(signature), signature=signature)
    require(
        signature == target.signature or free_units,
        f"The units do not agree: {target_label} {describe_unit(target.signature)} but {right} "
        f"{describe_unit(signature)}. Correct the formula or the units, add a constant, or use --free-units.",
    )
    ranges = tuple(map(_si_range, variables, (each.range for each in inputs)))
    return Equation(name, title, parsed.source, tuple(variables), ranges, target)


def with_constants(equation: Equation, constants: Sequence[Constant]) -> Equation:
    """The equation with further inputs that its formula does not use."""
    if not constants:
        return equation
    own = [(each.label, each.unit) for each in (*equation.variables, equation.target)]
    added = make_variables([*own, *(constant[:2] for constant in constants)])[len(own) :]
    ranges = map(_si_range, added, ((each.value, each.value) for each in constants))
    check_size(variables=len(equation.variables) + len(added))
    return replace(equation, variables=(*equation.variables, *added), ranges=(*equation.ranges, *ranges))


def _si_range(variable: Variable, ends: tuple[float, float] | None) -> tuple[float, float]:
    label, unit = variable.label, variable.unit
    if ends is None:
        raise LonscapeError(f'{label} has no range. Add one, as in "{label} [{unit}] 1..5".')
    low, high = map(parse_unit(unit).to_si, ends)
    require(math.isfinite(high - low), f"The range of {label} is too large for floating point. Narrow it.")
    require(low <= high, f"The range of {label} runs backwards. Write {ends[1]:g}..{ends[0]:g}.")
    return low, high
