"""The products of integer powers of the variables that have given units."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.errors import LonscapeError, require
from search.symbolic.tree import DIVIDE, FIRST_VARIABLE, INTEGER_ZERO, MULTIPLY
from search.symbolic.units import Signature

MOST_MONOMIALS = 1_000_000
_MOST_TRIALS = 100 * MOST_MONOMIALS
_LARGEST_COEFFICIENT = 2**48


class UnitSystem(NamedTuple):
    """Exponents e have the target's units exactly when matrix @ e == target.

    No two rows end in the same column, so each fixes one exponent once the earlier ones are chosen.
    """

    matrix: np.ndarray
    target: np.ndarray | None  # None if no powers of the variables, even fractional ones, have its units


def unit_system(variables: Sequence[Signature], target: Signature) -> UnitSystem:
    rows = []
    for exponents in zip(*variables, target, strict=True):
        common_denominator = math.lcm(*(each.denominator for each in exponents))
        rows.append([each.numerator * common_denominator // each.denominator for each in exponents])
    echelon = []
    for column in reversed(range(len(variables))):
        pivot = next((row for row in rows if row[column]), None)
        if pivot is not None:
            rows = [
                [own * pivot[column] - other * row[column] for own, other in zip(row, pivot, strict=True)]
                for row in rows
                if row is not pivot
            ]
            echelon.append([value // math.gcd(*pivot) for value in pivot])
    require(
        all(abs(value) < _LARGEST_COEFFICIENT for row in echelon for value in row),
        "The exponents of the units have too many digits. Write them as short fractions, such as m^(1/3).",
    )
    augmented = np.array(echelon, dtype=np.int64).reshape(len(echelon), len(variables) + 1)
    solvable = not any(row[-1] for row in rows)
    return UnitSystem(augmented[:, :-1].copy(), augmented[:, -1].copy() if solvable else None)


def monomials(
    matrix: np.ndarray, units: np.ndarray, *, max_exponent: int, max_size: int
) -> tuple[np.ndarray, np.ndarray]:
    """The exponents and tree sizes of all monomials with matrix @ exponents == units, lexicographically."""
    exponents, sizes, complete = _solve(matrix, units, max_exponent, max_size, MOST_MONOMIALS)
    if not complete:
        raise LonscapeError(
            f"The units leave too many monomials for the paper's operators (over {MOST_MONOMIALS:,}). "
            "Use fewer variables, a smaller exponent range or size limit, or --operators extended."
        )
    return exponents, sizes


def has_monomial(matrix: np.ndarray, units: np.ndarray, *, max_exponent: int) -> bool:
    """Whether there is one of any size. A system too large to settle counts as having one."""
    any_size = 2 * max_exponent * matrix.shape[1] + 1
    return not _solve(matrix, units, max_exponent, any_size, 0)[2]


@kernel
def _solve(
    matrix: np.ndarray, units: np.ndarray, max_exponent: int, max_size: int, most: int
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Depth-first over the variables, trying only exponents from which the later ones can still reach."""
    equations, variables = matrix.shape
    reach = np.zeros((variables + 1, equations), np.int64)
    for variable in range(variables - 1, -1, -1):
        for equation in range(equations):
            reach[variable, equation] = reach[variable + 1, equation] + max_exponent * abs(
                matrix[equation, variable]
            )
    missing = np.empty((variables + 1, equations), np.int64)
    for equation in range(equations):
        missing[0, equation] = units[equation]
    degree = np.zeros(variables + 1, np.int64)
    trial = np.full(variables, -max_exponent - 1, np.int64)
    # Pages that are never written cost nothing.
    exponents = np.empty((most, variables), np.int8)
    sizes = np.empty(most, np.int16)
    found = depth = 0
    for _ in range(_MOST_TRIALS):
        trial[depth] += 1
        if trial[depth] > max_exponent:
            trial[depth] = -max_exponent - 1
            depth -= 1
            if depth < 0:
                return exponents[:found].copy(), sizes[:found].copy(), True
            continue
        degree[depth + 1] = degree[depth] + abs(trial[depth])
        possible = 2 * degree[depth + 1] - 1 <= max_size
        for equation in range(equations):
            missing[depth + 1, equation] = missing[depth, equation] - trial[depth] * matrix[equation, depth]
            possible &= abs(missing[depth + 1, equation]) <= reach[depth + 1, equation]
        if not possible:
            continue
        if depth + 1 < variables:
            depth += 1
            continue
        size = 2 * degree[variables] + (-1 if trial.max() > 0 else 1)
        if size <= max_size:
            if found == most:
                break
            for variable in range(variables):
                exponents[found, variable] = trial[variable]
            sizes[found] = size
            found += 1
    return exponents[:0].copy(), sizes[:0].copy(), False


@kernel
def write_monomial(exponents: np.ndarray, tokens: np.ndarray, position: int) -> int:
    """Write numerator / denominator, each a left-nested product, and return the position after it."""
    above = below = 0
    for exponent in exponents:
        above += max(exponent, 0)
        below += max(-exponent, 0)
    if below:
        tokens[position] = DIVIDE
        position += 1
    if not above:
        tokens[position] = INTEGER_ZERO + 1
        position += 1
    for sign, factors in ((1, above), (-1, below)):
        for _ in range(factors - 1):
            tokens[position] = MULTIPLY
            position += 1
        for variable in range(len(exponents)):
            for _ in range(sign * exponents[variable]):
                tokens[position] = FIRST_VARIABLE + variable
                position += 1
    return position
