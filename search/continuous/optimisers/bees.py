"""The bees algorithm: recruits search around the best sites, and every other bee scouts at random."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.ranking import rank_best
from search.continuous.optimisers.trial import (
    Amount,
    Count,
    Population,
    Probability,
    Trial,
    copy,
    copy_to_all,
    evaluate,
    has_budget,
    scatter,
    step_near,
)
from search.randomness import RandomState


class Parameters(NamedTuple):
    population: Population = 50
    sites: Count = 3
    elite_sites: Count = 1
    elite_recruits: Count = 7
    other_recruits: Count = 2
    radius: Amount = 10.0
    shrink: Probability = 0.95  # the radius is multiplied by this each generation


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    bees, errors = np.empty((parameters.population, trial.dimension)), np.empty(parameters.population)
    most = max(parameters.elite_recruits, parameters.other_recruits)
    next_bees, origins = np.empty_like(bees), np.empty((most, trial.dimension))
    recruits, recruit_errors = np.empty_like(origins), np.empty(most)
    sites = np.empty(parameters.sites, np.int64)
    radius = parameters.radius
    scatter(trial, state, bees)

    while has_budget(trial):
        evaluate(trial, bees, errors)
        rank_best(errors, sites)
        for rank, site in enumerate(sites):
            count = parameters.elite_recruits if rank < parameters.elite_sites else parameters.other_recruits
            copy_to_all(bees[site], origins[:count])
            step_near(trial, state, origins, radius, recruits[:count])
            evaluate(trial, recruits[:count], recruit_errors)
            # The best recruit takes the site even if it is worse.
            copy(recruits[np.argmin(recruit_errors[:count])], next_bees[rank])
        scatter(trial, state, next_bees[parameters.sites :])
        bees, next_bees = next_bees, bees
        radius *= parameters.shrink
