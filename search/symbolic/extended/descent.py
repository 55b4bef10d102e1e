"""One descent from one start. It depends on nothing that other descents did, so any number can run at once."""

from typing import NamedTuple

import numpy as np

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.moves import Neighbourhood
from search.symbolic.extended.solution import Solution
from search.symbolic.extended.space import FIT_EVALUATIONS, Space
from search.symbolic.extended.starts import Start

_MOST_REFUSALS = 2


class Step(NamedTuple):
    """A searched solution."""

    fit: Fit
    neighbours: dict[Solution, str]  # each with its move
    following: Fit | None  # None at an optimum
    evaluations: int


class Descent(NamedTuple):
    evaluations: int  # those spent on the start
    steps: list[Step]  # empty without a start; the last has a successor if the budget cut it off


def descend(space: Space, budget: int, start: Start) -> Descent:
    with np.errstate(all="ignore"):
        solution, spent = start(space)
        settled = solution and space.settle_start(solution)
        if not settled:
            return Descent(spent, [])
        fit, extra = space.fit_all_rows(settled.solution)
        descent = Descent(spent + FIT_EVALUATIONS + extra, [])
        while fit and budget >= 0:
            if fit.solution not in space.steps:
                space.steps[fit.solution] = search_neighbours(space, fit)
            descent.steps.append(space.steps[fit.solution])
            budget -= descent.steps[-1].evaluations
            fit = descent.steps[-1].following
        return descent


def search_neighbours(space: Space, fit: Fit) -> Step:
    """Move to the cheapest neighbour that lowers both the error and the cost."""
    on_sample = fit if space.fitter is space.whole_fitter else space.fitter.fit(fit.solution)
    if fit.is_exact or on_sample is None:
        return Step(fit, {}, None, 0)
    neighbourhood = Neighbourhood(space, on_sample)
    moves = list(neighbourhood.moves())
    evaluations = neighbourhood.screened + FIT_EVALUATIONS * len(moves)
    neighbours: dict[Solution, str] = {}
    better = []
    for move, candidate in moves:
        neighbour = space.settle(candidate)
        if neighbour and neighbour.solution != fit.solution and neighbour.solution not in neighbours:
            neighbours[neighbour.solution] = move
            if neighbour.improves(on_sample):
                better.append(neighbour)
    for neighbour in sorted(better, key=lambda each: each.cost)[:_MOST_REFUSALS]:
        following, extra = space.fit_all_rows(neighbour.solution)
        evaluations += extra
        if following and following.improves(fit):
            return Step(fit, neighbours, following, evaluations)
    return Step(fit, neighbours, None, evaluations)
