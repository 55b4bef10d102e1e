"""Merges independent runs of basin hopping into one network."""

import functools
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from search.continuous.hopping.objective import Function, compiled_call
from search.continuous.hopping.run import Run, run_once
from search.continuous.hopping.settings import Settings
from search.errors import require
from search.network.model import Landscape
from search.network.sampling import Steps, sampled_network
from search.work import SERIAL, Workers

_LABELLED_VARIABLES = 8


class Program(Protocol):
    """A function that can be sent to another process, with a block that explains its failures."""

    @property
    def function(self) -> Function: ...
    def running(self) -> AbstractContextManager[None]: ...


def search_landscape(program: Program, settings: Settings, workers: Workers = SERIAL) -> Landscape:
    with program.running():
        # Numba's own thread pool may abort the process when two threads enter it.
        is_parallel = getattr(program.function, "targetoptions", {}).get("parallel")
        holds_gil = compiled_call(program.function) is None or bool(is_parallel)
    run = functools.partial(_run, program, settings)
    return merge_runs(list(workers.map(run, range(settings.runs), holds_gil=holds_gil)), settings)


def _run(program: Program, settings: Settings, number: int) -> Run:
    # NaN and overflow are ways for a function to say that it is undefined.
    with program.running(), np.errstate(all="ignore"):
        return run_once(program.function, settings, number)


def merge_runs(runs: Sequence[Run], settings: Settings) -> Landscape:
    found = [run for run in runs if len(run.fitness)]
    cut_short = sum(run.is_cut_short for run in runs)
    require(
        found,
        f"No run reached an optimum within {settings.evaluations:,} evaluations. Raise --evaluations."
        if any(run.has_value for run in runs)
        else "The function had no finite value wherever it was tried. Check it, and narrow --bounds.",
    )
    positions, fitness, blur, returns = (
        np.concatenate([getattr(run, name) for run in found])
        for name in ("positions", "fitness", "blur", "returns")
    )
    ranges = np.subtract(settings.upper, settings.lower)
    best_first = np.argsort(-fitness if settings.maximise else fitness, kind="stable")
    node, kept = _group((positions - settings.lower) / ranges, best_first, settings.tolerance)

    run_numbers = np.repeat(np.arange(len(found)), [len(run.fitness) for run in found])
    moves = Steps.through(run_numbers, node)
    # Each move is followed by the hops that fell back to where it led.
    steps = Steps(
        *(np.ravel(pair, "F") for pair in zip(moves, (run_numbers, node, node, returns), strict=True))
    )
    optima = pd.DataFrame(
        {
            "key": pd.Series(range(len(kept))).astype("str"),
            "fitness": fitness[kept],
            "label": _labels(positions[kept], ranges * settings.tolerance),
            "position": positions[kept].tolist(),
        }
    )
    landscape = sampled_network(
        optima,
        steps,
        kind="function",
        maximise=settings.maximise,
        fitness_tolerance=float(max(blur[kept[0]], np.median(blur[kept]))),
    )
    landscape.properties |= {
        "evaluations": sum(run.evaluations for run in runs),
        "hops": sum(run.hops for run in runs),
        "runs_cut_short": cut_short,
        "best_position": positions[kept[0]].tolist(),
    }
    if cut_short:
        landscape.properties["notes"] = [
            f"{cut_short} of {len(runs)} runs spent all their {settings.evaluations:,} evaluations, so their "
            "last optima may look like sinks and not be. --evaluations raises the budget."
        ]
    return landscape


def _group(points: np.ndarray, order: np.ndarray, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Each point's group, and each group's leader: in `order`, a free point takes the free ones near it."""
    tree = KDTree(points)
    group = np.full(len(points), -1)
    leaders: list[int] = []
    for index in order:
        if group[index] < 0:
            near = np.array(tree.query_ball_point(points[index], tolerance, p=np.inf))
            group[near[group[near] < 0]] = len(leaders)
            leaders.append(index)
    return group, np.array(leaders)


def _labels(positions: np.ndarray, precision: np.ndarray) -> list[str]:
    """Each position, with the digits that tell optima apart."""
    digits = np.ceil(-np.log10(precision[:_LABELLED_VARIABLES])).astype(int).tolist()
    more = ", …" if positions.shape[1] > _LABELLED_VARIABLES else ""
    rounded = (
        ", ".join(f"{round(value, places) + 0.0:.15g}" for value, places in zip(row, digits, strict=False))
        for row in positions.tolist()
    )
    return [f"({text}{more})" for text in rounded]
