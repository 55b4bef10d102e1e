"""One step of best-improvement search, for each tree of a batch."""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.symbolic.dagp.screening import (
    BLOCK,
    Rows,
    exceeds,
    move_map,
    screen_block,
    site_map,
    standardise,
)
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
_CONTENDER = np.dtype(
    [("position", "i8"), ("error", "f8"), ("site", "i8"), ("move", "i8"), ("operand", "i8")]
)
# Those held are within 1e-9 of each other, yet each better than all before it: in practice a handful.
_MOST_CONTENDERS = 4096


class _Scratch(NamedTuple):
    ends: np.ndarray
    codes: np.ndarray
    values: np.ndarray
    mapping: np.ndarray
    shifts: np.ndarray
    single: np.ndarray  # a move's a, b, c, d, then the standardised target
    sums: np.ndarray
    dropped: np.ndarray
    operand: np.ndarray
    neighbour: np.ndarray
    neighbour_values: np.ndarray
    stack: np.ndarray
    contenders: np.ndarray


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
        shifts=np.empty(row_count),
        single=np.tile(rows.standardised[: len(tables.screening)].astype(np.float32), (5, 1)),
        sums=np.empty((4, BLOCK), np.float32),
        dropped=np.empty(BLOCK, np.bool_),
        operand=np.empty(BLOCK),
        neighbour=np.empty(most, np.int16),
        neighbour_values=np.empty((most, row_count)),
        stack=np.empty(most, np.int64),
        contenders=np.empty(_MOST_CONTENDERS, _CONTENDER),
    )
    steps, next_trees = np.zeros(len(trees), STEP), np.zeros_like(trees)
    _take_steps(trees, sizes, rules, tables, rows, target, scratch, steps, next_trees)
    return steps, next_trees


@kernel(inline="always")
def _with_tolerance(error: float) -> float:
    return error + (1e-9 * error + 1e-18)


@borrowing_kernel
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
            lowest, earliest = _scan(tokens, cutoff, rules, tables, rows, target, scratch, step)
            if not cutoff * (1 - 1e-10) < _with_tolerance(lowest) < error:
                break
        if _with_tolerance(lowest) < error:
            chosen = scratch.contenders[earliest]
            site, move, operand = chosen["site"], chosen["move"], chosen["operand"]
            step["move"] = move
            step["next_size"] = write_neighbour(
                tokens, site, scratch.ends[site], move, operand, rules, tables.exponents, next_trees[tree]
            )


@kernel(inline="always")
def _limit(cutoff: float, lowest: float) -> float:
    """The error above which a neighbour is neither the move nor a hit, with a margin for rounding."""
    return max(min(cutoff, lowest * (1 + 1e-6)), HIT_ERROR * (1 + 1e-6))


@borrowing_kernel
def _scan(
    tokens: np.ndarray,
    cutoff: float,
    rules: Rules,
    tables: Tables,
    rows: Rows,
    target: Target,
    scratch: _Scratch,
    step: np.void,
) -> tuple[float, int]:
    """The lowest error among the neighbours below `cutoff`, and the first contender within its tolerance.

    Also fills in the step's count of neighbours and its first hit.
    """
    ends, values, mapping, shifts = scratch.ends, scratch.values, scratch.mapping, scratch.shifts
    lowest, counted, first_hit, held = np.inf, 0, 0, 0
    limit, scale = _limit(cutoff, lowest), standardise(values[0], target, shifts)
    for site in range(len(tokens)):
        table, subtree = find_table(tables.codes, scratch.codes[site]), values[site]
        site_map(tokens, ends, values, site, mapping)
        for move in range(_MOVE_COUNT):
            first, count = operands(rules, tables, table, len(tokens), site, ends[site], move)
            if count == 0:
                continue
            move_map(
                mapping,
                subtree,
                move,
                1.0 if takes_integer(move) else tables.units[table],
                shifts,
                scale,
                scratch.single,
            )
            end = first + count
            for operand in range(first, end):
                lane = (operand - first) % BLOCK
                if lane == 0:
                    screen_block(
                        tables.screening,
                        operand,
                        min(BLOCK, end - operand),
                        scratch.single,
                        rows,
                        target.linear,
                        limit,
                        scratch.sums,
                        scratch.dropped,
                    )
                if scratch.dropped[lane]:
                    continue
                factor = tables.factors[operand] if takes_integer(move) else 1.0
                exponents = tables.exponents[operand]
                if exceeds(
                    exponents,
                    factor,
                    mapping,
                    subtree,
                    move,
                    shifts,
                    scale,
                    rows,
                    target.linear,
                    limit,
                    scratch.operand,
                ):
                    continue
                size = write_neighbour(
                    tokens, site, ends[site], move, operand, rules, tables.exponents, scratch.neighbour
                )
                evaluate_sites(scratch.neighbour[:size], rows.inputs, scratch.neighbour_values, scratch.stack)
                error, intercept, slope = score(scratch.neighbour_values[0], target)
                hit = is_hit(scratch.neighbour_values[0], target, error, intercept, slope)
                if not (hit or (error < np.inf and error <= _with_tolerance(lowest))):
                    continue
                position = counted + _place(tables.ranks[first:end], tables.ranks[operand])
                if hit and (first_hit == 0 or position < first_hit):
                    first_hit = position
                lowest = min(lowest, error)
                limit = _limit(cutoff, lowest)
                entry = scratch.contenders[held]
                entry["position"], entry["error"] = position, error
                entry["site"], entry["move"], entry["operand"] = site, move, operand
                held = _keep_contending(scratch.contenders, held, _with_tolerance(lowest))
            counted += count
    step["neighbours"], step["first_hit"] = counted, first_hit
    earliest = 0
    for index in range(held):
        if scratch.contenders[index]["position"] < scratch.contenders[earliest]["position"]:
            earliest = index
    return lowest, earliest


@borrowing_kernel
def _keep_contending(contenders: np.ndarray, newest: int, highest_error: float) -> int:
    """Drop those now out of tolerance, and the newest if an earlier one is as good. Return how many stay."""
    position, error = contenders[newest]["position"], contenders[newest]["error"]
    held, outdone = 0, False
    for index in range(newest + 1):
        entry = contenders[index]
        outdone |= entry["position"] < position and entry["error"] <= error
        if entry["error"] <= highest_error and not (index == newest and outdone):
            contenders[held] = entry
            held += 1
    return min(held, len(contenders) - 1)


@borrowing_kernel
def _place(ranks: np.ndarray, rank: int) -> int:
    place = 0
    for index in range(len(ranks)):
        place += ranks[index] <= rank
    return place
