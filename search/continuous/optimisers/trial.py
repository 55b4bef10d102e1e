"""One run's dealings with the objective: its budget, its best point and its convergence curve."""

from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.gaussians import Gaussians, error_at
from search.continuous.limits import Limits
from search.randomness import RandomState, fill_uniform, uniform_between

SUCCESS_ERROR = 1e-4

# The kinds of parameter that optimisers have
Population = Annotated[int, Limits(2, 10_000)]
Count = Annotated[int, Limits(1, 10_000)]
Probability = Annotated[float, Limits(0.0, 1.0)]
Amount = Annotated[float, Limits(0.0, 1e6)]

TALLY = np.dtype([("spent", np.int64), ("evaluations_to_hit", np.int64), ("error", np.float64)])


class Trial(NamedTuple):
    peaks: np.ndarray
    dimension: int
    boundary: float
    budget: int
    tally: np.ndarray  # one TALLY
    best: np.ndarray
    checkpoints: np.ndarray
    curve: np.ndarray  # the lowest error up to each checkpoint
    trace: np.ndarray  # the first points evaluated, as many as it has rows


def new_trial(gaussians: Gaussians, checkpoints: np.ndarray, *, traced: int = 0) -> Trial:
    """The last checkpoint is the budget."""
    budget, dimension = int(checkpoints[-1]), gaussians.dimension
    return Trial(
        gaussians.peaks,
        dimension,
        gaussians.boundary,
        budget,
        np.array([(0, 0, np.inf)], TALLY),
        np.empty(dimension),
        checkpoints,
        np.empty(len(checkpoints)),
        np.empty((min(budget, traced), dimension)),
    )


@kernel(forceinline=True)
def has_budget(trial: Trial) -> bool:
    return trial.tally[0].spent < trial.budget


@borrowing_kernel(forceinline=True)
def evaluate(trial: Trial, point: np.ndarray) -> float:
    """The error, or infinity once the budget is spent, so that an optimiser can finish its generation."""
    if not has_budget(trial):
        return np.inf
    error = error_at(trial.peaks, point)
    tally = trial.tally[0]
    if tally.spent < len(trial.trace):
        copy(point, trial.trace[tally.spent])
    tally.spent += 1
    if error < tally.error:
        if error < SUCCESS_ERROR <= tally.error:
            tally.evaluations_to_hit = tally.spent
        tally.error = error
        copy(point, trial.best)
        for index in range(len(trial.curve)):
            if trial.checkpoints[index] >= tally.spent:
                trial.curve[index] = error
    return error


@borrowing_kernel
def evaluate_all(trial: Trial, points: np.ndarray, errors: np.ndarray) -> None:
    for index in range(len(points)):
        errors[index] = evaluate(trial, points[index])


@kernel(forceinline=True)
def scatter(trial: Trial, state: RandomState, points: np.ndarray) -> None:
    """Place the points uniformly in the box."""
    fill_uniform(state, points, 0.0, trial.boundary)


@kernel(forceinline=True)
def clip(trial: Trial, coordinate: float) -> float:
    return min(max(coordinate, 0.0), trial.boundary)


@borrowing_kernel(forceinline=True)
def copy(source: np.ndarray, destination: np.ndarray) -> None:
    # Slice assignment checks for overlap and broadcasts, which costs more than an evaluation.
    for index in range(len(source)):
        destination[index] = source[index]


@borrowing_kernel(forceinline=True)
def step_near(trial: Trial, state: RandomState, origin: np.ndarray, reach: float, point: np.ndarray) -> None:
    """Put `point` within `reach` of `origin` on every axis, uniformly, and clip it to the box."""
    for axis in range(trial.dimension):
        point[axis] = clip(trial, origin[axis] + uniform_between(state, -reach, reach))
