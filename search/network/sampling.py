"""The network that the steps of some search runs trace out."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from search.network.edges import Edges
from search.network.model import Landscape, Properties
from search.network.ties import fitness_levels


class Steps(NamedTuple):
    """Steps between numbered nodes, sorted by run and then by time. Runs are numbered from 0, without gaps.

    A step of weight 0 is no move: it only says where a run was, which is all that a run of one node has.
    """

    run: np.ndarray
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    @classmethod
    def through(cls, run: np.ndarray, node: np.ndarray) -> "Steps":
        """The steps of runs that are given as the nodes that they visit."""
        goes_on = np.diff(run, prepend=-1) == 0
        return cls(run, np.where(goes_on, np.roll(node, 1), node), node, goes_on.astype(float))

    def where(self, selected: np.ndarray) -> "Steps":
        return Steps(*(column[selected] for column in self))

    def firsts(self) -> np.ndarray:
        """The node at which each run starts."""
        return self.source[np.diff(self.run, prepend=-1) != 0]

    def lasts(self) -> np.ndarray:
        return self.target[np.diff(self.run, append=-1) != 0]

    def edges(self) -> Edges:
        return Edges(self.source, self.target, self.weight).where(self.weight > 0).merged()

    def runs_reaching(self, marked: np.ndarray) -> int:
        return len(np.unique(self.run[marked[self.source] | marked[self.target]]))


def sampled_network(
    optima: pd.DataFrame,
    steps: Steps,
    *,
    kind: str,
    maximise: bool,
    best: float | None = None,
    fitness_tolerance: float = 0.0,
) -> Landscape:
    """Every step is an escape edge. `optima` has the columns key, fitness and label, at least."""
    count, runs = len(optima), int(steps.run[-1]) + 1
    hit = find_hits(optima["fitness"].to_numpy(), maximise=maximise, best=best, tolerance=fitness_tolerance)
    visits = pd.unique(np.concatenate([steps.run * count + steps.source, steps.run * count + steps.target]))
    starts = np.bincount(steps.firsts(), minlength=count)
    properties: Properties = {
        "sampled": True,
        "samples": runs,
        "success_rate": steps.runs_reaching(hit) / runs,
    }
    if fitness_tolerance:
        properties["fitness_tolerance"] = fitness_tolerance
    optima = optima.assign(
        hit=hit,
        basin_size=starts + np.bincount(steps.target, steps.weight, count).astype(np.int64),
        sightings=np.bincount(visits % count, minlength=count),
        run_starts=starts,
    )
    return Landscape(kind, maximise, properties, optima, escapes=steps.edges().table())


def find_hits(fitness: np.ndarray, *, maximise: bool, best: float | None, tolerance: float) -> np.ndarray:
    """Which values tie with the best of them or, given the `best` known, are at least as good as that."""
    if best is None:
        return fitness_levels(fitness, maximise=maximise, absolute=tolerance) == 0
    levels = fitness_levels(np.append(fitness, best), maximise=maximise, absolute=tolerance)
    return levels[:-1] <= levels[-1]
