"""A problem's landscape under either set of operators, with what the two have in common."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from search.compiled import working_seconds
from search.network.model import Landscape
from search.symbolic.classes import function_classes
from search.symbolic.dagp.settings import Settings as PaperSettings
from search.symbolic.problem import Problem
from search.symbolic.reachability import leaves_only_constants, require_reachable
from search.symbolic.scoring import is_constant
from search.symbolic.units import DIMENSIONLESS, parse_unit
from search.work import SERIAL, Workers


def symbolic_landscape(
    problem: Problem, settings: Any, workers: Workers = SERIAL, *, measured: bool = False
) -> Landscape:
    """Search with the operators that the settings belong to. Raises `NoLandscape` if nothing can start.

    `measured` rows may be noisy, so some are held out to check the law.
    """
    problem.check(linear=settings.linear)
    require_reachable(problem)
    search, is_paper = _search_for(settings), isinstance(settings, PaperSettings)
    started = working_seconds()
    landscape = search(problem, settings, workers)
    seconds = working_seconds() - started

    # Simplifying would take many times as long as the paper's search of a catalogue equation.
    if problem.strict_hits or not is_paper:
        quick = replace(settings, edge_rule="visited") if is_paper else settings
        again = functools.partial(search, settings=quick, workers=workers) if measured else None
        landscape = _with_law(landscape, problem, settings, again)
    classes = function_classes(landscape.optima, problem)
    common = problem.properties() | {
        "functions": len(set(classes)),
        "search_seconds": seconds,
        "notes": [*landscape.properties.get("notes", ()), *_notes(problem)],
    }
    return replace(
        landscape,
        properties=landscape.properties | common,
        optima=landscape.optima.assign(function_class=classes),
        dataset=problem.dataset(),
    )


def _search_for(settings: Any) -> Any:
    # Each search brings its own kernels, which the other should not have to load.
    if isinstance(settings, PaperSettings):
        from search.symbolic.dagp.landscape import search_landscape
    else:
        from search.symbolic.extended.landscape import search_landscape  # type: ignore[assignment]
    return search_landscape


def _with_law(
    landscape: Landscape, problem: Problem, settings: Any, again: Callable[[Problem], Landscape] | None
) -> Landscape:
    from search.symbolic.law import law_from_front, law_from_hits, plain_law  # SymPy is slow to import

    if not problem.strict_hits:
        law = plain_law(landscape, problem)
    elif found := law_from_hits(landscape, problem, linear=settings.linear):
        law = found
    else:
        landscape = replace(landscape, optima=landscape.optima.assign(hit=False))
        law = law_from_front(landscape, problem, linear=settings.linear, seed=settings.seed, search=again)
        law["evaluations_to_hit"] = None
    notes = [*landscape.properties.get("notes", ()), *law.get("notes", ())]
    return replace(landscape, properties=landscape.properties | law | {"notes": notes})


def _notes(problem: Problem) -> list[str]:
    notes, target = [], problem.target.label
    if is_constant(problem.outputs):
        notes.append(f"The target {target} is constant, so the inputs have nothing to explain.")
    elif leaves_only_constants(problem):
        notes.append(
            f"{target} is a pure number and no product of the inputs is, so only constants were tried. "
            "Add a constant with --constant, or let a fitted coefficient carry units with --free-units."
        )
    columns = (*problem.variables, problem.target)
    units = {each.label: parse_unit(each.unit) for each in columns}
    if shifted := ", ".join(label for label, unit in units.items() if unit.offset):
        notes.append(f"Laws take {shifted} in kelvin. For a difference of temperatures, use delta_degC.")
    if differences := ", ".join(each.label for each in columns if each.unit.startswith("delta_deg")):
        notes.append(f"Laws take {differences} as a difference of temperatures, with no offset.")
    scaled = [label for label, unit in units.items() if unit.signature == DIMENSIONLESS and unit.factor != 1]
    if scaled:
        notes.append(f"Laws take {', '.join(scaled)} without a unit: angles in radians, and 50% as 0.5.")
    return notes
