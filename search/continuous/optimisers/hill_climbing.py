"""Stochastic hill climbing: a uniform step on every axis, kept only if it is strictly better."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.trial import (
    Amount,
    Trial,
    copy_to_all,
    evaluate,
    evaluate_until_below,
    has_budget,
    scatter,
    step_near,
)
from search.randomness import RandomState

_PROPOSED_AT_ONCE = 32


class Parameters(NamedTuple):
    step: Amount = 10.0


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    shape = (_PROPOSED_AT_ONCE, trial.dimension)
    current, candidates, errors = np.empty(shape), np.empty(shape), np.empty(_PROPOSED_AT_ONCE)
    scatter(trial, state, candidates[:1])
    evaluate(trial, candidates[:1], errors)
    accepted = 0
    while has_budget(trial):
        if accepted >= 0:
            copy_to_all(candidates[accepted], current)
            current_error = errors[accepted]
        step_near(trial, state, current, parameters.step, candidates)
        accepted = evaluate_until_below(trial, candidates, errors, current_error)
