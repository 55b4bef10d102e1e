"""Rules neighbours out without building them.

Above a site there are only + − × ÷, so on each row the root is (a·q + b) / (c·q + d) of a move's operand q.
The squared residual over some rows is a lower bound on that over all, with or without linear scaling. A first
pass in single precision and a second in double each allow for their rounding, and only ever drop a neighbour:
whatever they leave, NaN included, is scored directly.
"""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.symbolic.dagp.settings import REPLACE, SUBTRACT_TERM
from search.symbolic.dagp.sites import takes_integer
from search.symbolic.scoring import Target
from search.symbolic.tree import ADD, DIVIDE, MULTIPLY, SUBTRACT

# With more, the tables outgrow the cache; with fewer, too many neighbours reach the second pass.
SCREENING_ROWS = 48
# Products of two numbers below this, and above its reciprocal, are safe in single precision.
SINGLE_RANGE = 1e18
BLOCK = 512
# Blocks are read in whole vectors, so tables keep this many spare operands at their end.
LANES = 8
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


@borrowing_kernel(fastmath=_LOOSE)
def site_map(tokens: np.ndarray, ends: np.ndarray, values: np.ndarray, site: int, out: np.ndarray) -> None:
    """Write a, b, c, d of the root as a function of the site's value."""
    rows = values.shape[1]
    a, b, c, d = out[0], out[1], out[2], out[3]
    for row in range(rows):
        a[row], b[row], c[row], d[row] = 1.0, 0.0, 0.0, 1.0
    node = 0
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


@kernel(inline="always")
def _site_value(move: int, subtree: float) -> tuple[float, float]:
    """After a move with operand q, the site's value is scale * q + offset."""
    if takes_integer(move):
        return subtree, 0.0
    return (-1.0 if move == SUBTRACT_TERM else 1.0), (0.0 if move == REPLACE else subtree)


@kernel(inline="always")
def _is_worse(
    total: float,
    squares: float,
    products: float,
    seen: int,
    rounding: float,
    rows: Rows,
    linear: bool,
    limit: float,
) -> bool:
    """Whether sums over the first `seen` rows, with this relative error, put the error above `limit`.

    They are sums of the prediction under linear scaling, and of the standardised residual without.
    """
    allowed = limit * len(rows.standardised)
    surely_squares = squares - rounding * (1.0 + squares)
    covariance = products - total * rows.running_means[seen]
    spare = rows.running_squares[seen] - allowed
    fits_worse = (spare > 0) & (
        covariance * covariance < spare * (surely_squares - total * total * (1.0 / seen))
    )
    return fits_worse if linear else surely_squares > allowed


@borrowing_kernel(fastmath=_LOOSE)
def standardise(root: np.ndarray, target: Target, shifts: np.ndarray) -> float:
    """Fill in shifts, and return a scale, that bring (prediction - shift) * scale near 1 for nearby trees."""
    if not target.linear:
        for row in range(len(root)):
            shifts[row] = target.values[row]
        return 1.0 / np.sqrt(target.variance)
    total = squares = 0.0
    for row in range(len(root)):
        total += root[row]
        squares += root[row] * root[row]
    for row in range(len(root)):
        shifts[row] = total / len(root)
    return np.sqrt(len(root) / (squares * (1 + 1e-12) - total * total / len(root)))


@borrowing_kernel(fastmath=_LOOSE)
def move_map(
    mapping: np.ndarray,
    subtree: np.ndarray,
    move: int,
    unit: float,
    shifts: np.ndarray,
    scale: float,
    out: np.ndarray,
) -> None:
    """In single precision, a, b, c, d of the standardised root as a function of a move's operand / `unit`."""
    for row in range(out.shape[1]):
        factor, offset = _site_value(move, subtree[row])
        c, d = mapping[2, row] * factor * unit, mapping[2, row] * offset + mapping[3, row]
        a = (mapping[0, row] * factor * unit - shifts[row] * c) * scale
        b = (mapping[0, row] * offset + mapping[1, row] - shifts[row] * d) * scale
        # With |b| + |d| = 1, the size of 1 / (c·q + d) tells how far cancellation can magnify rounding.
        norm = 1.0 / (abs(b) + abs(d))
        in_range = (abs(a) + abs(c)) * norm < SINGLE_RANGE
        out[0, row] = a * norm if in_range else np.nan
        out[1, row], out[2, row], out[3, row] = b * norm, c * norm, d * norm


@borrowing_kernel(fastmath=_LOOSE)
def screen_block(
    screening: np.ndarray,
    first: int,
    count: int,
    mapping: np.ndarray,
    rows: Rows,
    linear: bool,
    limit: float,
    sums: np.ndarray,
    dropped: np.ndarray,
) -> None:
    """Mark the operands whose error is above `limit` on the evidence of the screening rows."""
    totals, squares, products, magnifications = sums[0], sums[1], sums[2], sums[3]
    lanes = (count + LANES - 1) // LANES * LANES
    for lane in range(lanes):
        totals[lane] = squares[lane] = products[lane] = magnifications[lane] = 0
    one, steady_magnification = np.float32(1), np.float64(0)
    # Two rows a pass halve the loads and stores of the sums.
    for row in range(0, len(screening), 2):
        q0, q1 = screening[row, first : first + lanes], screening[row + 1, first : first + lanes]
        a0, b0, c0, d0, wanted0 = _column(mapping, row)
        a1, b1, c1, d1, wanted1 = _column(mapping, row + 1)
        if c0 == 0 and c1 == 0:
            reciprocal0, reciprocal1 = one / d0, one / d1
            steady_magnification += reciprocal0 * reciprocal0 + reciprocal1 * reciprocal1
            a0, b0, a1, b1 = a0 * reciprocal0, b0 * reciprocal0, a1 * reciprocal1, b1 * reciprocal1
            for lane in range(lanes):
                value0, value1 = a0 * q0[lane] + b0, a1 * q1[lane] + b1
                totals[lane] += value0 + value1
                squares[lane] += value0 * value0 + value1 * value1
                products[lane] += value0 * wanted0 + value1 * wanted1
        else:
            for lane in range(lanes):
                reciprocal0, reciprocal1 = one / (c0 * q0[lane] + d0), one / (c1 * q1[lane] + d1)
                value0, value1 = (a0 * q0[lane] + b0) * reciprocal0, (a1 * q1[lane] + b1) * reciprocal1
                magnifications[lane] += reciprocal0 * reciprocal0 + reciprocal1 * reciprocal1
                totals[lane] += value0 + value1
                squares[lane] += value0 * value0 + value1 * value1
                products[lane] += value0 * wanted0 + value1 * wanted1
    for lane in range(count):
        rounding = 3e-5 + 2e-6 * np.sqrt(magnifications[lane] + steady_magnification)
        dropped[lane] = _is_worse(
            totals[lane], squares[lane], products[lane], len(screening), rounding, rows, linear, limit
        )


@kernel(inline="always")
def _column(mapping: np.ndarray, row: int) -> tuple[np.float32, ...]:
    return mapping[0, row], mapping[1, row], mapping[2, row], mapping[3, row], mapping[4, row]


@borrowing_kernel(fastmath=_LOOSE)
def exceeds(
    exponents: np.ndarray,
    factor: float,
    mapping: np.ndarray,
    subtree: np.ndarray,
    move: int,
    shifts: np.ndarray,
    scale: float,
    rows: Rows,
    linear: bool,
    limit: float,
    operand: np.ndarray,
) -> bool:
    """Whether one neighbour's error is above `limit`, in double precision and on as many rows as it takes."""
    zero = rows.powers.shape[1] // 2
    total = squares = products = 0.0
    for first in range(0, len(subtree), BLOCK):
        end = min(first + BLOCK, len(subtree))
        for row in range(end - first):
            operand[row] = factor
        for variable in range(len(exponents)):
            if exponents[variable]:
                power = rows.powers[variable, zero + exponents[variable], first:end]
                for row in range(end - first):
                    operand[row] *= power[row]
        a, b, c, d = (
            mapping[0, first:end],
            mapping[1, first:end],
            mapping[2, first:end],
            mapping[3, first:end],
        )
        own, shift, wanted = subtree[first:end], shifts[first:end], rows.standardised[first:end]
        for row in range(end - first):
            multiple, offset = _site_value(move, own[row])
            site = multiple * operand[row] + offset
            value = ((a[row] * site + b[row]) / (c[row] * site + d[row]) - shift[row]) * scale
            total += value
            squares += value * value
            products += value * wanted[row]
        if _is_worse(total, squares, products, end, rows.rounding, rows, linear, limit):
            return True
    return False
