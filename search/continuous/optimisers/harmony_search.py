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
    evaluate_until_below,
    has_budget,
    scatter,
)
from search.continuous.uniforms import fill_uniform
from search.randomness import RandomState

_PROPOSED_AT_ONCE = 8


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
    harmonies, new_errors = np.empty((_PROPOSED_AT_ONCE, trial.dimension)), np.empty(_PROPOSED_AT_ONCE)
    draws = np.empty((3, harmonies.size))
    worst = 0
    while has_budget(trial):
        if trial.tally[0].spent < parameters.start_factor * parameters.population:
            proposed = 1
            scatter(trial, state, harmonies[:proposed])
        else:
            proposed = len(harmonies)
            fill_uniform(state, draws, 0.0, 1.0)
            _improvise(trial, parameters, memory, draws, harmonies)
        better = evaluate_until_below(trial, harmonies[:proposed], new_errors, errors[worst])
        if better >= 0:
            copy(harmonies[better], memory[worst])
            errors[worst] = new_errors[better]
            worst = int(np.argmax(errors))


@borrowing_kernel(forceinline=True)
def _improvise(
    trial: Trial, parameters: Parameters, memory: np.ndarray, draws: np.ndarray, harmonies: np.ndarray
) -> None:
    members, choices, amounts = draws[0], draws[1], draws[2]
    for harmony in range(len(harmonies)):
        for axis in range(trial.dimension):
            member = np.uint64(np.int64(members[harmony * trial.dimension + axis] * len(memory)))
            harmonies[harmony, axis] = memory[member, axis]
    for index in range(harmonies.size):
        adjusted = choices[index] < parameters.recall * parameters.adjust
        adjustment = (2.0 * amounts[index] - 1.0) * (parameters.step if adjusted else 0.0)
        recalled, fresh = clip(trial, harmonies.flat[index] + adjustment), amounts[index] * trial.boundary
        harmonies.flat[index] = recalled if choices[index] < parameters.recall else fresh
