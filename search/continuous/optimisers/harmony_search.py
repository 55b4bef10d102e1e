"""Harmony search: each coordinate of a new point is recalled from a memory of the best, or drawn afresh."""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.optimisers.trial import (
    Amount,
    Count,
    Population,
    Probability,
    Trial,
    clip,
    copy,
    evaluate,
    has_budget,
    scatter,
)
from search.randomness import RandomState, integer_below, uniform


class Parameters(NamedTuple):
    population: Population = 50  # the memory
    start_factor: Count = 3  # the first memory is the best of this many times as many uniform points
    recall: Probability = 0.95
    adjust: Probability = 0.7
    step: Amount = 10.0


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    memory, errors = (
        np.empty((parameters.population, trial.dimension)),
        np.full(parameters.population, np.inf),
    )
    harmony = np.empty(trial.dimension)
    worst = 0
    for _ in range(parameters.start_factor * parameters.population):
        scatter(trial, state, harmony)
        worst = _remember(harmony, evaluate(trial, harmony), memory, errors, worst)

    while has_budget(trial):
        for axis in range(trial.dimension):
            choice, amount = uniform(state), uniform(state)
            recalled = memory[integer_below(state, len(memory)), axis]
            if choice < parameters.recall * parameters.adjust:
                recalled = clip(trial, recalled + (2.0 * amount - 1.0) * parameters.step)
            harmony[axis] = recalled if choice < parameters.recall else amount * trial.boundary
        worst = _remember(harmony, evaluate(trial, harmony), memory, errors, worst)


@borrowing_kernel(forceinline=True)
def _remember(harmony: np.ndarray, error: float, memory: np.ndarray, errors: np.ndarray, worst: int) -> int:
    """Put a strictly better harmony in the place of the worst member, and return the new worst."""
    if error < errors[worst]:
        copy(harmony, memory[worst])
        errors[worst] = error
        for member in range(len(errors)):
            if errors[member] > errors[worst]:
                worst = member
    return worst
