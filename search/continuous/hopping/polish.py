"""The thorough local search, which needs no gradient.

It is the matrix adaptation evolution strategy of Beyer and Sendhoff (2017). That only ranks points and
learns the shape of the basin, so it follows kinks, narrow valleys and the edges of undefined regions.
"""

import math

import numpy as np

from search.compiled import kernel
from search.continuous.hopping.descent import distance
from search.continuous.hopping.objective import Objective, cost, is_spent
from search.randomness import RandomState, normal

ROUNDING = 4 * float(np.finfo(np.float64).eps)  # relative, in a cost
_FINAL_SPREAD = 1e-10  # as a share of each range
# A search is given up when the gap that it must close is this many times its recent progress.
_HOPELESS = 1e4
_ROUNDS_AT_A_KINK = 4


@kernel
def polish(
    objective: Objective,
    state: RandomState,
    point: np.ndarray,
    value: float,
    home: np.ndarray,
    to_match: float,
    tolerance: float,
) -> tuple[float, bool]:
    """Move `point` to where sampling finds nothing better. Arguments and result are those of `descend`.

    Along a sharp ridge the samples close in before they have learnt its direction. So they are spread
    out again, keeping their shape, until that has been in vain several times in a row.
    """
    dimension = len(point)
    shape, origin = np.zeros((dimension, dimension)), np.zeros(dimension)
    for axis in range(dimension):
        shape[axis, axis] = tolerance
    in_vain = 0
    while in_vain < _ROUNDS_AT_A_KINK and not is_spent(objective) and distance(point, home) > tolerance:
        for axis in range(dimension):
            origin[axis] = point[axis]
        before = value
        value, has_hope, is_smooth = _close_in(
            objective, state, shape, point, value, home, to_match, tolerance
        )
        if not has_hope:
            return value, False
        if distance(point, origin) > 0.1 * tolerance and before - value > ROUNDING * abs(value):
            in_vain = 0
        else:
            in_vain += _ROUNDS_AT_A_KINK if is_smooth else 1
    return value, True


@kernel
def _close_in(
    objective: Objective,
    state: RandomState,
    shape: np.ndarray,
    point: np.ndarray,
    value: float,
    home: np.ndarray,
    to_match: float,
    tolerance: float,
) -> tuple[float, bool, bool]:
    """Sample from a spread of `tolerance` down to nothing. `shape` turns a standard normal draw into a move.

    Return the best cost, whether `to_match` may be in reach, and whether the bottom looks smooth.
    """
    dimension = len(point)
    size = 4 + int(3 * math.log(dimension))
    weights, effective = _recombination_weights(size // 2)
    path_rate = (effective + 2) / (effective + dimension + 5)
    rank_one_rate = 2 / ((dimension + 1.3) ** 2 + effective)
    rank_many_rate = min(
        1 - rank_one_rate, 2 * (effective + 1 / effective - 2) / ((dimension + 2) ** 2 + effective)
    )
    usual_length = math.sqrt(dimension) * (1 - 1 / (4 * dimension) + 1 / (21 * dimension**2))
    memory = 10 + 30 * dimension // size

    mean, path, trial = np.zeros((3, dimension))
    scale = tolerance / _spread(shape)
    for axis in range(dimension):
        mean[axis] = point[axis]
        for other in range(dimension):
            shape[axis, other] *= scale
    draws, moves = np.zeros((size, dimension)), np.zeros((size, dimension))
    costs, ranking = np.zeros(size), np.zeros(size, dtype=np.int64)
    generation, recent_worst, first_rise = 0, value, 0.0
    while not is_spent(objective):
        for member in range(size):
            _draw(state, shape, mean, draws[member], moves[member], trial)
            costs[member] = cost(objective, trial)
            _rank_last(costs, member, ranking)
            if costs[member] < value:
                value = costs[member]
                for axis in range(dimension):
                    point[axis] = trial[axis]

        squared_length = 0.0
        for axis in range(dimension):
            path[axis] *= 1 - path_rate
            for rank, weight in enumerate(weights):
                mean[axis] += weight * moves[ranking[rank], axis]
                path[axis] += (
                    math.sqrt(effective * path_rate * (2 - path_rate)) * weight * draws[ranking[rank], axis]
                )
            squared_length += path[axis] ** 2
        growth = math.exp(path_rate / (1 + path_rate) * (math.sqrt(squared_length) / usual_length - 1))
        _adapt(shape, path, draws, moves, ranking, weights, rank_one_rate, rank_many_rate, growth)

        spread, rise = _spread(shape), costs[ranking[-1]] - value
        first_rise = first_rise if generation else rise
        if rise <= ROUNDING * abs(value):
            return value, True, True
        if not _FINAL_SPREAD < spread < 1.0 or distance(point, home) <= tolerance:
            # Costs close in with the square of the spread at a smooth bottom, and in step with it at a kink.
            return value, True, rise < first_rise * (spread / tolerance) ** 1.5 < math.inf
        generation += 1
        recent_worst = max(recent_worst, costs[ranking[0]])
        if generation % memory == 0:
            if value - _HOPELESS * (recent_worst - value) > to_match:
                break
            recent_worst = value
    return value, False, False


@kernel
def _recombination_weights(parents: int) -> tuple[np.ndarray, float]:
    """The weight of each rank, and the effective number of parents."""
    weights = np.zeros(parents)
    total = squares = 0.0
    for rank in range(parents):
        weights[rank] = math.log((parents + 0.5) / (rank + 1))
        total += weights[rank]
    for rank in range(parents):
        weights[rank] /= total
        squares += weights[rank] ** 2
    return weights, 1 / squares


@kernel
def _draw(
    state: RandomState,
    shape: np.ndarray,
    mean: np.ndarray,
    draw: np.ndarray,
    move: np.ndarray,
    trial: np.ndarray,
) -> None:
    for axis in range(len(mean)):
        draw[axis] = normal(state)
    for axis in range(len(mean)):
        total = 0.0
        for other in range(len(mean)):
            total += shape[axis, other] * draw[other]
        move[axis] = total
        # The bounds are mirrors: clipping would make the space outside them flat.
        folded = abs(mean[axis] + total) % 2.0
        trial[axis] = min(folded, 2.0 - folded)


@kernel
def _rank_last(costs: np.ndarray, member: int, ranking: np.ndarray) -> None:
    rank = member
    while rank > 0 and costs[ranking[rank - 1]] > costs[member]:
        ranking[rank] = ranking[rank - 1]
        rank -= 1
    ranking[rank] = member


@kernel
def _adapt(
    shape: np.ndarray,
    path: np.ndarray,
    draws: np.ndarray,
    moves: np.ndarray,
    ranking: np.ndarray,
    weights: np.ndarray,
    rank_one_rate: float,
    rank_many_rate: float,
    growth: float,
) -> None:
    """Stretch the shape along the moves that did well."""
    for axis in range(len(path)):
        along_path = 0.0
        for other in range(len(path)):
            along_path += shape[axis, other] * path[other]
        for other in range(len(path)):
            entry = (2 - rank_one_rate - rank_many_rate) * shape[axis, other]
            entry += rank_one_rate * along_path * path[other]
            for rank, weight in enumerate(weights):
                entry += rank_many_rate * weight * moves[ranking[rank], axis] * draws[ranking[rank], other]
            shape[axis, other] = 0.5 * growth * entry


@kernel
def _spread(shape: np.ndarray) -> float:
    """The largest standard deviation of any variable."""
    largest = 0.0
    for axis in range(len(shape)):
        variance = 0.0
        for other in range(len(shape)):
            variance += shape[axis, other] ** 2
        largest = max(largest, variance)
    return math.sqrt(largest)
