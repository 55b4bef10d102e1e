"""A problem's landscape under either set of operators, with what the two have in common."""

import functools
from dataclasses import replace
from typing import Any

from search.compiled import working_seconds
from search.network.model import Landscape
from search.symbolic.classes import function_classes
from search.symbolic.dagp.settings import Settings as PaperSettings
from search.symbolic.problem import Problem
from search.symbolic.reachability import leaves_only_constants, require_reachable
from search.symbolic.scoring import is_constant
from search.work import SERIAL, Workers


def symbolic_landscape(
    problem: Problem, settings: Any, workers: Workers = SERIAL, *, measured: bool = False
) -> Landscape:
    """Search with the operators that the settings belong to. Raises `NoLandscape` if nothing can start.

    A user's problem also gets its law. `measured` rows may be noisy, so some are held out to check it.
    """
    problem.check(linear=settings.linear)
    require_reachable(problem)
    search = _search_for(settings)
    started = working_seconds()
    landscape = search(problem, settings, workers)
    seconds = working_seconds() - started

    classes = function_classes(landscape.optima, problem)
    notes = [*landscape.properties.get("notes", ())]
    if is_constant(problem.outputs):
        notes.append(f"The target {problem.target.label} is constant, so the inputs have nothing to explain.")
    elif leaves_only_constants(problem):
        notes.append(
            f"{problem.target.label} is a pure number and no product of the inputs is, so only constants were tried. "
            "Add a constant with --constant, or let a fitted coefficient carry units with --free-units."
        )
    common = problem.properties() | {
        "functions": len(set(classes)),
        "search_seconds": seconds,
        "notes": notes,
    }
    if problem.strict_hits:
        from search.symbolic.law import law_properties, temperature_notes  # the catalogue does without SymPy

        quick = replace(settings, edge_rule="visited") if isinstance(settings, PaperSettings) else settings
        again = functools.partial(search, settings=quick, workers=workers) if measured else None
        common |= law_properties(landscape, problem, linear=settings.linear, seed=settings.seed, search=again)
        notes += temperature_notes(problem)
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
