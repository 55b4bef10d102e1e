"""The optimisers by name, their presets, and the checking of their parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ClassVar, Self, get_type_hints

from search.continuous.optimisers import (
    bacterial_foraging,
    bees,
    evolution_strategy,
    genetic_algorithm,
    harmony_search,
    hill_climbing,
    particle_swarm,
    random_search,
)
from search.continuous.optimisers.trial import Trial
from search.errors import require
from search.network.model import Properties
from search.randomness import RandomState

_CATALOGUE: dict[str, tuple[str, ModuleType]] = {
    "bfoa": ("bacterial foraging", bacterial_foraging),
    "ba": ("bees algorithm", bees),
    "pso": ("particle swarm", particle_swarm),
    "ga": ("genetic algorithm", genetic_algorithm),
    "es": ("evolution strategy", evolution_strategy),
    "hs": ("harmony search", harmony_search),
    "rs": ("random search", random_search),
    "shc": ("stochastic hill climbing", hill_climbing),
}
TITLES = {name: title for name, (title, _) in _CATALOGUE.items()}

# The defaults are the book's. The paper calls its bees and its evolution strategy non-adaptive.
PRESETS: dict[str, dict[str, float]] = {"paper": {"ba.shrink": 1.0, "es.adapt": 0}, "book": {}}

_AT_MOST = {"ba": [("sites", "population"), ("elite_sites", "sites")], "es": [("children", "population")]}


@dataclass(frozen=True)
class BuiltIn:
    name: str
    parameters: Any  # its module's Parameters
    holds_gil: ClassVar[bool] = False

    def optimise(self, trial: Trial, state: RandomState) -> None:
        _CATALOGUE[self.name][1].optimise(trial, state, self.parameters)

    def properties(self) -> Properties:
        return {f"{self.name}_{key}": value for key, value in self.parameters._asdict().items()}

    @classmethod
    def of(cls, name: str, study: Mapping[str, Any]) -> Self:
        """As a stored study ran it."""
        kind = _CATALOGUE[name][1].Parameters
        return cls(name, kind(*(study[f"{name}_{key}"] for key in kind._fields)))


def built_in(name: str, preset: str = "paper", changes: Mapping[str, Any] | None = None) -> BuiltIn:
    """`changes` is keyed like `ba.shrink`. Those for other optimisers are passed over."""
    require(
        name in _CATALOGUE,
        f"There is no optimiser {name!r}. Choose from {', '.join(_CATALOGUE)}, "
        "or give your own as FILE.py:NAME.",
    )
    kind = _CATALOGUE[name][1].Parameters
    annotations, chosen = get_type_hints(kind, include_extras=True), {}
    for setting, value in {**PRESETS[preset], **(changes or {})}.items():
        owner, _, key = setting.partition(".")
        if owner == name:
            remedy = f"Choose from {', '.join(kind._fields)}." if kind._fields else "It has none to set."
            require(key in kind._fields, f"{name} has no parameter {key!r}. {remedy}")
            chosen[key] = annotations[key].__metadata__[0].check(setting, value)
    parameters = kind(**chosen)
    for part, whole in _AT_MOST.get(name, ()):
        some, every = getattr(parameters, part), getattr(parameters, whole)
        require(
            some <= every,
            f"{name}.{part} ({some}) cannot exceed {name}.{whole} ({every}). Set both with --set.",
        )
    return BuiltIn(name, parameters)
