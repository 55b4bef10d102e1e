"""The order of the search, and its budget: starts first, then rounds of escapes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from search.symbolic.extended.descent import Descent, Step, descend
from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.solution import Solution
from search.symbolic.extended.space import Space
from search.symbolic.extended.starts import Start, monomial_starts, perturbed, quick_starts, thorough_starts
from search.work import Workers

_OPTIMA_PER_ROUND = 6
_ESCAPES_PER_OPTIMUM = 2
# Without a law, the search ends once this share of the budget has brought no clearly cheaper optimum.
# The share is smaller while the cheapest is short: no further term pays, as happens when the rest is noise.
_PATIENCE, _PATIENCE_WITH_NOISE = 0.2, 0.04
_CLEAR_GAIN = 0.5
# A hit with more coefficients may be a mere approximation, unless its error is that of rounding alone.
_COEFFICIENTS_OF_A_LAW = 4
_ERROR_OF_A_LONG_LAW = 1e-27
# The share of the budget after which no further thorough construction is begun.
_CONSTRUCTING_SHARE = 0.5


class Exploration:
    """Descents are recorded and counted one after another, however many ran at once."""

    def __init__(self, space: Space, workers: Workers) -> None:
        self.steps: dict[Solution, Step] = {}
        self.optimum_of: dict[Solution, Solution] = {}
        self.starts: set[Solution] = set()
        self.escapes: Counter[tuple[Solution, Solution]] = Counter()
        self.evaluations = 0
        self.found_at: dict[Solution, int] = {}  # the evaluations spent on reaching each solution
        self.cut_off = False
        self._space, self._workers = space, workers
        self._budget = space.settings.evaluations
        self._optima: list[Fit] = []
        self._has_exact_law = self._has_law = False
        self._perturbations: Counter[Solution] = Counter()
        self._record_cost, self._record_evaluations = float("inf"), 0

    def run(self) -> None:
        space = self._space
        self.starts.update(first for first, _ in filter(None, self._descend(quick_starts(space))))
        for ends in self._descend([] if self._has_exact_law else thorough_starts(space)):
            self.starts.update(ends[:1] if ends else ())
            if self._has_exact_law or self.evaluations > _CONSTRUCTING_SHARE * self._budget:
                break
        self.starts.update(first for first, _ in filter(None, self._descend(monomial_starts(space))))
        self._record_evaluations = self.evaluations
        while self._optima and not self.cut_off:
            visited = len(self.steps)
            self._escape_round()
            if self._has_law or self._has_stalled() or len(self.steps) == visited:
                break

    def _has_stalled(self) -> bool:
        is_short = min(self._optima, key=lambda fit: fit.cost).solution.coefficients <= _COEFFICIENTS_OF_A_LAW
        patience = (_PATIENCE_WITH_NOISE if is_short else _PATIENCE) * max(self._budget, Settings.evaluations)
        return self.evaluations - self._record_evaluations > patience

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
        for source, ends in zip(sources, self._descend(starts), strict=False):
            if ends and ends[1] != source:
                self.escapes[source, ends[1]] += 1

    def _descend(self, starts: Sequence[Start]) -> Iterator[tuple[Solution, Solution] | None]:
        """For each start within the budget: its first solution and its optimum, if it has them."""
        if self.cut_off or not starts:
            return
        for descent in self._workers.map(partial(descend, self._space), starts):
            optimum = self._record(descent)
            if self.cut_off:
                return
            yield (descent.steps[0].visit.fit.solution, optimum) if optimum else None

    def _record(self, descent: Descent) -> Solution | None:
        if not self._spend(descent.evaluations) or not descent.steps:
            return None
        new: dict[Solution, Step] = {}
        for step in descent.steps:
            last = step.visit.fit
            if last.solution in self.steps:
                break
            self.found_at[last.solution] = self.evaluations
            if not self._spend(step.evaluations):
                return None
            new[last.solution] = step
        else:
            self._record_optimum(last)
        optimum = self.optimum_of.get(last.solution, last.solution)
        self.steps |= new
        self.optimum_of |= dict.fromkeys(new, optimum)
        return optimum

    def _record_optimum(self, fit: Fit) -> None:
        self._optima.append(fit)
        is_short = fit.solution.coefficients <= _COEFFICIENTS_OF_A_LAW
        self._has_exact_law |= fit.is_exact and (is_short or fit.error < _ERROR_OF_A_LONG_LAW)
        self._has_law |= self._has_exact_law or (fit.hit and is_short)
        if fit.cost < self._record_cost - _CLEAR_GAIN:
            self._record_cost, self._record_evaluations = fit.cost, self.evaluations

    def _spend(self, evaluations: int) -> bool:
        self.cut_off = self.evaluations + evaluations > self._budget
        self.evaluations += 0 if self.cut_off else evaluations
        return not self.cut_off
