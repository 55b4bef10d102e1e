"""Plans for one Max-Set of Gaussians, and for the study of optimisers across many."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any

from ingest.plan import Plan, Recipe, Study, default_name, digest
from ingest.readers.user_code import UserFunction
from ingest.recipes.study_options import read_changes, read_optimisers, read_sweeps
from search.continuous.characteristics import SWEEPS, Characteristics
from search.continuous.gaussians import generate
from search.continuous.limits import SEEDS, Limits
from search.continuous.network import KIND, Sampling, gaussian_network
from search.continuous.optimisers.catalogue import TITLES, BuiltIn
from search.continuous.optimisers.own import Own
from search.continuous.optimisers.trial import SUCCESS_ERROR
from search.continuous.runs import curve_evaluations
from search.continuous.study import study_landscape
from search.errors import require
from search.network.model import Properties

_LANDSCAPE_DEFAULTS = asdict(Characteristics()) | asdict(Sampling()) | {"seed": 0}
_STUDY_DEFAULTS = {
    "preset": "paper",
    "sweep": list(SWEEPS),
    "algorithms": list(TITLES),
    "instances": 10,
    "runs": 10,
    "evaluations": 20_000,
    "set": [],
} | _LANDSCAPE_DEFAULTS
_MOST_LANDSCAPES = 100_000
_MOST_RUNS = 5_000_000


def plan_msg(*, seed: int = 0, name: str | None = None, **landscape: float) -> Plan:
    """`landscape` is any of local_optima, ratio, dimension, boundary, smoothness, basin_samples and
    transition_step."""
    characteristics, sampling = _read_landscape(landscape)
    seed = SEEDS.check("seed", seed)
    settings = asdict(characteristics) | asdict(sampling) | {"seed": seed}
    recipe = Recipe(
        default_name(KIND, settings, _LANDSCAPE_DEFAULTS) if name is None else name,
        settings,
        lambda workers: gaussian_network(generate(characteristics, seed), sampling, workers),
    )
    return Plan([recipe])


def plan_study(
    *,
    sweeps: str | Sequence[str] = (),
    algorithms: str | Sequence[str | Callable[..., Any]] = (),
    instances: int = 10,
    runs: int = 10,
    evaluations: int = 20_000,
    preset: str = "paper",
    changes: str | Sequence[str] | Mapping[str, float] = (),
    seed: int = 0,
    name: str | None = None,
    **landscape: float,
) -> Plan:
    """Every optimiser runs `runs` times on each of `instances` landscapes at each value of each sweep.

    A sweep is `ratio` or `dimension=2,5,10`; an algorithm is `pso`, FILE.py:NAME or a function; a change is
    `ba.shrink=0.9`. No sweeps or no algorithms means all. `landscape` is as for `plan_msg`, and sets what
    a sweep holds fixed.
    """
    base, sampling = _read_landscape(landscape)
    seed = SEEDS.check("seed", seed)
    instances = Limits(1, 10_000).check("instances", instances)
    runs = Limits(1, 10_000).check("runs", runs)
    evaluations = Limits(1, 10**8).check("evaluations", evaluations)
    swept = read_sweeps(sweeps)
    for sweep in swept.keys() & landscape.keys():
        require(
            len(swept) > 1 or getattr(base, sweep) == _LANDSCAPE_DEFAULTS[sweep],
            f"{sweep} is both swept and fixed. To choose its values, write --sweep {sweep}=A,B,C.",
        )
    preset, changed = preset.strip().lower(), read_changes(changes)
    optimisers = read_optimisers(algorithms, preset, changed)
    parameters: Properties = {}
    for optimiser in optimisers:
        if isinstance(optimiser, BuiltIn):
            _check_budget(optimiser, evaluations)
            parameters |= optimiser.properties()
    own = [each.function for each in optimisers if isinstance(each, Own)]
    landscapes = instances * sum(map(len, swept.values()))
    require(
        landscapes <= _MOST_LANDSCAPES and landscapes * runs * len(optimisers) <= _MOST_RUNS,
        f"That is {landscapes:,} landscapes and {landscapes * runs * len(optimisers):,} runs. A study holds "
        f"at most {_MOST_LANDSCAPES:,} and {_MOST_RUNS:,}: ask for fewer instances, runs or sweeps.",
    )

    shared = asdict(sampling) | {"runs_per_instance": runs, "evaluations": evaluations}
    settings = {
        "kind": KIND,
        "preset": preset,
        "sweeps": list(swept),
        "sweep_choices": [_choice(sweep, values) for sweep, values in swept.items()],
        "algorithms": [optimiser.name for optimiser in optimisers],
        "own_algorithms": [function.label for function in own if isinstance(function, UserFunction)],
        "instances": instances,
        "changes": [f"{key}={parameters[key.replace('.', '_')]}" for key in sorted(changed)],
        "seed": seed,
        "success_error": SUCCESS_ERROR,
        "curve_evaluations": curve_evaluations(evaluations).tolist(),
        **asdict(base),
        **shared,
        **parameters,
    }
    as_typed = settings | {"sweep": settings["sweep_choices"], "runs": runs, "set": settings["changes"]}
    study = Study(default_name("msg-study", as_typed, _STUDY_DEFAULTS) if name is None else name, settings)
    content = digest(settings["algorithms"], parameters, [getattr(each, "digest", "") for each in own])
    compute = partial(
        study_landscape, optimisers=optimisers, runs=runs, evaluations=evaluations, sampling=sampling
    )
    recipes = []
    for sweep, values in swept.items():
        for value in values:
            characteristics = replace(base, **{sweep: value})  # type: ignore[arg-type]
            for instance in range(instances):
                place = {"sweep": sweep, "value": value, "instance": instance, "seed": seed + instance}
                recipes.append(
                    Recipe(
                        f"{study.name}/{sweep}={value:.15g}/instance={instance}",
                        asdict(characteristics) | shared | place,
                        partial(compute, characteristics, seed + instance),
                        content,
                    )
                )
    return Plan(recipes, study)


def _read_landscape(options: Mapping[str, Any]) -> tuple[Characteristics, Sampling]:
    known = [key for key in _LANDSCAPE_DEFAULTS if key != "seed"]
    for key in options:
        require(key in known, f"There is no option {key!r}. Those of the landscape are {', '.join(known)}.")

    def given(kind: type) -> dict[str, Any]:
        return {field.name: options[field.name] for field in fields(kind) if field.name in options}

    return Characteristics(**given(Characteristics)), Sampling(**given(Sampling))


def _check_budget(optimiser: BuiltIn, evaluations: int) -> None:
    population = getattr(optimiser.parameters, "population", 1)
    require(
        evaluations >= population,
        f"A budget of {evaluations} evaluations is below the population of {optimiser.name} ({population}). "
        f"Raise --evaluations, or lower it with --set {optimiser.name}.population=N.",
    )


def _choice(sweep: str, values: tuple[float, ...]) -> str:
    return sweep if values == SWEEPS[sweep] else f"{sweep}={','.join(f'{value:.15g}' for value in values)}"
