"""What a landscape says about a user's problem: the simplest hit or, with none, a front and its best law."""

from collections.abc import Callable

import numpy as np

from search.network.model import Landscape, Properties
from search.symbolic.algebra import to_source
from search.symbolic.display import display
from search.symbolic.problem import Problem
from search.symbolic.units import parse_unit

FEWEST_ROWS_TO_HOLD_OUT = 30
_HELD_OUT_SHARE = 0.25
_MOST_TRAINING_ROWS = 2_000
_HITS_COMPARED = 5


def law_properties(
    landscape: Landscape,
    problem: Problem,
    *,
    linear: bool,
    seed: int,
    search: Callable[[Problem], Landscape] | None,
) -> Properties:
    """`search` repeats the search on other rows, which held-out errors need: no form may have seen them."""
    hits = landscape.optima[landscape.optima["hit"]]
    if not len(hits):
        return _front_properties(landscape, problem, linear, seed, search)
    smallest = hits.sort_values("size", kind="stable").head(_HITS_COMPARED)
    shown = [
        (display(source, problem), source, error)
        for source, error in smallest[["expression", "fitness"]].values
    ]
    law, source, error = min(shown, key=lambda each: len(each[0].text))
    return {
        "law": law.text,
        "law_latex": law.latex,
        "law_units": law.coefficient_units,
        "law_expression": source,
        "law_error": float(error),
    }


def _front_properties(
    landscape: Landscape,
    problem: Problem,
    linear: bool,
    seed: int,
    search: Callable[[Problem], Landscape] | None,
) -> Properties:
    from search.symbolic.front import front_of, recommended, refitted  # only this needs SciPy's optimiser

    rows, training, held_out = len(problem.outputs), problem, None
    if search and 2 * problem.max_coefficients >= FEWEST_ROWS_TO_HOLD_OUT:
        order = np.random.default_rng(seed).permutation(rows)
        count = min(round(rows * (1 - _HELD_OUT_SHARE)), _MOST_TRAINING_ROWS)
        training, held_out = problem.take(np.sort(order[:count])), order[count:]
        landscape = search(training)
    front = refitted(front_of(landscape, training, linear=linear), problem, held_out)
    if not front:
        return {}
    sources = [to_source(fit.expression) for fit in front]
    laws = [display(source, problem) for source in sources]
    chosen = front.index(recommended(front, rows))
    properties = {
        "law": laws[chosen].text,
        "law_latex": laws[chosen].latex,
        "law_units": laws[chosen].coefficient_units,
        "law_expression": sources[chosen],
        "law_error": front[chosen].error,
        "front_sizes": [fit.size for fit in front],
        "front_coefficients": [fit.coefficients for fit in front],
        "front_errors": [fit.error for fit in front],
        "front_expressions": sources,
        "front_laws": [law.text for law in laws],
        "front_latex": [law.latex for law in laws],
    }
    if held_out is not None:
        properties |= {
            "held_out_rows": len(held_out),
            "front_held_out_errors": [fit.held_out_error for fit in front],
        }
    return properties


def temperature_notes(problem: Problem) -> list[str]:
    shifted = [each.label for each in (*problem.variables, problem.target) if parse_unit(each.unit).offset]
    if not shifted:
        return []
    return [
        f"Laws take {', '.join(shifted)} in kelvin. For a difference of temperatures, use the unit delta_degC."
    ]
