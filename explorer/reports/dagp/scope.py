"""What a report covers, and the plans that compute it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from ingest.plan import Plan
from ingest.recipes.gp import further_equations, plan_gp
from ingest.recipes.symbolic import plan_equations, plan_stored
from ingest.recipes.symbolic_options import Options, parse_seeds
from search.network.model import Landscape
from search.symbolic import catalogue
from search.symbolic.equation import DEFAULT_ROWS
from search.symbolic.gp.settings import Settings as GpSettings

Problem = str | Landscape  # a catalogue id, or a stored landscape with its rows
_QUICK: dict[str, Any] = {"runs": 5, "evaluations": 10_000, "edge_evaluations": 1_000_000}


@dataclass(frozen=True)
class Scope:
    problems: Sequence[Problem]
    further: bool = False
    seed: str | None = None  # None is seed 0, with whatever repeats are stored
    runs: int = GpSettings.runs
    evaluations: int = GpSettings.evaluations  # of each GP run
    edge_evaluations: int | None = None
    options: Options = field(default_factory=Options)  # of the local search

    @classmethod
    def of(cls, problems: Sequence[Problem], *, quick: bool, **chosen: Any) -> "Scope":
        """Settings that are None take their defaults, or the quick ones."""
        defaults = _QUICK if quick else {"further": list(problems) == catalogue.suites()["paper"]}
        return cls(problems, **defaults | {key: value for key, value in chosen.items() if value is not None})

    def __post_init__(self) -> None:
        # Bad settings are refused before anything is computed.
        GpSettings(runs=self.runs, evaluations=self.evaluations)
        for problem in self.equations.values():
            self.search_plan(problem, "descended", self.seeds[:1])

    @cached_property
    def seeds(self) -> list[int]:
        return parse_seeds(self.seed)

    @cached_property
    def equations(self) -> dict[str, Problem]:
        """The problems by what the tables call them."""
        stored = {each.properties["name"]: each for each in self.problems if isinstance(each, Landscape)}
        short = {name: re.sub("/(none|linear)$", "", name) for name in stored}
        uses = Counter([*short.values(), *catalogue.expand(["feynman", "bonus"])])
        labelled = {short[name] if uses[short[name]] == 1 else name: each for name, each in stored.items()}
        return {each: each for each in self.problems if isinstance(each, str)} | labelled

    @property
    def further_equations(self) -> dict[str, Problem]:
        return {name: name for name in further_equations()} if self.further else {}

    def has_fresh_rows(self, problem: Problem) -> bool:
        """Measurements are the same for every seed, unless the seed draws a sample of them."""
        if isinstance(problem, str) or "range_lows" in problem.properties:
            return True
        return (self.options.get("rows") or problem.properties["rows"]) < problem.properties["rows"]

    def search_plan(self, problem: Problem, edges: str, seeds: Sequence[int]) -> Plan:
        budget = self.edge_evaluations if edges == "descended" else None
        chosen = {"operators": "paper", "edges": edges, "seed": seeds, "evaluations": budget}
        options = cast(Options, self.options | chosen | {"scaling": _scaling(problem)})
        return (
            plan_equations(problem, **options)
            if isinstance(problem, str)
            else plan_stored(problem, **options)
        )

    def gp_plan(self, problems: Sequence[Problem]) -> Plan:
        """For catalogue equations, or for one stored problem."""
        sampling: dict[str, Any] = {"seed": self.seeds[0], "rows": self.options.get("rows") or DEFAULT_ROWS}
        sampling = sampling if isinstance(problems[0], str) else {}
        return plan_gp(problems, runs=self.runs, evaluations=self.evaluations, **sampling)


def _scaling(problem: Problem) -> str:
    # Free units need a fitted coefficient to carry them.
    return "linear" if isinstance(problem, Landscape) and problem.properties.get("free_units") else "both"
