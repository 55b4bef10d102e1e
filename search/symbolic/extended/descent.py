"""One descent from one start. It depends on no other descent, so any number can run at once."""

from typing import NamedTuple

import numpy as np

from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.moves import Neighbourhood
from search.symbolic.extended.shortening import shortened
from search.symbolic.extended.solution import Solution
from search.symbolic.extended.space import Space, Visit
from search.symbolic.extended.starts import Start


class Step(NamedTuple):
    """A searched solution."""

    visit: Visit
    neighbours: dict[Solution, str]  # each with its move
    following: Solution | None  # None at an optimum
    evaluations: int


class Descent(NamedTuple):
    evaluations: int  # those spent on the start
    steps: list[Step]  # empty without a start; the last has a successor if the budget cut it off


def descend(space: Space, start: Start) -> Descent:
    with np.errstate(all="ignore"):
        candidate, spent = start(space)
        fit = _settled_start(space, candidate) if candidate else None
        if fit is None:
            return Descent(spent + bool(candidate), [])
        fit, shortening = shortened(space, fit)
        visit, visiting = space.visit(fit)
        descent = Descent(spent + 1 + shortening + visiting, [])
        # A descent cannot know which of its steps are paid for already, so it gets the whole budget.
        budget = space.settings.evaluations
        while fit and visit and budget >= 0:
            if fit.solution not in space.steps:
                space.steps[fit.solution] = search_neighbours(space, fit, visit)
            step, fit = space.steps[fit.solution]
            descent.steps.append(step)
            budget -= step.evaluations
            visit = space.visit(fit)[0] if fit else None
        return descent


def _settled_start(space: Space, candidate: Solution) -> Fit | None:
    """A link around one term stays unless that is a hit, since it opens other neighbours than the term."""
    settled = space.settler.settle(candidate)
    unlinked = settled and not settled.hit and settled.solution.link != candidate.link
    if unlinked and len(candidate.terms) == 1 and space.settler.allows(candidate):
        return space.settler.fit(candidate)
    return settled


def search_neighbours(space: Space, sampled: Fit, visit: Visit) -> tuple[Step, Fit | None]:
    """Move to the cheapest neighbour that lowers both error and cost; also returns its fit on the sample."""
    if visit.fit.is_exact:
        return Step(visit, {}, None, 0), None
    neighbourhood = Neighbourhood(space, sampled)
    moves = list(neighbourhood.moves())
    evaluations = neighbourhood.screened + len(moves)
    neighbours: dict[Solution, str] = {}
    better = []
    for move, candidate in moves:
        if settled := space.settler.settle(candidate):
            settled, spent = shortened(space, settled)
            if settled.solution != sampled.solution and settled.solution not in neighbours:
                evaluations += spent
                neighbours[settled.solution] = move
                better += [settled] * settled.improves(sampled)
    for neighbour in sorted(better, key=lambda each: (not each.is_exact, each.cost)):
        following, spent = space.visit(neighbour)
        evaluations += spent
        if following and following.fit.improves(visit.fit):
            return Step(visit, neighbours, neighbour.solution, evaluations), neighbour
    return Step(visit, neighbours, None, evaluations), None
