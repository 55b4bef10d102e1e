"""Follows trees down to their optima, searching each tree once."""

from collections.abc import Iterable

import numpy as np

from search.symbolic.dagp.space import Space, Tree
from search.symbolic.dagp.step import STEP
from search.work import Workers

# Neighbours times rows in one piece of work: about a tenth of a second.
_PIECE = 1_000_000_000
_MOST_TREES_IN_A_PIECE = 2048


class Descents:
    """A step depends on its tree alone, so all descents advance together and in any order."""

    def __init__(self, space: Space, workers: Workers) -> None:
        self._space = space
        self._workers = workers
        self._steps: list[np.ndarray] = []
        self.numbers: dict[Tree, int] = {}  # in the order searched
        self.next_trees: list[Tree] = []  # by number; empty for an optimum
        self.evaluations = 0
        likely_neighbours = 300 + 40 * len(space.start_exponents)
        trees = _PIECE // (likely_neighbours * max(len(space.target.values), 100))
        self.trees_per_piece = min(max(trees, 1), _MOST_TREES_IN_A_PIECE)

    def follow(self, trees: Iterable[Tree]) -> None:
        while wave := [tree for tree in dict.fromkeys(trees) if tree and tree not in self.numbers]:
            first = len(self.numbers)
            self.numbers.update(zip(wave, range(first, first + len(wave)), strict=True))
            for steps, next_trees in self._workers.map(self._space.steps, self.pieces(wave)):
                self._steps.append(steps)
                self.next_trees += next_trees
                self.evaluations += int(steps["neighbours"].sum())
            trees = self.next_trees[first:]

    def pieces(self, trees: list[Tree]) -> list[list[Tree]]:
        return [
            trees[first : first + self.trees_per_piece]
            for first in range(0, len(trees), self.trees_per_piece)
        ]

    def steps(self) -> np.ndarray:
        """The STEP record of every tree, by number."""
        return np.concatenate(self._steps, dtype=STEP)

    def optimum(self, tree: Tree) -> Tree:
        while following := self.next_trees[self.numbers[tree]]:
            tree = following
        return tree
