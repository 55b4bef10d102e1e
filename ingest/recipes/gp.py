"""The plan for a study of GP runs, on catalogue equations and on stored problems."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ingest.plan import Plan, Recipe, Study, default_name, digest
from ingest.recipes.symbolic_options import parse_seeds
from search.errors import LonscapeError, require
from search.network.model import Landscape, Properties
from search.symbolic import catalogue
from search.symbolic.equation import DEFAULT_ROWS
from search.symbolic.gp.settings import Settings, parse_functions
from search.symbolic.problem import Problem, check_size
from search.work import Workers

_SCALINGS = {"none": (False,), "linear": (True,), "both": (False, True)}
_MOST_NAMED = 3
_MANY_ROWS = 5_000
_DESCRIPTION = ["problem", "title", "formula", "source_file"]
_TRIGONOMETRY = re.compile(r"(sin|cos|tan)\(")
# Default names use the words of the command line.
_NAME_KEYS = {"budget": "evaluations", "function_set": "functions", "mutation_rate": "mutation-rate"}


@dataclass(frozen=True)
class _Subject:
    name: str
    settings: Properties
    content: str
    problem: Callable[[], Problem]


def plan_gp(
    problems: str | Landscape | Sequence[str | Landscape],
    *,
    scaling: str = "both",
    runs: int = Settings.runs,
    evaluations: int = Settings.evaluations,
    functions: str | Sequence[str] = Settings.functions,
    population: int = Settings.population,
    depth: int = Settings.depth,
    mutation_rate: float = Settings.mutation_rate,
    seed: int = 0,
    rows: int = DEFAULT_ROWS,
    name: str | None = None,
) -> Plan:
    """A batch of runs for each problem and scaling.

    A problem is a catalogue id, a suite, or a landscape with a dataset. `seed` and `rows` sample the
    catalogue's equations, exactly as they do for the local search.
    """
    scaling = scaling.casefold()
    require(scaling in _SCALINGS, f"--scaling must be none, linear or both, not {scaling!r}.")
    settings = Settings(
        runs=runs,
        evaluations=evaluations,
        functions=parse_functions(functions),
        population=population,
        depth=depth,
        mutation_rate=mutation_rate,
    )
    batches = [replace(settings, linear=linear) for linear in _SCALINGS[scaling]]
    given = [problems] if isinstance(problems, str | Landscape) else list(problems)
    ids = catalogue.expand(each for each in given if isinstance(each, str))
    stored = {each.properties["name"]: each for each in given if isinstance(each, Landscape)}
    require(ids or stored, "Name an equation from `lonscape catalogue`, a suite, or a stored landscape.")
    require(
        ids or (seed, rows) == (0, DEFAULT_ROWS),
        "--seed and --rows sample catalogue equations, and a stored problem has its rows. "
        "Leave them out, or ingest the problem again with them.",
    )
    require(rows >= 4, f"--rows must be at least 4, not {rows}: almost anything fits fewer.")
    check_size(rows=rows)
    [seed] = parse_seeds(seed)
    subjects = [_sampled(each, rows, seed) for each in ids]
    subjects += [_stored(each, linear=batches[-1].linear) for each in stored.values()]

    chosen = settings.properties() | {"scaling": scaling} | ({"rows": rows, "seed": seed} if ids else {})
    defaults = Settings().properties() | {"scaling": "both", "rows": DEFAULT_ROWS, "seed": 0}
    names = [subject.name for subject in subjects]
    if name is None:
        name = default_name(f"{_group_name(names)}/gp", _name_words(chosen), _name_words(defaults))
    require(name.strip(), "The name is empty. Give the study one, or leave --name out.")
    recipes = [
        Recipe(
            "/".join([name, *([subject.name] if len(subjects) > 1 else []), batch.properties()["scaling"]]),
            subject.settings | batch.properties(),
            functools.partial(_compute, subject, batch),
            subject.content,
        )
        for subject in subjects
        for batch in batches
    ]
    notes = [
        f"{problem} has {each.properties['rows']:,} rows, and GP's time grows in step with them. "
        "For a quicker answer, ingest it again with --rows."
        for problem, each in stored.items()
        if each.properties["rows"] > _MANY_ROWS
    ]
    return Plan(recipes, Study(name, chosen | {"kind": "gp", "algorithms": ["gp"], "problems": names}), notes)


def further_equations() -> list[str]:
    """The Feynman equations outside the paper's suite that have no trigonometric function."""
    return [
        entry["id"]
        for entry in catalogue.describe(["feynman"])
        if "paper" not in entry["suites"] and not _TRIGONOMETRY.search(entry["formula"])
    ]


def _sampled(name: str, rows: int, seed: int) -> _Subject:
    equation = catalogue.equation(name)
    settings = {
        "problem": name,
        "title": equation.title,
        "formula": f"{equation.target.name} = {equation.formula}",
        "rows": rows,
        "seed": seed,
    }
    return _Subject(name, settings, digest(equation.ranges), lambda: equation.sample(rows=rows, seed=seed))


def _stored(landscape: Landscape, *, linear: bool) -> _Subject:
    stored = landscape.properties
    if landscape.dataset is None or "columns" not in stored:
        raise LonscapeError(
            f"{stored['name']} is a landscape of kind {landscape.kind}, with no rows for GP to fit. "
            "Choose one that came from an equation, a formula or data."
        )
    problem = Problem.from_stored(stored, landscape.dataset)
    problem.check(linear=linear)
    settings = {key: stored[key] for key in _DESCRIPTION if key in stored}
    settings["source_landscape"] = stored["name"]
    content = digest(problem.properties(), problem.inputs, problem.outputs)
    return _Subject(stored["name"], settings, content, lambda: problem)


def _group_name(names: list[str]) -> str:
    for suite, members in (catalogue.suites() | {"further": further_equations()}).items():
        if names == members:
            return suite
    if len(names) <= _MOST_NAMED:
        return ",".join(names)
    return f"{names[0]}+{len(names) - 1}-more-{digest(names)[:4]}"


def _name_words(settings: Properties) -> Properties:
    return {_NAME_KEYS.get(key, key): value for key, value in settings.items()}


def _compute(subject: _Subject, settings: Settings, workers: Workers) -> Landscape:
    from search.symbolic.gp.landscape import run_batch  # a repeated ingest needs no kernels

    return run_batch(subject.problem(), settings, workers)
