"""Time to the first hit: the extended operators against pyoperon, on the same rows and one core each.

    uv run --group peers python benchmarks/extended_peers.py

pyoperon runs at the two settings that its authors entered in SRBench, with the four arithmetic operations,
which is all that these equations need. It cannot stop at a hit, so a seeded run is repeated with twice the
generations until it has one, and is credited with the time of the last run that had none: a lower bound.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

from search.symbolic import catalogue
from search.symbolic.extended.landscape import search_landscape
from search.symbolic.extended.settings import Settings
from search.symbolic.problem import Problem
from search.symbolic.scoring import HIT_ERROR, score, target_of

EQUATIONS = ("I.13.4", "I.18.4", "I.27.6", "I.24.6")
OPERON_SETTINGS: dict[str, dict[str, Any]] = {
    "one objective": {"population_size": 500, "optimizer_iterations": 5, "max_length": 25},
    "two objectives": {"population_size": 1000, "optimizer_iterations": 1, "objectives": ["r2", "length"]},
}


class HitClock:
    """Serial workers that note when the first descent with a hit ends."""

    def __init__(self) -> None:
        self.first_hit = np.inf

    def map(self, function: Callable, items: Sequence, *, holds_gil: bool = False) -> Iterator:
        for descent in map(function, items):
            if any(step.visit.fit.hit for step in descent.steps):
                self.first_hit = min(self.first_hit, time.perf_counter())
            yield descent


def our_seconds(problem: Problem, seed: int) -> tuple[float, float]:
    """To the first hit, and to the whole landscape."""
    clock, started = HitClock(), time.perf_counter()
    search_landscape(problem, Settings(linear=True, seed=seed), clock)
    return clock.first_hit - started, time.perf_counter() - started


def operon_seconds(problem: Problem, seed: int, settings: dict[str, Any], limit: float) -> tuple[float, bool]:
    """The lower bound, and whether a hit came before a run took longer than the limit."""
    rows, target = np.asfortranarray(problem.inputs.T), target_of(problem, linear=True)
    bound = None
    for doublings in range(12):
        regressor = SymbolicRegressor(generations=2**doublings, random_state=seed + 1, **settings)
        started = time.perf_counter()
        regressor.fit(rows, problem.outputs)
        seconds = time.perf_counter() - started
        predictions = [regressor.evaluate_model(each["tree"], rows) for each in regressor.pareto_front_]
        if any(score(each.astype(float).ravel(), target)[0] < HIT_ERROR for each in predictions):
            return bound or seconds, True
        bound = seconds
        if seconds > limit:
            break
    return seconds, False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--limit", type=float, default=1.0, help="seconds after which pyoperon is given up")
    options = parser.parse_args()
    our_seconds(catalogue.equation("I.27.6").sample(seed=99), 0)  # loads the kernels

    print(f"Medians of {options.seeds} seeds, in seconds. pyoperon's are lower bounds, with its hits.")
    peers = "".join(f"{f'pyoperon, {name}':>27}" for name in OPERON_SETTINGS)
    print(f"{'equation':9}{'first hit':>10}{'landscape':>11}{peers}{'ours / faster':>15}")
    for name in EQUATIONS:
        problems = {seed: catalogue.equation(name).sample(seed=seed) for seed in range(options.seeds)}
        ours = [our_seconds(problem, seed) for seed, problem in problems.items()]
        to_hit, whole = map(statistics.median, zip(*ours, strict=True))
        line, fastest = f"{name:9}{to_hit:10.3f}{whole:11.2f}", np.inf
        for settings in OPERON_SETTINGS.values():
            runs = [operon_seconds(each, seed, settings, options.limit) for seed, each in problems.items()]
            seconds = statistics.median(seconds for seconds, _ in runs)
            line += f"{seconds:18.2f} ({sum(hit for _, hit in runs)} of {len(runs)})"
            fastest = min(fastest, seconds)
        print(f"{line}{to_hit / fastest:15.3f}", flush=True)


if __name__ == "__main__":
    main()
