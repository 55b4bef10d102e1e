"""Plans for symbolic landscapes: catalogue equations, users' formulas, files of them, and measurements."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np

from ingest.plan import Plan, Recipe, default_name, digest
from ingest.recipes.symbolic_options import Options, Search, searches_for
from ingest.recipes.symbolic_stored import stored_equation
from search.errors import LonscapeError, require
from search.network.model import Landscape, Properties
from search.symbolic import catalogue
from search.symbolic.constants import parse_constants
from search.symbolic.equation import DEFAULT_ROWS, Equation, parse_equation, with_constants
from search.symbolic.problem import Problem, check_size
from search.work import Workers

if TYPE_CHECKING:
    from ingest.readers.files import Source

MAX_LANDSCAPES = 20_000
# Default names use the words of the command line.
_NAME_KEYS = {"edge_rule": "edges", "budget": "evaluations"}


@dataclass(frozen=True)
class _Subject:
    """Something to search, once for each seed and scaling."""

    stem: str  # of its default names
    settings: Properties
    defaults: Properties  # the settings that show in a default name when they differ from these
    content: str
    problem: Callable[[int], Problem]  # given the seed
    measured: bool = False


def plan_equations(ids: str | Sequence[str], **options: Unpack[Options]) -> Plan:
    """Equations of the catalogue, by id or by suite. Defaults to both scalings and the paper's operators."""
    searches = searches_for(options, scaling="both", operators="paper")
    constants = parse_constants(options.get("constants") or ())
    names = catalogue.expand([ids] if isinstance(ids, str) else ids)
    require(names, "Name an equation from `lonscape catalogue`, or a suite: paper, feynman or bonus.")
    equations = [with_constants(catalogue.equation(name), constants) for name in names]
    subjects = [_sampled(each, each.name, options, own=False) for each in equations]
    return _plan(subjects, searches, options, operators="paper")


def plan_formula(formula: str, *, variables: Sequence[str], **options: Unpack[Options]) -> Plan:
    """A formula such as `F = m*a`, with `variables` such as `m [kg] 1..5` and `F [N]`.

    Like the other plans for users' own problems, it defaults to linear scaling and the extended operators.
    """
    searches = searches_for(options, scaling="linear", operators="extended")
    constants = parse_constants(options.get("constants") or ())
    free_units = bool(options.get("free_units"))
    equation = parse_equation("", formula, variables, constants=constants, free_units=free_units)
    names = [variable.name for variable in equation.variables[:4]]
    stem = "-".join([equation.target.name, "from", *names])[:60] + f"-{_equation_digest(equation)[:4]}"
    subject = _sampled(replace(equation, name=stem), stem, options, own=True)
    subject.problem(searches[0].settings.seed).check(linear=searches[-1].settings.linear)
    return _plan([subject], searches, options, operators="extended")


def plan_equation_file(
    source: "Source", *, units: "Source | None" = None, only: Sequence[str] = (), **options: Unpack[Options]
) -> Plan:
    """The equations of a TOML file, or of a Feynman-style table with its table of `units`."""
    from ingest.readers.equation_files import read_equations
    from ingest.readers.files import name_of

    searches = searches_for(options, scaling="linear", operators="extended")
    shared = parse_constants(options.get("constants") or ())
    file = name_of(source)
    entries, notes = read_equations(source, units=units)
    for wanted in only:
        require(
            any(entry.name == wanted for entry in entries),
            f"{file} has no equation {wanted!r}. Check its name.",
        )
    subjects, faults = [], []
    for entry in (entry for entry in entries if not only or entry.name in only):
        try:
            equation = parse_equation(
                entry.name,
                entry.formula,
                entry.variables,
                title=entry.title,
                constants=list(dict.fromkeys([*parse_constants(entry.constants), *shared])),
                free_units=bool(options.get("free_units")),
            )
            equation.sample(seed=searches[0].settings.seed).check(linear=True)
        except LonscapeError as fault:
            faults.append(f"{file}, equation {entry.name}: {fault}")
        else:
            stem = entry.name if options.get("name") else f"{Path(file).stem}/{entry.name}"
            subjects.append(_sampled(equation, stem, options, own=True))
    require(
        not faults,
        "\n".join(faults[:10] + [f"{len(faults) - 10} more equations have faults."] * (len(faults) > 10)),
    )
    return _plan(subjects, searches, options, operators="extended", notes=notes)


def plan_data(
    source: "Source",
    *,
    target: str | None = None,
    units: Mapping[str, str] | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    **options: Unpack[Options],
) -> Plan:
    """A table of measurements. Every complete row is used, unless `rows` asks for a seeded sample."""
    from ingest.readers.files import name_of
    from ingest.readers.measurements import read_measurements

    searches = searches_for(options, scaling="linear", operators="extended")
    problem, notes = read_measurements(
        source,
        target=target,
        units=units,
        ignore=ignore,
        sheet=sheet,
        decimal=decimal,
        every_row=options.get("rows") is None,
        constants=parse_constants(options.get("constants") or ()),
        free_units=bool(options.get("free_units")),
    )
    choices = {
        "target": None if target is None else problem.target.label,
        "ignored": sorted(ignore) or None,
        "sheet": sheet,
        "decimal": decimal,
        "units": [f"{label}:{unit}" for label, unit in sorted((units or {}).items())] or None,
    }
    stem = Path(name_of(source)).stem
    subject = _given(
        problem, stem, {"problem": stem, "source_file": name_of(source)} | choices, searches, options
    )
    subject = replace(subject, defaults=dict.fromkeys(choices) | subject.defaults)
    return _plan([subject], searches, options, operators="extended", notes=notes)


def plan_stored(landscape: Landscape, **options: Unpack[Options]) -> Plan:
    """A symbolic landscape's problem, searched with other options. Its operators and scaling are defaults.

    So are a formula's seed and rows; with others, it draws fresh rows.
    """
    stored = landscape.properties
    if landscape.dataset is None or "columns" not in stored:
        raise LonscapeError(f"{stored.get('name')} has no rows to fit. Choose a symbolic landscape.")
    require(not options.get("constants"), "Stored rows take no further constants. Ingest the original again.")
    problem = Problem.from_stored(stored, landscape.dataset)
    options["free_units"] = problem.free_units or bool(options.get("free_units"))
    if options.get("seed") is None:
        options["seed"] = stored.get("seed")
    operators = stored.get("operators", "paper")
    searches = searches_for(options, scaling=stored["scaling"], operators=operators)
    if equation := stored_equation(stored):
        options["rows"] = options.get("rows") or stored["rows"]
        subject = _sampled(equation, stored["name"], options, own=problem.strict_hits)
    else:
        settings: Properties = {key: stored[key] for key in ("problem", "source_file") if key in stored}
        problem = replace(problem, free_units=bool(options["free_units"]))
        subject = _given(problem, stored["name"], settings, searches, options)
    return _plan([subject], searches, options, operators=operators)


def _equation_digest(equation: Equation) -> str:
    columns = [(each.label, each.unit) for each in (*equation.variables, equation.target)]
    return digest("".join(equation.formula.split()), columns, equation.ranges)


def _rows(options: Options, default: int) -> int:
    rows = options.get("rows")
    require(
        rows is None or (isinstance(rows, int) and rows >= 2),
        f"--rows must be a whole number from 2, not {rows}.",
    )
    check_size(rows=rows or default)
    return rows or default


def _sampled(equation: Equation, stem: str, options: Options, *, own: bool) -> _Subject:
    rows, free_units = _rows(options, DEFAULT_ROWS), bool(options.get("free_units"))

    def problem(seed: int) -> Problem:
        return replace(equation.sample(rows=rows, seed=seed), strict_hits=own, free_units=free_units)

    settings = {
        "problem": equation.name,
        "title": equation.title or None,
        "formula": f"{equation.target.name} = {equation.formula}",
        "range_lows": [low for low, _ in equation.ranges],
        "range_highs": [high for _, high in equation.ranges],
        "rows": rows,
        "strict_hits": own,
    }
    return _Subject(stem, settings, {"rows": DEFAULT_ROWS}, _equation_digest(equation), problem)


def _given(
    whole: Problem, stem: str, settings: Properties, searches: Sequence[Search], options: Options
) -> _Subject:
    available = len(whole.outputs)
    rows = _rows(options, available)
    require(
        rows <= available,
        f"--rows is {rows:,}, but there are only {available:,} complete rows. Leave it out.",
    )

    def problem(seed: int) -> Problem:
        if rows == available:
            return whole
        return whole.take(np.sort(np.random.default_rng(seed).choice(available, rows, replace=False)))

    problem(searches[0].settings.seed).check(linear=searches[-1].settings.linear)
    content = digest(whole.properties(), whole.inputs, whole.outputs)
    return _Subject(stem, settings | {"rows": rows}, {"rows": available}, content, problem, measured=True)


def _plan(
    subjects: Sequence[_Subject],
    searches: Sequence[Search],
    options: Options,
    *,
    operators: str,
    notes: Sequence[str] = (),
) -> Plan:
    count, chosen_name = len(subjects) * len(searches), options.get("name")
    require(
        count <= MAX_LANDSCAPES,
        f"That is {count:,} landscapes; the limit is {MAX_LANDSCAPES:,}. Use fewer seeds.",
    )
    shared = {
        "free_units": bool(options.get("free_units")),
        "constants": [*(options.get("constants") or ())] or None,
    }
    recipes = []
    for subject in subjects:
        stems = [subject.stem] if chosen_name is None else [chosen_name, subject.stem][: len(subjects)]
        for search in searches:
            settings = subject.settings | search.properties() | shared
            defaults = {"operators": operators} | subject.defaults | {"free_units": False, "constants": None}
            defaults = search.defaults() | defaults
            defaults["seed"] = defaults.pop("seed")  # last, so that repeats sort together
            name = _name("/".join([*stems, search.scaling]), settings, defaults)
            compute = functools.partial(_compute, subject, search)
            stored = {key: value for key, value in settings.items() if value is not None}
            recipes.append(
                Recipe(
                    name if chosen_name is None or count > 1 else chosen_name,
                    stored,
                    compute,
                    subject.content,
                )
            )
    if options.get("evaluations") is not None and not searches[0].has_budget:
        notes = [*notes, "--evaluations has no effect: it bounds --operators extended and --edges descended."]
    return Plan(recipes, notes=notes)


def _name(stem: str, settings: Properties, defaults: Properties) -> str:
    """In the words of the command line. A flag needs no value, and a long list gives way to its digest."""

    def worded(values: Properties) -> Properties:
        return {
            _NAME_KEYS.get(key, key).replace("_", "-"): digest(value)[:4] if _is_long(key, value) else value
            for key, value in values.items()
        }

    return re.sub(
        r"(/(?:free-units|replace-root))=true", r"\1", default_name(stem, worded(settings), worded(defaults))
    )


def _is_long(key: str, value: object) -> bool:
    return isinstance(value, list) and (key == "units" or len(",".join(map(str, value))) > 32)


def _compute(subject: _Subject, search: Search, workers: Workers) -> Landscape:
    from search.symbolic.landscape import symbolic_landscape  # a repeated ingest needs no kernels

    problem = subject.problem(search.settings.seed)
    return symbolic_landscape(problem, search.settings, workers, measured=subject.measured)
