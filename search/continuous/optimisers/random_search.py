"""Random search: independent uniform points."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.trial import Trial, evaluate, has_budget, scatter
from search.randomness import RandomState

_DRAWN_AT_ONCE = 64


class Parameters(NamedTuple):
    pass


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    points, errors = np.empty((_DRAWN_AT_ONCE, trial.dimension)), np.empty(_DRAWN_AT_ONCE)
    while has_budget(trial):
        scatter(trial, state, points)
        evaluate(trial, points, errors)
