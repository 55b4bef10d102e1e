"""Runs of an optimiser on one landscape, and the replay of any one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from search.continuous.gaussians import Gaussians
from search.continuous.optimisers.catalogue import BuiltIn
from search.continuous.optimisers.own import Own
from search.continuous.optimisers.trial import SUCCESS_ERROR, Trial, new_trial
from search.randomness import new_state
from search.work import SERIAL, Workers

Optimiser = BuiltIn | Own

_CHECKPOINTS_PER_DECADE = 10
_EVALUATIONS_PER_ITEM = {False: 4_000_000, True: 40_000}  # by whether the optimiser is plain Python
_LONGEST_TRACE = 100_000


def curve_evaluations(budget: int) -> np.ndarray:
    """Where a convergence curve is read: evenly on a log scale, ending at the budget."""
    steps = np.arange(np.log10(budget) * _CHECKPOINTS_PER_DECADE) / _CHECKPOINTS_PER_DECADE
    return np.unique(np.r_[np.round(10**steps), budget]).astype(np.int64)


@dataclass(frozen=True)
class Contest:
    """A landscape and a budget. With an optimiser and a run's seed, they determine the run."""

    gaussians: Gaussians
    landscape_seed: int
    budget: int

    def runs(self, optimisers: Sequence[Optimiser], count: int, workers: Workers = SERIAL) -> pd.DataFrame:
        """A row for each optimiser and each seed below `count`."""
        names, seeds = [], []
        finished: list[tuple[np.ndarray, ...]] = []
        # Users' own go first, so that a fault in one shows at once.
        for holds_gil in (True, False):
            size = max(1, _EVALUATIONS_PER_ITEM[holds_gil] // self.budget)
            items = [
                (optimiser, range(first, min(first + size, count)))
                for optimiser in optimisers
                if optimiser.holds_gil == holds_gil
                for first in range(0, count, size)
            ]
            if items:
                finished += workers.map(partial(_run_batch, self), items, holds_gil=holds_gil)
                names += [optimiser.name for optimiser, batch in items for _ in batch]
                seeds += [seed for _, batch in items for seed in batch]
        tallies, positions, curves = map(np.concatenate, zip(*finished, strict=True))
        success = tallies["error"] < SUCCESS_ERROR
        return pd.DataFrame(
            {
                "algorithm": names,
                "seed": seeds,
                "error": tallies["error"],
                "success": success,
                "evaluations": tallies["spent"],
                "evaluations_to_hit": pd.arrays.IntegerArray(tallies["evaluations_to_hit"].copy(), ~success),
                "position": positions.tolist(),
                "curve": curves.tolist(),
            }
        )

    def replay(self, optimiser: Optimiser, seed: int) -> "Trajectory":
        trial = new_trial(self.gaussians, curve_evaluations(self.budget), traced=_LONGEST_TRACE)
        self._run(trial, optimiser, seed)
        points = trial.trace[: trial.tally["spent"][0]]
        return Trajectory(points, self.gaussians.errors(points), trial.best, float(trial.tally["error"][0]))

    def _run(self, trial: Trial, optimiser: Optimiser, seed: int) -> Trial:
        optimiser.optimise(trial, new_state(optimiser.name, self.landscape_seed, seed))
        return trial


@dataclass(frozen=True)
class Trajectory:
    points: np.ndarray  # in the order of evaluation; of a long run, only the first
    errors: np.ndarray
    best: np.ndarray  # of the whole run
    error: float

    def improvements(self) -> np.ndarray:
        """The indices of the points that were the best so far."""
        return np.flatnonzero(self.errors < np.r_[np.inf, np.minimum.accumulate(self.errors)[:-1]])


def _run_batch(contest: Contest, item: tuple[Optimiser, range]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    optimiser, seeds = item
    checkpoints = curve_evaluations(contest.budget)
    trials = [contest._run(new_trial(contest.gaussians, checkpoints), optimiser, seed) for seed in seeds]
    return (
        np.concatenate([trial.tally for trial in trials]),
        np.array([trial.best for trial in trials]),
        np.array([trial.curve for trial in trials]),
    )
