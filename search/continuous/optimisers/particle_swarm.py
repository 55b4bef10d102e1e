"""Particle swarm optimisation, with a global best and no inertia weight."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.trial import (
    Amount,
    Population,
    Trial,
    clip,
    copy,
    copy_to_all,
    evaluate,
    has_budget,
    scatter,
)
from search.randomness import RandomState, fill_uniform


class Parameters(NamedTuple):
    population: Population = 50
    cognitive: Amount = 2.0  # the pull of a particle's own best
    social: Amount = 2.0  # the pull of the swarm's best
    max_velocity: Amount = 10.0
    start_velocity: Amount = 1.0


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    shape = (parameters.population, trial.dimension)
    positions, velocities, own_bests = np.empty(shape), np.empty(shape), np.empty(shape)
    own_pulls, swarm_pulls = np.empty(shape), np.empty(shape)
    swarm_best = np.empty(shape)
    errors, own_errors = np.empty(shape[0]), np.full(shape[0], np.inf)
    swarm_error = np.inf
    scatter(trial, state, positions)
    fill_uniform(state, velocities, -parameters.start_velocity, parameters.start_velocity)

    while has_budget(trial):
        evaluate(trial, positions, errors)
        for particle in range(parameters.population):
            if errors[particle] <= own_errors[particle]:
                own_errors[particle] = errors[particle]
                copy(positions[particle], own_bests[particle])
        leader = np.argmin(errors)
        if errors[leader] <= swarm_error:
            swarm_error = errors[leader]
            copy_to_all(positions[leader], swarm_best)

        fill_uniform(state, own_pulls, 0.0, parameters.cognitive)
        fill_uniform(state, swarm_pulls, 0.0, parameters.social)
        for index in range(positions.size):
            position = positions.flat[index]
            velocity = (
                velocities.flat[index]
                + own_pulls.flat[index] * (own_bests.flat[index] - position)
                + swarm_pulls.flat[index] * (swarm_best.flat[index] - position)
            )
            velocity = min(max(velocity, -parameters.max_velocity), parameters.max_velocity)
            position += velocity
            wall = clip(trial, position)
            # Inside the box, `wall` is the position itself. A step longer than the box ends at the far wall.
            positions.flat[index] = clip(trial, 2.0 * wall - position)
            velocities.flat[index] = velocity if wall == position else -velocity
