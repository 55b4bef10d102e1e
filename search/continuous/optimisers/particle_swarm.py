"""Particle swarm optimisation, with a global best and no inertia weight."""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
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
from search.continuous.uniforms import fill_uniform
from search.randomness import RandomState


class Parameters(NamedTuple):
    population: Population = 50
    cognitive: Amount = 2.0  # the pull of a particle's own best
    social: Amount = 2.0  # the pull of the swarm's best
    max_velocity: Amount = 10.0
    start_velocity: Amount = 1.0


class _Swarm(NamedTuple):
    """Each has a row for each particle."""

    positions: np.ndarray
    velocities: np.ndarray
    own_bests: np.ndarray
    best: np.ndarray  # the swarm's, in every row


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    shape = (parameters.population, trial.dimension)
    swarm = _Swarm(np.empty(shape), np.empty(shape), np.empty(shape), np.empty(shape))
    own_pulls, swarm_pulls = np.empty(shape), np.empty(shape)
    errors, own_errors = np.empty(shape[0]), np.full(shape[0], np.inf)
    swarm_error = np.inf
    scatter(trial, state, swarm.positions)
    fill_uniform(state, swarm.velocities, -parameters.start_velocity, parameters.start_velocity)

    while has_budget(trial):
        evaluate(trial, swarm.positions, errors)
        swarm_error = _remember_bests(swarm, errors, own_errors, swarm_error)
        fill_uniform(state, own_pulls, 0.0, parameters.cognitive)
        fill_uniform(state, swarm_pulls, 0.0, parameters.social)
        _fly(trial, swarm, own_pulls, swarm_pulls, parameters.max_velocity)


@borrowing_kernel
def _remember_bests(swarm: _Swarm, errors: np.ndarray, own_errors: np.ndarray, swarm_error: float) -> float:
    """Both kinds of best accept ties. Return the error of the swarm's."""
    leader = -1
    for particle in range(len(errors)):
        if errors[particle] <= own_errors[particle]:
            own_errors[particle] = errors[particle]
            copy(swarm.positions[particle], swarm.own_bests[particle])
            if errors[particle] < swarm_error or (errors[particle] == swarm_error and leader < 0):
                leader, swarm_error = particle, errors[particle]
    if leader >= 0:
        copy_to_all(swarm.positions[leader], swarm.best)
    return swarm_error


@borrowing_kernel
def _fly(trial: Trial, swarm: _Swarm, own_pulls: np.ndarray, swarm_pulls: np.ndarray, limit: float) -> None:
    positions, velocities = swarm.positions.flat, swarm.velocities.flat
    own_bests, best = swarm.own_bests.flat, swarm.best.flat
    for index in range(own_pulls.size):
        position = positions[index]
        velocity = (
            velocities[index]
            + own_pulls.flat[index] * (own_bests[index] - position)
            + swarm_pulls.flat[index] * (best[index] - position)
        )
        velocity = min(max(velocity, -limit), limit)
        position += velocity
        wall = clip(trial, position)
        # Inside the box, `wall` is the position itself. A step longer than the box ends at the far wall.
        positions[index] = clip(trial, 2.0 * wall - position)
        velocities[index] = velocity if wall == position else -velocity
