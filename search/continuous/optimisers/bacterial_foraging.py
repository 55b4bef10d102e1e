"""Bacterial foraging: cells swim down the error, plus a term that draws them together but not too near."""

from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.lanes import LANES, exp, load, multiply_add, spread, total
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
from search.randomness import RandomState, uniform

Decay = Annotated[float, Limits(1e-9, 1e6)]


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
    colony, moved = side_by_side(cells), np.empty(trial.dimension)
    for cell in range(len(cells)):
        position = cells[cell]
        cost = evaluate(trial, position) + interaction(parameters, colony, position)
        health[cell] += cost
        for _ in range(parameters.swims):
            step_near(trial, state, position, parameters.step, moved)
            moved_cost = evaluate(trial, moved) + interaction(parameters, colony, moved)
            if moved_cost > cost:
                break
            copy(moved, position)
            cost = moved_cost
            health[cell] += cost
        if not has_budget(trial):
            return


@kernel
def side_by_side(cells: np.ndarray) -> np.ndarray:
    """A copy by group of four cells, axis and cell. The last group is filled with cells too far to matter."""
    colony = np.full(((len(cells) + LANES - 1) // LANES, cells.shape[1], LANES), np.inf)
    for cell in range(len(cells)):
        copy(cells[cell], colony[cell // LANES, :, cell % LANES])
    return colony


@borrowing_kernel
def interaction(parameters: Parameters, colony: np.ndarray, point: np.ndarray) -> float:
    attraction = repulsion = spread(0.0)
    for group in range(len(colony)):
        squared_distance = spread(0.0)
        for axis in range(len(point)):
            offset = load(colony, (group * len(point) + axis) * LANES) - point[axis]
            squared_distance = multiply_add(offset, offset, squared_distance)
        attraction = attraction + exp(squared_distance * -parameters.attraction_decay)
        repulsion = repulsion + exp(squared_distance * -parameters.repulsion_decay)
    return total(repulsion * parameters.repulsion - attraction * parameters.attraction)
