"""The search space of one problem: its starts, and the steps and neighbours of any trees in it."""

import functools
import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from search.errors import NoLandscape
from search.symbolic.dagp.neighbours import count_neighbours, pick_neighbours
from search.symbolic.dagp.screening import SCREENING_ROWS, Rows
from search.symbolic.dagp.settings import MOVES, WIDEST_EXPONENT, Settings
from search.symbolic.dagp.sites import Rules
from search.symbolic.dagp.step import take_steps
from search.symbolic.dagp.tables import TableCache
from search.symbolic.monomials import has_monomial, monomials, unit_system, write_monomial
from search.symbolic.problem import Problem
from search.symbolic.scoring import Target, target_of

# A tree's int16 tokens. Bytes compare and hash quickly.
Tree = bytes


class Space:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self.problem = problem
        self.settings = settings
        matrix, units = unit_system([each.signature for each in problem.variables], problem.target.signature)
        # A coefficient that carries units can give any monomial the target's.
        start_matrix = matrix[:0] if problem.free_units else matrix
        start_units = np.empty(0, np.int64) if problem.free_units else units
        max_exponent, self.start_exponents = _starts(start_matrix, start_units, settings)
        multipliers = np.random.default_rng(0).integers(-(2**63), 2**63, len(matrix))
        self.rules = Rules(
            allowed=np.array([move in settings.moves for move in MOVES]),
            replace_root=settings.replace_root,
            integers=np.array(settings.integers, np.int64),
            max_size=settings.max_size,
            max_exponent=max_exponent,
            unit_codes=multipliers @ matrix,
        )
        self._rows, self.target = _in_screening_order(
            problem, target_of(problem, linear=settings.linear), max_exponent
        )
        self._tables = TableCache(matrix, self.rules, self._rows.powers[:, :, :SCREENING_ROWS].copy())

    def __reduce__(self) -> tuple[Any, ...]:
        return _remote_space, (pickle.dumps((self.problem, self.settings)),)

    def starts(self) -> list[Tree]:
        """Every monomial with the target's units or, past `max_starts`, a seeded sample, in order."""
        chosen, most = self.start_exponents, self.settings.max_starts
        if most is not None and len(chosen) > most:
            chosen = chosen[
                np.sort(np.random.default_rng(self.settings.seed).choice(len(chosen), most, replace=False))
            ]
        tokens = np.empty(self.rules.max_size, np.int16)
        return [tokens[: write_monomial(exponents, tokens, 0)].tobytes() for exponents in chosen]

    def steps(self, trees: Sequence[Tree]) -> tuple[np.ndarray, list[Tree]]:
        """Each tree's STEP record, and the tree that it moves to, which is empty for an optimum."""
        packed = self.pack(trees)
        steps, next_trees = take_steps(
            *packed, self.rules, self._tables.covering(*packed), self._rows, self.target
        )
        return steps, _unpack(next_trees, steps["next_size"])

    def neighbour_counts(self, trees: Sequence[Tree]) -> np.ndarray:
        packed = self.pack(trees)
        return count_neighbours(*packed, self.rules, self._tables.covering(*packed))

    def neighbours(self, trees: Sequence[Tree], numbers: np.ndarray) -> list[Tree]:
        """For each tree, the neighbour with that number, which is below its count."""
        packed = self.pack(trees)
        return _unpack(*pick_neighbours(*packed, numbers, self.rules, self._tables.covering(*packed)))

    def pack(self, trees: Sequence[Tree]) -> tuple[np.ndarray, np.ndarray]:
        """Trees as kernels take them: a padded row of tokens each, and their sizes."""
        width = 2 * self.rules.max_size
        padded = bytearray().join([tree.ljust(width, b"\0") for tree in trees])
        sizes = np.array([len(tree) // 2 for tree in trees], np.int64)
        return np.frombuffer(padded, np.int16).reshape(len(trees), self.rules.max_size), sizes


def _unpack(trees: np.ndarray, sizes: np.ndarray) -> list[Tree]:
    flat, width = trees.tobytes(), 2 * trees.shape[1]
    return [flat[row * width : row * width + 2 * size] for row, size in enumerate(sizes.tolist())]


@functools.lru_cache(maxsize=4)
def _remote_space(description: bytes) -> Space:
    """Lets the batches that reach one worker process share their tables."""
    return Space(*pickle.loads(description))


def _starts(matrix: np.ndarray, units: np.ndarray | None, settings: Settings) -> tuple[int, np.ndarray]:
    """The exponent range, widened until a monomial has the target's units, and those that fit."""
    if units is None:
        raise NoLandscape(
            "No product of the inputs has the target's units. Add a constant with --constant, "
            "or let a fitted coefficient carry units with --free-units."
        )
    for max_exponent in range(settings.max_exponent, WIDEST_EXPONENT + 1):
        if has_monomial(matrix, units, max_exponent=max_exponent):
            exponents, _ = monomials(matrix, units, max_exponent=max_exponent, max_size=settings.max_size)
            if not len(exponents):
                raise NoLandscape(
                    f"Every monomial with the target's units has more than {settings.max_size} nodes. "
                    "Raise the size limit."
                )
            return max_exponent, exponents
    if has_monomial(matrix, 2 * units, max_exponent=2 * WIDEST_EXPONENT) and not has_monomial(
        matrix, units, max_exponent=2 * WIDEST_EXPONENT
    ):
        needed = "a square root"
    else:
        needed = f"a fractional power, or one beyond ±{WIDEST_EXPONENT}"
    raise NoLandscape(
        f"The paper's operators cannot start: reaching the target's units needs {needed}. "
        "Use --operators extended."
    )


def _in_screening_order(problem: Problem, target: Target, max_exponent: int) -> tuple[Rows, Target]:
    """Rows from both ends of the target's range come first: a wrong prediction shows most on them."""
    ascending = np.argsort(target.values, kind="stable")
    order = np.column_stack([ascending[::-1], ascending]).ravel()[: len(ascending)]
    target = Target._make(part[order] if isinstance(part, np.ndarray) else part for part in target)
    inputs = np.ascontiguousarray(problem.inputs[:, order])
    with np.errstate(all="ignore"):
        powers = inputs[:, None, :] ** np.arange(-max_exponent, max_exponent + 1.0)[:, None]
    standardised = target.centred / np.sqrt(target.variance)
    totals, squares = (np.concatenate([[0], np.cumsum(standardised**power)]) for power in (1, 2))
    means = totals / np.maximum(np.arange(len(totals)), 1)
    rounding = 4e-15 * np.sqrt(len(order))
    return Rows(
        inputs, np.ascontiguousarray(powers), standardised, means, squares - means * totals, rounding
    ), target
