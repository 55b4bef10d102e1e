"""Stochastic hill climbing: a uniform step on every axis, kept only if it is strictly better."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.trial import Amount, Trial, copy, evaluate, has_budget, scatter, step_near
from search.randomness import RandomState


class Parameters(NamedTuple):
    step: Amount = 10.0


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    current, candidate = np.empty(trial.dimension), np.empty(trial.dimension)
    scatter(trial, state, current)
    current_error = evaluate(trial, current)
    while has_budget(trial):
        step_near(trial, state, current, parameters.step, candidate)
        error = evaluate(trial, candidate)
        if error < current_error:
            copy(candidate, current)
            current_error = error
