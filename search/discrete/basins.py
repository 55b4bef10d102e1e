"""Best-improvement climbing from every solution."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from search.compiled import kernel
from search.discrete.space import list_neighbours
from search.work import Workers

_NEIGHBOURS_PER_ITEM = 8_000_000


@dataclass(frozen=True)
class Neighbourhood:
    size: int
    rings: np.ndarray
    most: int  # neighbours of any one solution

    @property
    def solutions_per_item(self) -> int:
        return _NEIGHBOURS_PER_ITEM // (self.most + 1) + 1

    def count_isolated(self) -> int:
        """How many solutions have no neighbour."""
        if not len(self.rings):
            return int(self.size == 1)
        return int((self.rings == np.arange(self.size, dtype=np.int32)[:, None]).all(axis=1).sum())

    def spans(self) -> list[tuple[int, int]]:
        """The solutions, split into pieces of work."""
        length = self.solutions_per_item
        return [(start, min(start + length, self.size)) for start in range(0, self.size, length)]


@dataclass(frozen=True)
class Basins:
    step: np.ndarray  # each solution's next on the way to its optimum, which stays where it is
    optima: np.ndarray  # solutions, the best first
    basin: np.ndarray  # each solution's optimum, as a position in `optima`
    size: np.ndarray  # of each basin


def find_basins(neighbourhood: Neighbourhood, level: np.ndarray, workers: Workers) -> Basins:
    """Climb to the best neighbour, or the first of several, for as long as it is strictly better."""
    climb = partial(_best_steps, neighbourhood.rings, neighbourhood.most, level)
    step = np.concatenate(list(workers.map(climb, neighbourhood.spans())))
    optima = np.flatnonzero(step == np.arange(len(step), dtype=np.int32))
    optima = optima[np.argsort(level[optima], kind="stable")]
    basin = _follow(step, optima)
    return Basins(step, optima, basin, np.bincount(basin))


@kernel
def _best_steps(rings: np.ndarray, most: int, level: np.ndarray, span: tuple[int, int]) -> np.ndarray:
    start, end = span
    step = np.empty(end - start, np.int32)
    neighbours = np.empty(most, np.uint32)
    for solution in range(start, end):
        # The level comes before the number, so one comparison settles ties too.
        best = own = np.int64(level[solution]) << 32
        for index in range(list_neighbours(rings, solution, neighbours)):
            best = min(best, np.int64(level[neighbours[index]]) << 32 | np.int64(neighbours[index]))
        step[solution - start] = best & 0xFFFFFFFF if best < own else solution
    return step


@kernel
def _follow(step: np.ndarray, optima: np.ndarray) -> np.ndarray:
    basin = np.full(len(step), -1, np.int32)
    for number in range(len(optima)):
        basin[optima[number]] = number
    for solution in range(len(step)):
        known = solution
        while basin[known] < 0:
            known = step[known]
        passed = solution
        while basin[passed] < 0:
            basin[passed] = basin[known]
            passed = step[passed]
    return basin
