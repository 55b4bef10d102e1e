"""One run of monotonic basin hopping: perturb the current optimum, descend, and move unless that is worse."""

import math
from dataclasses import dataclass

import numpy as np

from search.compiled import kernel
from search.continuous.hopping.descent import cost_beside, descend, distance
from search.continuous.hopping.objective import Function, Objective, cost, is_spent, open_objective, place
from search.continuous.hopping.polish import ROUNDING, polish
from search.continuous.hopping.settings import Settings
from search.continuous.uniforms import fill_uniform
from search.errors import require
from search.randomness import RandomState, new_state, uniform_between

# Costs are equal when they differ by less than a move of this share of a range changes them.
_RESOLUTION = 1e-7
_MOST_STARTS = 10_000  # in search of a point where the function is defined

# Columns of a table of optima, whose rows start with the point in the unit cube
_COST, _BLUR, _RETURNS = -3, -2, -1


@dataclass(frozen=True)
class Run:
    """The optima that a run moved through, in order. One that it came back to is listed again."""

    positions: np.ndarray
    fitness: np.ndarray
    blur: np.ndarray  # by how much a fitness must differ from this one to count as different
    returns: np.ndarray  # hops that fell back to the optimum that they left
    hops: int
    evaluations: int
    is_cut_short: bool  # by the budget
    has_value: bool  # whether the function was finite anywhere


def run_once(function: Function, settings: Settings, number: int) -> Run:
    lower, upper = np.array(settings.lower, dtype=float), np.array(settings.upper, dtype=float)
    with open_objective(
        function, lower, upper, maximise=settings.maximise, evaluations=settings.evaluations
    ) as objective:
        state = new_state("basin hopping", settings.seed, number)
        table, hops, is_noisy = _hop(objective, state, settings.step, settings.patience, settings.tolerance)
    require(
        not is_noisy,
        "The function gave two values at one point, so it has no fixed optima. Remove its randomness.",
    )
    return Run(
        table[:, :_COST].copy(),
        objective.sign * table[:, _COST] + 0.0,  # which turns -0 into 0
        table[:, _BLUR].copy(),
        table[:, _RETURNS].copy(),
        hops,
        objective.evaluations,
        objective.evaluations >= settings.evaluations,
        objective.has_value,
    )


@kernel
def _hop(
    objective: Objective, state: RandomState, step: float, patience: int, tolerance: float
) -> tuple[np.ndarray, int, bool]:
    """The table of optima, the number of hops, and whether the function proved to be noisy."""
    dimension = len(objective.lower)
    table, count = np.zeros((16, dimension + 3)), 0
    point, home = np.zeros(dimension), np.zeros(dimension)
    home[0] = level = math.inf
    blur = 0.0
    hops = failures = 0
    while failures < (patience if count else _MOST_STARTS):
        if count:
            for axis in range(dimension):
                point[axis] = min(max(home[axis] + uniform_between(state, -step, step), 0.0), 1.0)
        else:
            fill_uniform(state, point, 0.0, 1.0)
        value = _settle(objective, state, point, home, level + blur, tolerance, table[:count])
        if is_spent(objective):
            break
        hops += count > 0
        failures += 1
        if distance(point, home) <= tolerance:
            table[count - 1, _RETURNS] += 1
            continue
        if value == math.inf or value > level + blur:
            continue
        own_blur, again = _blur(objective, point, value), cost(objective, point)
        if is_spent(objective):
            break
        if abs(again - value) > own_blur + 1e-9 * abs(value):
            return table[:0], hops, True
        if value < level - blur:
            # Only an improvement moves the level, so a chain of equal optima cannot creep upwards.
            level, blur, failures = value, own_blur, 0
        if count == len(table):
            table = _doubled(table)
        for axis in range(dimension):
            table[count, axis] = home[axis] = point[axis]
        table[count, _COST], table[count, _BLUR] = value, own_blur
        count += 1
    for row in range(count):
        place(objective, table[row, :dimension], table[row])
    return table[:count], hops, False


@kernel
def _settle(
    objective: Objective,
    state: RandomState,
    point: np.ndarray,
    home: np.ndarray,
    to_match: float,
    tolerance: float,
    known: np.ndarray,
) -> float:
    """Move `point` to its optimum and return the cost, which is infinite if it cannot be `to_match`."""
    value, has_hope = descend(objective, point, home, to_match, tolerance)
    if not has_hope:
        return math.inf
    for row in range(len(known) - 1, -1, -1):
        if distance(point, known[row]) <= tolerance:
            for axis in range(len(point)):
                point[axis] = known[row, axis]
            return known[row, _COST]
    value, has_hope = polish(objective, state, point, value, home, to_match, tolerance)
    return value if has_hope else math.inf


@kernel
def _blur(objective: Objective, point: np.ndarray, value: float) -> float:
    """How much the smallest move changes the cost. Taking the gentler side ignores a cliff."""
    total, count = 0.0, 0
    for axis in range(len(point)):
        above, below = (
            cost_beside(objective, point, axis, _RESOLUTION),
            cost_beside(objective, point, axis, -_RESOLUTION),
        )
        change = abs(min(above, below) - value)
        if 0.0 < change < math.inf:
            total += math.log(change)
            count += 1
    return (math.exp(total / count) if count else 0.0) + 16 * ROUNDING * abs(value)


@kernel
def _doubled(table: np.ndarray) -> np.ndarray:
    larger = np.zeros((2 * len(table), table.shape[1]))
    for row in range(len(table)):
        for column in range(table.shape[1]):
            larger[row, column] = table[row, column]
    return larger
