"""The order of the search, and its budget: starts first, then rounds of escapes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from search.symbolic.extended.descent import Descent, Step, descend
from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.solution import Solution
from search.symbolic.extended.space import Space
from search.symbolic.extended.starts import (
    Start,
    monomial_starts,
    perturbed,
    quick_constructions,
    thorough_constructions,
)
from search.work import Workers

_OPTIMA_PER_ROUND = 8
_ESCAPES_PER_OPTIMUM = 2
# Without a hit, the search ends once this share of the budget has brought no clearly cheaper optimum.
_PATIENCE = 0.4
_CLEAR_GAIN = 0.5


class Exploration:
    """Descents are recorded and counted one after another, however many ran at once."""

    def __init__(self, space: Space, workers: Workers) -> None:
        self.steps: dict[Solution, Step] = {}
        self.optimum_of: dict[Solution, Solution] = {}
        self.starts: set[Solution] = set()
        self.escapes: Counter[tuple[Solution, Solution]] = Counter()
        self.evaluations = 0
        self.evaluations_to_hit: int | None = None
        self.cut_off = False
        self._space, self._workers = space, workers
        self._budget = space.settings.evaluations
        self._optima: list[Fit] = []
        self._perturbations: Counter[Solution] = Counter()
        self._record_cost, self._record_evaluations = float("inf"), 0

    def run(self) -> None:
        space = self._space
        self._start_from(quick_constructions(space))
        if not self._has_exact_optimum():
            self._start_from(thorough_constructions(space))
        self._start_from(monomial_starts(space))
        while self._optima and not self.cut_off:
            visited = len(self.steps)
            self._escape_round()
            stalled = self.evaluations - self._record_evaluations > _PATIENCE * self._budget
            if self._has_law() or stalled or len(self.steps) == visited:
                break

    def _has_exact_optimum(self) -> bool:
        return any(fit.is_exact for fit in self._optima)

    def _has_law(self) -> bool:
        """A hit with many coefficients may be a mere approximation, unless it is exact."""
        return any(fit.is_exact or (fit.hit and fit.solution.coefficients <= 4) for fit in self._optima)

    def _start_from(self, starts: Sequence[Start]) -> None:
        for _, first, _ in self._descend(starts):
            self.starts.add(first)

    def _escape_round(self) -> None:
        """Perturb the cheapest optima, each further down the queue the more it was perturbed already."""
        by_cost = [fit.solution for fit in sorted(self._optima, key=lambda fit: fit.cost)]
        queue = sorted(
            enumerate(by_cost, 1), key=lambda each: each[0] * (1 + self._perturbations[each[1]]) ** 2
        )
        sources = [optimum for _, optimum in queue[:_OPTIMA_PER_ROUND]]
        self._perturbations.update(sources)
        sources *= _ESCAPES_PER_OPTIMUM
        seed = (self._space.settings.seed, self._perturbations.total())
        starts = [partial(perturbed, source, (*seed, place)) for place, source in enumerate(sources)]
        for place, _, optimum in self._descend(starts):
            self.escapes[sources[place], optimum] += 1

    def _descend(self, starts: Sequence[Start]) -> Iterator[tuple[int, Solution, Solution]]:
        """For each start that leads to an optimum: its place, its first solution and that optimum."""
        if self.cut_off:
            return
        # A descent cannot know which of its steps are paid for already, so it gets the whole budget.
        for place, descent in enumerate(
            self._workers.map(partial(descend, self._space, self._budget), starts)
        ):
            optimum = self._record(descent)
            if self.cut_off:
                return
            if optimum:
                yield place, descent.steps[0].fit.solution, optimum

    def _record(self, descent: Descent) -> Solution | None:
        if not self._spend(descent.evaluations) or not descent.steps:
            return None
        new: list[Step] = []
        to_hit = None
        for step in descent.steps:
            if step.fit.solution in self.steps:
                break
            if step.fit.hit and to_hit is None:
                to_hit = self.evaluations
            if not self._spend(step.evaluations):
                return None
            new.append(step)
        last = step.fit
        optimum = self.optimum_of.get(last.solution, last.solution)
        if last.solution not in self.steps:
            self._optima.append(last)
            if last.cost < self._record_cost - _CLEAR_GAIN:
                self._record_cost, self._record_evaluations = last.cost, self.evaluations
        for step in new:
            self.steps[step.fit.solution], self.optimum_of[step.fit.solution] = step, optimum
        self.evaluations_to_hit = self.evaluations_to_hit or to_hit
        return optimum

    def _spend(self, evaluations: int) -> bool:
        self.cut_off = self.evaluations + evaluations > self._budget
        self.evaluations += 0 if self.cut_off else evaluations
        return not self.cut_off
