"""Bacterial foraging: cells swim down the error, plus a term that draws them together but not too near."""

from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.limits import Limits
from search.continuous.optimisers.ranking import rank_best
from search.continuous.optimisers.trial import (
    Amount,
    Count,
    Population,
    Probability,
    Trial,
    copy,
    evaluate,
    has_budget,
    scatter,
    step_near,
)
from search.lanes import LANES, exp, largest, load, multiply_add, spread, total
from search.randomness import RandomState, uniform

Decay = Annotated[float, Limits(1e-9, 1e6)]

# e⁻⁴⁰ is lost in rounding beside a cell's effect on itself, which is about e⁰.
_OUT_OF_REACH = 40.0


class Parameters(NamedTuple):
    population: Population = 50
    step: Amount = 0.1
    swims: Count = 4
    chemotactic_steps: Count = 70  # between reproductions
    reproductions: Count = 4  # between dispersals
    dispersal: Probability = 0.25
    attraction: Amount = 0.1
    attraction_decay: Decay = 0.2
    repulsion: Amount = 0.1
    repulsion_decay: Decay = 10.0


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    cells = np.empty((parameters.population, trial.dimension))
    healthiest = np.empty((len(cells) + 1) // 2, np.int64)
    scatter(trial, state, cells)

    while True:
        for _ in range(parameters.reproductions):
            health = np.zeros(len(cells))
            for _ in range(parameters.chemotactic_steps):
                _chemotaxis(trial, state, parameters, cells, health)
                if not has_budget(trial):
                    return
            rank_best(health, healthiest)
            parents = cells.copy()
            for cell in range(len(cells)):
                copy(parents[healthiest[cell % len(healthiest)]], cells[cell])
        for cell in range(len(cells)):
            if uniform(state) < parameters.dispersal:
                scatter(trial, state, cells[cell])


@kernel
def _chemotaxis(
    trial: Trial, state: RandomState, parameters: Parameters, cells: np.ndarray, health: np.ndarray
) -> None:
    """Cells feel only where the others stood as the step began, so they can all take each swim together."""
    colony, swimmers, count = side_by_side(cells), np.arange(len(cells)), len(cells)
    origins, moved = cells.copy(), np.empty_like(cells)
    costs, moved_costs = np.empty(len(cells)), np.empty(len(cells))
    _evaluate_costs(trial, parameters, colony, cells, costs)
    for cell in range(len(cells)):
        health[cell] += costs[cell]
    for _ in range(parameters.swims):
        step_near(trial, state, origins, parameters.step, moved[:count])
        _evaluate_costs(trial, parameters, colony, moved[:count], moved_costs)
        still_swimming = 0
        for place in range(count):
            cell = swimmers[place]
            if moved_costs[place] <= costs[cell]:
                costs[cell] = moved_costs[place]
                health[cell] += costs[cell]
                copy(moved[place], cells[cell])
                copy(moved[place], origins[still_swimming])
                swimmers[still_swimming] = cell
                still_swimming += 1
        count = still_swimming if has_budget(trial) else 0


@kernel
def side_by_side(cells: np.ndarray) -> np.ndarray:
    """A copy by group of four cells, axis and cell. The last group is filled with cells too far to matter."""
    colony = np.full(((len(cells) + LANES - 1) // LANES, cells.shape[1], LANES), np.inf)
    for cell in range(len(cells)):
        copy(cells[cell], colony[cell // LANES, :, cell % LANES])
    return colony


@borrowing_kernel
def _evaluate_costs(
    trial: Trial, parameters: Parameters, colony: np.ndarray, points: np.ndarray, costs: np.ndarray
) -> None:
    evaluate(trial, points, costs)
    for index in range(len(points)):
        costs[index] += interaction(parameters, colony, points[index])


@borrowing_kernel(forceinline=True)
def interaction(parameters: Parameters, colony: np.ndarray, point: np.ndarray) -> float:
    attraction = repulsion = spread(0.0)
    for group in range(len(colony)):
        squared_distance = spread(0.0)
        for axis in range(len(point)):
            offset = load(colony, (group * len(point) + axis) * LANES) - point[axis]
            squared_distance = multiply_add(offset, offset, squared_distance)
        nearest = -largest(squared_distance * -1.0)
        if nearest * parameters.attraction_decay < _OUT_OF_REACH:
            attraction = attraction + exp(squared_distance * -parameters.attraction_decay)
        if nearest * parameters.repulsion_decay < _OUT_OF_REACH:
            repulsion = repulsion + exp(squared_distance * -parameters.repulsion_decay)
    return total(repulsion * parameters.repulsion - attraction * parameters.attraction)
