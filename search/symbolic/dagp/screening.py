"""Rules neighbours out without building them.

Above a site there are only + − × ÷, so on each row the root is (a·q + b) / (c·q + d) of a move's operand q.
The squared residual over some rows is a lower bound on that over all, with or without linear scaling. These
bounds only ever drop a neighbour: whatever they leave, NaN included, is scored directly.
"""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.symbolic.dagp.settings import REPLACE, SUBTRACT_TERM
from search.symbolic.dagp.sites import takes_integer
from search.symbolic.scoring import Target
from search.symbolic.tree import ADD, DIVIDE, MULTIPLY, SUBTRACT

SCREENING_ROWS = 16
BLOCK = 256
# The bounds allow for rounding, so sums may be reordered and fused.
_LOOSE = {"reassoc", "nsz", "contract"}


class Rows(NamedTuple):
    """The problem's rows, the most telling first."""

    inputs: np.ndarray
    powers: np.ndarray  # [variable, exponent + max_exponent, row]
    standardised: np.ndarray  # the target, centred and in units of its deviation
    # Of `standardised` over the first k rows: its mean, and its sum of squares about that mean
    running_means: np.ndarray
    running_squares: np.ndarray
    rounding: float  # the relative error that a sum over the rows may have


@kernel(fastmath=_LOOSE)
def site_map(
    tokens: np.ndarray, ends: np.ndarray, values: np.ndarray, site: int, rows: int, out: np.ndarray
) -> bool:
    """Write a, b, c, d of the root as a function of the site's value. Return whether c is 0 and d is 1."""
    a, b, c, d = out[0], out[1], out[2], out[3]
    for row in range(rows):
        a[row], b[row], c[row], d[row] = 1.0, 0.0, 0.0, 1.0
    node, affine = 0, True
    while node != site:
        operator, right = tokens[node], ends[node + 1]
        in_left = site < right
        other = values[right if in_left else node + 1]
        if operator == MULTIPLY:
            for row in range(rows):
                a[row] *= other[row]
                c[row] *= other[row]
        elif operator == DIVIDE and in_left:
            for row in range(rows):
                reciprocal = 1.0 / other[row]
                a[row] *= reciprocal
                c[row] *= reciprocal
        elif operator == DIVIDE:
            affine = False
            for row in range(rows):
                a[row], b[row], c[row], d[row] = b[row], a[row] * other[row], d[row], c[row] * other[row]
        else:
            other_sign = -1.0 if operator == SUBTRACT and in_left else 1.0
            own_sign = 1.0 if operator == ADD or in_left else -1.0
            for row in range(rows):
                b[row] += a[row] * other_sign * other[row]
                d[row] += c[row] * other_sign * other[row]
                a[row] *= own_sign
                c[row] *= own_sign
        node = node + 1 if in_left else right
    return affine


@kernel(inline="always")
def _site_value(move: int, subtree: float) -> tuple[float, float]:
    """After a move with operand q, the site's value is scale * q + offset."""
    if takes_integer(move):
        return subtree, 0.0
    return (-1.0 if move == SUBTRACT_TERM else 1.0), (0.0 if move == REPLACE else subtree)


@kernel(inline="always")
def _fits_worse(
    total: float, squares: float, products: float, count: int, mean: float, spare: float, rounding: float
) -> bool:
    """Whether a line fitted to these sums explains less than `spare` of the target's sum of squares."""
    covariance = products - total * mean
    spread = squares * (1.0 - rounding) - total * total * (1.0 / count)
    return (spare > 0) & (covariance * covariance + 1e-300 < spare * spread)


@kernel(fastmath=_LOOSE)
def screen_block(
    screening: np.ndarray,
    first: int,
    count: int,
    mapping: np.ndarray,
    affine: bool,
    subtree: np.ndarray,
    move: int,
    rows: Rows,
    target: Target,
    limit: float,
    sums: np.ndarray,
    dropped: np.ndarray,
) -> None:
    """Mark the operands whose error is above `limit` on the evidence of the screening rows alone."""
    totals, squares, products = sums[0], sums[1], sums[2]
    for lane in range(count):
        totals[lane] = squares[lane] = products[lane] = 0.0
    for row in range(len(screening)):
        scale, offset = _site_value(move, subtree[row])
        a, b = mapping[0, row] * scale, mapping[0, row] * offset + mapping[1, row]
        c, d = mapping[2, row] * scale, mapping[2, row] * offset + mapping[3, row]
        operands = screening[row, first : first + count]
        if target.linear:
            wanted = rows.standardised[row]
            for lane in range(count):
                value = a * operands[lane] + b
                if not affine:
                    value /= c * operands[lane] + d
                totals[lane] += value
                squares[lane] += value * value
                products[lane] += value * wanted
        else:
            wanted = target.values[row]
            for lane in range(count):
                value = a * operands[lane] + b
                if not affine:
                    value /= c * operands[lane] + d
                squares[lane] += (value - wanted) ** 2
    seen, allowed = len(screening), limit * len(target.values)
    if target.linear:
        mean, spare = rows.running_means[seen], rows.running_squares[seen] - allowed
        for lane in range(count):
            dropped[lane] = _fits_worse(
                totals[lane], squares[lane], products[lane], seen, mean, spare, rows.rounding
            )
    else:
        for lane in range(count):
            dropped[lane] = squares[lane] > allowed * target.variance


@kernel(fastmath=_LOOSE)
def exceeds(
    exponents: np.ndarray,
    factor: float,
    mapping: np.ndarray,
    subtree: np.ndarray,
    move: int,
    rows: Rows,
    target: Target,
    limit: float,
    operand: np.ndarray,
) -> bool:
    """Whether one neighbour's error is above `limit`, reading no more blocks of rows than it takes."""
    all_rows = len(target.values)
    allowed, zero = limit * all_rows, rows.powers.shape[1] // 2
    total = squares = products = 0.0
    for first in range(0, all_rows, BLOCK):
        end = min(first + BLOCK, all_rows)
        count = end - first
        for row in range(count):
            operand[row] = factor
        for variable in range(len(exponents)):
            if exponents[variable]:
                power = rows.powers[variable, zero + exponents[variable], first:end]
                for row in range(count):
                    operand[row] *= power[row]
        a, b, c, d = (
            mapping[0, first:end],
            mapping[1, first:end],
            mapping[2, first:end],
            mapping[3, first:end],
        )
        own, wanted, standardised = subtree[first:end], target.values[first:end], rows.standardised[first:end]
        shift = 0.0 if target.linear else 1.0
        for row in range(count):
            scale, offset = _site_value(move, own[row])
            site = scale * operand[row] + offset
            value = (a[row] * site + b[row]) / (c[row] * site + d[row]) - shift * wanted[row]
            total += value
            squares += value * value
            products += value * standardised[row]
        if target.linear:
            spare = rows.running_squares[end] - allowed
            if _fits_worse(total, squares, products, end, rows.running_means[end], spare, rows.rounding):
                return True
        elif squares > allowed * target.variance:
            return True
    return False
