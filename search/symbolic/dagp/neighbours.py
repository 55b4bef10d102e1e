"""Numbers a tree's neighbours, so that any of them can be built without listing the rest."""

from typing import Any

import numpy as np

from search.compiled import kernel
from search.symbolic.dagp.settings import MOVES
from search.symbolic.dagp.sites import Rules, mark_sites, write_neighbour
from search.symbolic.dagp.tables import Tables, find_table, operands

_MOVE_COUNT = len(MOVES)


@kernel
def _locate(tokens: np.ndarray, number: int, rules: Rules, tables: Tables) -> tuple[int, int, int, int]:
    """The site, its end, the move and the operand of a neighbour. Past the last: -1, and their count."""
    ends, codes = np.empty(len(tokens), np.int64), np.empty(len(tokens), np.int64)
    mark_sites(tokens, rules.unit_codes, ends, codes)
    counted = 0
    for site in range(len(tokens)):
        table = find_table(tables.codes, codes[site])
        for move in range(_MOVE_COUNT):
            first, count = operands(rules, tables, table, len(tokens), site, ends[site], move)
            if number < counted + count:
                return site, ends[site], move, first + number - counted
            counted += count
    return -1, -1, -1, counted


@kernel
def count_neighbours(trees: np.ndarray, sizes: np.ndarray, rules: Rules, tables: Tables) -> np.ndarray:
    counts = np.empty(len(trees), np.int64)
    past_the_last: Any = np.int64(2**62)  # Numba would compile the callee again for a literal.
    for tree in range(len(trees)):
        counts[tree] = _locate(trees[tree, : sizes[tree]], past_the_last, rules, tables)[3]
    return counts


@kernel
def pick_neighbours(
    trees: np.ndarray, sizes: np.ndarray, numbers: np.ndarray, rules: Rules, tables: Tables
) -> tuple[np.ndarray, np.ndarray]:
    picked, picked_sizes = np.empty_like(trees), np.empty_like(sizes)
    for tree in range(len(trees)):
        tokens = trees[tree, : sizes[tree]]
        site, end, move, operand = _locate(tokens, numbers[tree], rules, tables)
        picked_sizes[tree] = write_neighbour(
            tokens, site, end, move, operand, rules, tables.exponents, picked[tree]
        )
    return picked, picked_sizes
