"""The local optima network of a Max-Set of Gaussians."""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import qmc

from search.continuous.basins import basins_of, visible_peaks
from search.continuous.gaussians import Gaussians
from search.continuous.limits import Limits
from search.errors import require
from search.network.edges import Edges
from search.network.model import Landscape
from search.work import SERIAL, Workers

KIND = "msg"
GLOBAL_OPTIMUM = "peak-0"  # its key

_ENTRIES_PER_ITEM = 4_000_000  # points times entries of the covariances


@dataclass(frozen=True)
class Sampling:
    basin_samples: int = 8192
    transition_step: float = 0.05  # the standard deviation of a step, as a share of the boundary

    def __post_init__(self) -> None:
        samples = Limits(16, 2**20).check("basin-samples", self.basin_samples)
        require(
            samples.bit_count() == 1,
            f"A Sobol sample is even only at a power of two. Make basin-samples {1 << samples.bit_length()}.",
        )
        object.__setattr__(self, "basin_samples", samples)
        step = Limits(1e-6, 10.0).check("transition-step", self.transition_step)
        object.__setattr__(self, "transition_step", step)


def gaussian_network(
    gaussians: Gaussians, sampling: Sampling, workers: Workers = SERIAL, runs: pd.DataFrame | None = None
) -> Landscape:
    """Its optima, best first, with their basins and transitions. Each run gets the basin it ended in."""
    peaks = visible_peaks(gaussians)
    optimum_of = np.full(len(gaussians.heights), -1)
    optimum_of[peaks] = np.arange(len(peaks))

    size = max(16, _ENTRIES_PER_ITEM // gaussians.precisions.size)
    points, steps = _sample(gaussians.dimension, sampling.basin_samples)
    moved = np.clip(points + sampling.transition_step * steps, 0.0, 1.0)
    walkers = [points * gaussians.boundary, moved * gaussians.boundary]
    everyone = np.vstack(walkers if runs is None else [*walkers, runs["position"].tolist()])
    batches = [everyone[first : first + size] for first in range(0, len(everyone), size)]
    ends = optimum_of[np.concatenate(list(workers.map(functools.partial(basins_of, gaussians), batches)))]
    before, after, run_ends = np.split(ends, [len(points), 2 * len(points)])

    counts = np.bincount(before, minlength=len(peaks))
    crossed = before != after
    transitions = Edges(before[crossed], after[crossed], np.ones(crossed.sum())).merged().table()
    transitions["weight"] /= counts[transitions["source"]]
    optima = pd.DataFrame(
        {
            "key": [f"peak-{peak}" for peak in peaks],
            "fitness": 1.0 - gaussians.heights[peaks],
            "label": [f"peak {peak}" for peak in peaks],
            "basin_size": counts / len(points),
            "position": gaussians.means[peaks].tolist(),
            "peak": peaks,
            "height": gaussians.heights[peaks],
        }
    )
    local_heights = gaussians.heights[1:]
    return Landscape(
        KIND,
        maximise=False,
        properties={
            "hidden_optima": len(gaussians.heights) - len(peaks),
            "realised_ratio": float(local_heights.mean()) if len(local_heights) else None,
            "global_basin_size": float(counts[0] / len(points)),
        },
        optima=optima,
        transitions=transitions,
        runs=None if runs is None else runs.assign(ended_in=run_ends),
    )


def _sample(dimension: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Points of the unit box, each with a standard normal step, from one Sobol sequence."""
    # Unscrambled, it is the same in every version of SciPy. The shift centres each point in its cell.
    both = qmc.Sobol(2 * dimension, scramble=False).random(count) + 0.5 / count
    return both[:, :dimension], ndtri(both[:, dimension:])
