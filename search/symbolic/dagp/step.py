"""One step of best-improvement search, for each tree of a batch."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.symbolic.dagp.screening import BLOCK, Rows, exceeds, screen_block, site_map
from search.symbolic.dagp.settings import MOVES
from search.symbolic.dagp.sites import Rules, evaluate_sites, mark_sites, takes_integer, write_neighbour
from search.symbolic.dagp.tables import Tables, find_table, operands
from search.symbolic.scoring import HIT_ERROR, Target, is_hit, score

# An error this small is an optimum at once.
EXACT_ERROR = 1e-18
NO_MOVE = -1
_MOVE_COUNT = len(MOVES)

STEP = np.dtype(
    [
        ("error", "f8"),
        ("intercept", "f8"),
        ("slope", "f8"),
        ("hit", "?"),
        ("neighbours", "i8"),  # how many were scored
        ("first_hit", "i8"),  # the position among them, from 1, of the first hit; 0 if there is none
        ("move", "i8"),
        ("next_size", "i8"),
    ]
)


class _Scratch(NamedTuple):
    ends: np.ndarray
    codes: np.ndarray
    values: np.ndarray
    mapping: np.ndarray
    sums: np.ndarray
    dropped: np.ndarray
    neighbour: np.ndarray
    neighbour_values: np.ndarray
    stack: np.ndarray


def take_steps(
    trees: np.ndarray, sizes: np.ndarray, rules: Rules, tables: Tables, rows: Rows, target: Target
) -> tuple[np.ndarray, np.ndarray]:
    """A STEP record for each tree, and the trees that they move to."""
    most, row_count = rules.max_size, len(target.values)
    scratch = _Scratch(
        ends=np.empty(most, np.int64),
        codes=np.empty(most, np.int64),
        values=np.empty((most, row_count)),
        mapping=np.empty((4, row_count)),
        sums=np.empty((4, BLOCK)),
        dropped=np.empty(BLOCK, np.bool_),
        neighbour=np.empty(most, np.int16),
        neighbour_values=np.empty((most, row_count)),
        stack=np.empty(most, np.int64),
    )
    steps, next_trees = np.zeros(len(trees), STEP), np.zeros_like(trees)
    _take_steps(trees, sizes, rules, tables, rows, target, scratch, steps, next_trees)
    return steps, next_trees


@kernel(inline="always")
def _with_tolerance(error: float) -> float:
    return error + (1e-9 * error + 1e-18)


@kernel
def _take_steps(
    trees: np.ndarray,
    sizes: np.ndarray,
    rules: Rules,
    tables: Tables,
    rows: Rows,
    target: Target,
    scratch: _Scratch,
    steps: np.ndarray,
    next_trees: np.ndarray,
) -> None:
    for tree in range(len(trees)):
        tokens, step = trees[tree, : sizes[tree]], steps[tree]
        evaluate_sites(tokens, rows.inputs, scratch.values, scratch.stack)
        error, intercept, slope = score(scratch.values[0], target)
        step["error"], step["intercept"], step["slope"], step["move"] = error, intercept, slope, NO_MOVE
        step["hit"] = is_hit(scratch.values[0], target, error, intercept, slope)
        if error <= EXACT_ERROR:
            continue
        mark_sites(tokens, rules.unit_codes, scratch.ends, scratch.codes)
        # Hundreds of neighbours may be the same function as the tree. The first cutoff spares scoring them;
        # the second is for the rare improvement so slight that one of them is within its tolerance.
        for cutoff in (error * (1 - 5e-10), error * (1 + 1e-6)):
            contenders, lowest = _contenders(tokens, cutoff, rules, tables, rows, target, scratch, step)
            if not cutoff * (1 - 1e-10) < _with_tolerance(lowest) < error:
                break
        if _with_tolerance(lowest) < error:
            earliest = step["neighbours"] + 1
            for position, contender_error, site, move, operand in contenders:
                if position < earliest and contender_error <= _with_tolerance(lowest):
                    earliest, step["move"] = position, move
                    step["next_size"] = write_neighbour(
                        tokens,
                        site,
                        scratch.ends[site],
                        move,
                        operand,
                        rules,
                        tables.exponents,
                        next_trees[tree],
                    )


@kernel(inline="always")
def _limit(cutoff: float, lowest: float, rounding: float) -> float:
    """The error above which a neighbour is neither the move nor a hit, with a margin for rounding."""
    return max(min(cutoff, lowest * (1 + 1e-6)), HIT_ERROR * (1 + 1e-6)) + rounding


@kernel
def _contenders(
    tokens: np.ndarray,
    cutoff: float,
    rules: Rules,
    tables: Tables,
    rows: Rows,
    target: Target,
    scratch: _Scratch,
    step: np.void,
) -> tuple[list[tuple[int, float, int, int, int]], float]:
    """The neighbours that came within tolerance of the best so far, and the lowest error among them.

    Also fills in the step's count of neighbours and its first hit.
    """
    ends, values, mapping, dropped = scratch.ends, scratch.values, scratch.mapping, scratch.dropped
    contenders = [(0, 0.0, 0, 0, 0) for _ in range(0)]
    lowest, counted, first_hit = np.inf, 0, 0
    limit = _limit(cutoff, lowest, rows.rounding)
    for site in range(len(tokens)):
        table, subtree = find_table(tables.codes, scratch.codes[site]), values[site]
        mapped_rows = len(tables.screening)
        affine = site_map(tokens, ends, values, site, mapped_rows, mapping)
        for move in range(_MOVE_COUNT):
            first, count = operands(rules, tables, table, len(tokens), site, ends[site], move)
            for block in range(first, first + count, BLOCK):
                lanes = min(BLOCK, first + count - block)
                screen_block(
                    tables.screening,
                    block,
                    lanes,
                    mapping,
                    affine,
                    subtree,
                    move,
                    rows,
                    target,
                    limit,
                    scratch.sums,
                    dropped,
                )
                for operand in range(block, block + lanes):
                    if dropped[operand - block]:
                        continue
                    if mapped_rows < len(subtree):
                        mapped_rows = len(subtree)
                        site_map(tokens, ends, values, site, mapped_rows, mapping)
                    factor = tables.screening[0, operand] if takes_integer(move) else 1.0
                    if exceeds(
                        tables.exponents[operand],
                        factor,
                        mapping,
                        subtree,
                        move,
                        rows,
                        target,
                        limit,
                        scratch.sums[3],
                    ):
                        continue
                    size = write_neighbour(
                        tokens, site, ends[site], move, operand, rules, tables.exponents, scratch.neighbour
                    )
                    evaluate_sites(
                        scratch.neighbour[:size], rows.inputs, scratch.neighbour_values, scratch.stack
                    )
                    error, intercept, slope = score(scratch.neighbour_values[0], target)
                    hit = is_hit(scratch.neighbour_values[0], target, error, intercept, slope)
                    if not (hit or (error < np.inf and error <= _with_tolerance(lowest))):
                        continue
                    position = counted + _place(tables.ranks[first : first + count], tables.ranks[operand])
                    if hit and (first_hit == 0 or position < first_hit):
                        first_hit = position
                    contenders.append((position, error, site, move, operand))
                    lowest = min(lowest, error)
                    limit = _limit(cutoff, lowest, rows.rounding)
            counted += count
    step["neighbours"], step["first_hit"] = counted, first_hit
    return contenders, lowest


@kernel
def _place(ranks: np.ndarray, rank: int) -> int:
    place = 0
    for index in range(len(ranks)):
        place += ranks[index] <= rank
    return place
