"""The subtrees of a solution: where they end, their units, their values, and the moves at each."""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.symbolic.dagp.settings import ADD_TERM, DIVIDE_BY, MULTIPLY_BY, REPLACE
from search.symbolic.monomials import write_monomial
from search.symbolic.tree import ADD, DIVIDE, FIRST_INTEGER, FIRST_VARIABLE, INTEGER_ZERO, MULTIPLY, SUBTRACT

# By move; `replace` has no operator.
OPERATOR_OF_MOVE = (-1, MULTIPLY, DIVIDE, ADD, SUBTRACT)


class Rules(NamedTuple):
    allowed: np.ndarray  # by move
    replace_root: bool
    integers: np.ndarray
    max_size: int
    max_exponent: int
    # A hash of each variable's units that adds under multiplication, so that units are a single integer.
    unit_codes: np.ndarray


@kernel
def mark_sites(tokens: np.ndarray, unit_codes: np.ndarray, ends: np.ndarray, codes: np.ndarray) -> None:
    """Fill in the end and the unit code of the subtree at each position."""
    for site in range(len(tokens) - 1, -1, -1):
        token = tokens[site]
        if token >= FIRST_VARIABLE:
            ends[site] = site + 1
            codes[site] = unit_codes[token - FIRST_VARIABLE] if token < FIRST_INTEGER else 0
        else:
            right = ends[site + 1]
            ends[site] = ends[right]
            codes[site] = codes[site + 1] + _sign_of_right(token) * codes[right]


@kernel(inline="always")
def _sign_of_right(operator: int) -> int:
    return 1 if operator == MULTIPLY else -1 if operator == DIVIDE else 0


@kernel
def site_exponents(tokens: np.ndarray, ends: np.ndarray, variables: int) -> np.ndarray:
    """For each subtree, the exponents of a monomial with its units: of each sum, the first term."""
    exponents = np.zeros((len(tokens), variables), np.int64)
    for site in range(len(tokens) - 1, -1, -1):
        token = tokens[site]
        if token < FIRST_VARIABLE:
            for variable in range(variables):
                right = _sign_of_right(token) * exponents[ends[site + 1], variable]
                exponents[site, variable] = exponents[site + 1, variable] + right
        elif token < FIRST_INTEGER:
            exponents[site, token - FIRST_VARIABLE] = 1
    return exponents


@kernel(inline="always")
def takes_integer(move: int) -> bool:
    return MULTIPLY_BY <= move <= DIVIDE_BY


@borrowing_kernel
def operand_room(rules: Rules, size: int, site: int, end: int, move: int) -> int:
    """The largest operand with which a move at a site keeps within the size limit; 0 if there is no move."""
    if not rules.allowed[move] or (move == REPLACE and site == 0 and not rules.replace_root):
        return 0
    return max(rules.max_size - size + (end - site if move == REPLACE else -1), 0)


@kernel
def largest_monomial(rules: Rules, size: int, site: int, end: int) -> int:
    room = 0
    for move in range(len(OPERATOR_OF_MOVE)):
        if move == REPLACE or move >= ADD_TERM:
            room = max(room, operand_room(rules, size, site, end, move))
    return room


@borrowing_kernel
def write_neighbour(
    tokens: np.ndarray,
    site: int,
    end: int,
    move: int,
    operand: int,
    rules: Rules,
    monomials: np.ndarray,
    out: np.ndarray,
) -> int:
    """Write the tree after a move and return its size."""
    size = copy_tokens(tokens, 0, site, out, 0)
    if move != REPLACE:
        out[size] = OPERATOR_OF_MOVE[move]
        size = copy_tokens(tokens, site, end, out, size + 1)
    if takes_integer(move):
        out[size] = INTEGER_ZERO + rules.integers[operand % len(rules.integers)]
        size += 1
    else:
        size = write_monomial(monomials[operand], out, size)
    return copy_tokens(tokens, end, len(tokens), out, size)


@kernel(inline="always")
def copy_tokens(tokens: np.ndarray, first: int, end: int, out: np.ndarray, position: int) -> int:
    for offset in range(end - first):
        out[position + offset] = tokens[first + offset]
    return position + end - first


@borrowing_kernel
def evaluate_sites(tokens: np.ndarray, inputs: np.ndarray, values: np.ndarray, stack: np.ndarray) -> None:
    """Fill in the value of every subtree on every row. Where any is not finite, neither is the root."""
    rows = inputs.shape[1]
    height = 0
    for site in range(len(tokens) - 1, -1, -1):
        token, out = tokens[site], values[site]
        if token >= FIRST_INTEGER:
            for row in range(rows):
                out[row] = token - INTEGER_ZERO
        elif token >= FIRST_VARIABLE:
            column = inputs[token - FIRST_VARIABLE]
            for row in range(rows):
                out[row] = column[row]
        else:
            height -= 2
            left, right = values[site + 1], values[stack[height]]
            if token == ADD:
                for row in range(rows):
                    out[row] = left[row] + right[row]
            elif token == SUBTRACT:
                for row in range(rows):
                    out[row] = left[row] - right[row]
            elif token == MULTIPLY:
                for row in range(rows):
                    out[row] = left[row] * right[row]
            else:
                # Only a division can hide an infinity. The added term is 0, or NaN for such a divisor.
                for row in range(rows):
                    out[row] = left[row] / right[row] + (right[row] - right[row])
        stack[height] = site
        height += 1
