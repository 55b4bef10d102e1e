"""One run's dealings with the objective: its budget, its best point and its convergence curve."""

from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.gaussians import Gaussians, compute_errors
from search.continuous.limits import Limits
from search.continuous.uniforms import fill_uniform
from search.randomness import RandomState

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


@borrowing_kernel
def evaluate(trial: Trial, points: np.ndarray, errors: np.ndarray) -> None:
    """Put each row's error in `errors`. Rows past the budget do not count, so a generation can finish."""
    evaluate_until_below(trial, points, errors, -np.inf)


@borrowing_kernel(forceinline=True)
def evaluate_until_below(trial: Trial, points: np.ndarray, errors: np.ndarray, threshold: float) -> int:
    """Evaluate rows in turn up to the first whose error is below the threshold; return its index, or -1.

    An optimiser that changes only on such an error can so propose many points at once, which is far
    quicker, and still behave as if it had proposed them one by one.
    """
    compute_errors(trial.peaks, points, errors)
    tally = trial.tally[0]
    before, found = tally.spent, -1
    count = min(len(points), trial.budget - before)
    notable = max(tally.error, threshold)
    for index in range(count):
        if errors[index] < notable:
            if errors[index] < tally.error:
                _record_best(trial, points[index], errors[index], before + index + 1)
                notable = max(tally.error, threshold)
            if errors[index] < threshold:
                count, found = index + 1, index
                break
    for index in range(min(count, len(trial.trace) - before)):
        copy(points[index], trial.trace[before + index])
    tally.spent += count
    return found


@borrowing_kernel
def _record_best(trial: Trial, point: np.ndarray, error: float, spent: int) -> None:
    tally = trial.tally[0]
    if error < SUCCESS_ERROR <= tally.error:
        tally.evaluations_to_hit = spent
    tally.error = error
    copy(point, trial.best)
    for index in range(len(trial.curve)):
        if trial.checkpoints[index] >= spent:
            trial.curve[index] = error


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


@borrowing_kernel
def copy_to_all(source: np.ndarray, rows: np.ndarray) -> None:
    """With a row of its own beside each point, a move of them all is one flat loop, which vectorises."""
    for axis in range(len(source)):
        coordinate = source[axis]
        for row in range(len(rows)):
            rows[row, axis] = coordinate


@borrowing_kernel(forceinline=True)
def step_near(
    trial: Trial, state: RandomState, origins: np.ndarray, reach: float, points: np.ndarray
) -> None:
    """Put each point uniformly within `reach` of its own origin on every axis, and clip it to the box."""
    fill_uniform(state, points, -reach, reach)
    for index in range(points.size):
        points.flat[index] = clip(trial, origins.flat[index] + points.flat[index])
