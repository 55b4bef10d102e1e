"""A (μ + λ) evolution strategy, with a self-adapting step size for each coordinate."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.limits import Limits
from search.continuous.optimisers.ranking import rank_best
from search.continuous.optimisers.trial import (
    Count,
    Population,
    Probability,
    Trial,
    clip,
    evaluate,
    has_budget,
    scatter,
)
from search.continuous.uniforms import fill_uniform
from search.randomness import RandomState, normal


class Parameters(NamedTuple):
    population: Population = 50
    children: Count = 20
    start_sigma: Probability = 0.05  # the largest first step size, as a share of the boundary
    adapt: Annotated[int, Limits(0, 1)] = 1


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    size, brood = parameters.population, parameters.children
    # Individuals keep their rows. `rows` lists the population, best first, and then the free rows.
    points, sigmas = np.empty((size + brood, trial.dimension)), np.empty((size + brood, trial.dimension))
    errors, rows, next_rows = np.empty(size + brood), np.arange(size + brood), np.arange(size + brood)
    children, child_errors = np.empty((brood, trial.dimension)), np.empty(brood)
    child_ranking = np.empty(brood, np.int64)
    # N/√(2√d) + N/√(2d) is one normal, whose variance is the sum of the two.
    learning_rate = math.sqrt(0.5 / math.sqrt(trial.dimension) + 0.5 / trial.dimension)
    scatter(trial, state, points[:size])
    fill_uniform(state, sigmas[:size], 0.0, parameters.start_sigma * trial.boundary)
    evaluate(trial, points[:size], errors)
    rank_best(errors[:size], rows[:size])

    while has_budget(trial):
        for rank in range(brood):
            parent, child = rows[rank], rows[size + rank]
            for axis in range(trial.dimension):
                sigma = sigmas[parent, axis]
                children[rank, axis] = points[child, axis] = clip(
                    trial, points[parent, axis] + sigma * normal(state)
                )
                sigmas[child, axis] = (
                    sigma * math.exp(learning_rate * normal(state)) if parameters.adapt else sigma
                )
        evaluate(trial, children, child_errors)
        for rank in range(brood):
            errors[rows[size + rank]] = child_errors[rank]
        rank_best(child_errors, child_ranking)
        _merge(errors, rows, child_ranking, next_rows)
        rows, next_rows = next_rows, rows


@borrowing_kernel
def _merge(errors: np.ndarray, rows: np.ndarray, child_ranking: np.ndarray, merged: np.ndarray) -> None:
    """Rank parents and children together, children first on ties."""
    size = len(rows) - len(child_ranking)
    parents = 0
    for rank in range(len(child_ranking)):
        child = rows[size + child_ranking[rank]]
        while parents < size and errors[rows[parents]] < errors[child]:
            merged[parents + rank] = rows[parents]
            parents += 1
        merged[parents + rank] = child
    for parent in range(parents, size):
        merged[parent + len(child_ranking)] = rows[parent]
