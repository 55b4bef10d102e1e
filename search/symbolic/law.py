"""What a landscape says about a user's problem: the simplest hit or, with none, a front and its best law."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import sympy

from search.network.model import Landscape, Properties
from search.symbolic.algebra import Expression, to_source
from search.symbolic.display import Display, display, number_text
from search.symbolic.formula import evaluate
from search.symbolic.front import candidates, description_length, undominated
from search.symbolic.problem import Problem
from search.symbolic.regression import EVEN, Fit, Regression
from search.symbolic.scoring import error_of, is_hit, row_scales, target_of
from search.symbolic.units import parse_unit

FEWEST_ROWS_TO_HOLD_OUT = 30
_HELD_OUT_SHARE = 0.25
_MOST_TRAINING_ROWS = 2_000
_MOST_FITTED_ROWS = 20_000
_HITS_COMPARED = 5
_SHOWN_PAST_THE_LAW = 4
# Below this error, only the arithmetic was rounded, and not the data.
_EXACT_ERROR = 1e-26
# In nats, about three standard errors: how much worse plain least squares may suit uneven scatter.
_PLAIN_FIT_ALLOWANCE = 5
# A row that is this many robust standard deviations from the law is pointed out.
_OUTLYING = 7


def plain_law(landscape: Landscape, problem: Problem) -> Properties:
    """The exact hit that reads shortest or, with none, the best optimum."""
    optima = landscape.optima
    exact = optima[optima["hit"] & (optima["fitness"] <= _EXACT_ERROR)].sort_values("size", kind="stable")
    compared = (exact.head(_HITS_COMPARED) if len(exact) else optima.head(1))[
        ["expression", "fitness"]
    ].values
    shown = [(display(source, problem), source, float(error)) for source, error in compared]
    return _law(*min(shown, key=lambda each: (each[0].size, len(each[0].text))))


def law_from_hits(landscape: Landscape, problem: Problem, *, linear: bool) -> Properties | None:
    """On rounded data, a hit may have terms that only fit the rounding, so it is pruned like any fit.

    None if the briefest description of the data is no hit: then the hits only bend to a few rows' noise.
    """
    errors = landscape.optima["fitness"][landscape.optima["hit"]]
    if not len(errors):
        return None
    if errors.min() <= _EXACT_ERROR:
        return plain_law(landscape, problem)
    fits, floor = candidates(landscape, problem, linear=linear)
    fitted, target = problem.thinned(_MOST_FITTED_ROWS), target_of(problem, linear=False)
    for each_floor in dict.fromkeys([floor, EVEN]) if fits else ():
        if fit := Regression(fitted, each_floor).fit(fits[0].expression):
            source, prediction = to_source(fit.expression), _predicted(fit.expression, problem)
            if is_hit(prediction, target, error := error_of(prediction, target), 0.0, 1.0):
                return _law(display(source, problem), source, error)
    return None


def law_from_front(
    landscape: Landscape,
    problem: Problem,
    *,
    linear: bool,
    seed: int,
    search: Callable[[Problem], Landscape] | None,
) -> Properties:
    """`search` repeats the search on other rows, which held-out errors need: no form may have seen them."""
    rows, training, held_out = len(problem.outputs), problem, None
    if search and problem.distinct_rows >= FEWEST_ROWS_TO_HOLD_OUT:
        order = np.random.default_rng(seed).permutation(rows)
        count = min(round(rows * (1 - _HELD_OUT_SHARE)), _MOST_TRAINING_ROWS)
        training, held_out = problem.take(np.sort(order[:count])), order[count:]
        landscape = search(training)
    trained, floor = candidates(landscape, training, linear=linear)
    fitted = problem.thinned(_MOST_FITTED_ROWS)
    regression = Regression(fitted, floor)
    before = {
        fit: origin
        for origin in _shortlist(trained, training)
        if (fit := regression.fit(origin.expression)) and _error(fit.expression, problem) < math.inf
    }
    if not before:
        return {}
    best = min(before, key=lambda fit: description_length(fit, problem))
    plain = {
        fit: _plainly_fitted(fit, regression, fitted)
        for fit in _trimmed(undominated(before, keep=best), best)
    }
    shown = {fit: display(to_source(expression), problem) for fit, expression in plain.items()}
    # Showing drops the terms that do nothing, which can leave two rows the same.
    resized = {replace(fit, size=law.size): fit for fit, law in shown.items()}
    kept = next(each for each, fit in resized.items() if fit is best)
    front = [resized[each] for each in undominated(resized, keep=kept)]
    expressions, laws = [plain[fit] for fit in front], [shown[fit] for fit in front]

    properties: Properties = _law(shown[best], to_source(plain[best]), _error(plain[best], problem)) | {
        "law_coefficients": _with_standard_errors(shown[best], regression),
        "front_sizes": [law.size for law in laws],
        "front_coefficients": [fit.coefficients for fit in front],
        "front_errors": [_error(each, problem) for each in expressions],
        "front_expressions": [*map(to_source, expressions)],
        "front_laws": [law.text for law in laws],
        "front_latex": [law.latex for law in laws],
        "notes": _outlier_notes(regression.misses(best.expression), fitted),
    }
    if floor != EVEN:
        properties["front_relative_misses"] = [_relative_miss(each, problem) for each in expressions]
        properties["notes"].append(
            f"The scatter grows with {problem.target.label}, so expressions are compared by relative misses."
        )
    if held_out is not None:
        unseen = [_error(before[fit].expression, problem, held_out) for fit in front]
        properties |= {"held_out_rows": len(held_out), "front_held_out_errors": unseen}
    return properties


def _law(shown: Display, source: str, error: float) -> Properties:
    return {
        "law": shown.text,
        "law_latex": shown.latex,
        "law_units": shown.coefficient_units,
        "law_expression": source,
        "law_error": error,
    }


def _shortlist(fits: list[Fit], problem: Problem) -> list[Fit]:
    """The front, and the runners-up for the recommendation, between which all the rows will decide."""
    briefest = sorted(fits, key=lambda fit: description_length(fit, problem))[:10]
    return [*dict.fromkeys([*undominated(fits, keep=briefest[0]), *briefest])] if fits else []


def _trimmed(front: list[Fit], best: Fit) -> list[Fit]:
    """A few larger expressions are enough to show what more size buys."""
    return front[: front.index(best) + 1 + _SHOWN_PAST_THE_LAW]


def _plainly_fitted(fit: Fit, regression: Regression, problem: Problem) -> Expression:
    """Least squares gives the lowest error, so its coefficients stand unless the small rows refute them."""
    plain = None if regression.floor == EVEN else Regression(problem).fit(fit.expression)
    allowed = fit.loss * math.exp(2 * _PLAIN_FIT_ALLOWANCE / len(problem.outputs))
    return plain.expression if plain and regression.loss(plain.expression) <= allowed else fit.expression


def _predicted(expression: Expression, problem: Problem) -> np.ndarray:
    return evaluate(to_source(expression), dict(zip(problem.names, problem.inputs, strict=True)))


def _error(expression: Expression, problem: Problem, rows: np.ndarray | slice = slice(None)) -> float:
    """On some rows, it is still divided by the variance of all, so that the two can be compared."""
    target = target_of(replace(problem, strict_hits=False), linear=False)
    return error_of(_predicted(expression, problem)[rows], target._replace(values=problem.outputs[rows]))


def _relative_miss(expression: Expression, problem: Problem) -> float:
    misses = (_predicted(expression, problem) - problem.outputs) / row_scales(problem.outputs)
    return float(np.median(np.abs(misses)))


def _with_standard_errors(law: Display, regression: Regression) -> list[str]:
    quantities = law.quantities.by_name if law.quantities else {}
    fitted = {name: each for name, each in quantities.items() if each.is_fitted}
    if not law.quantities or not fitted:
        return []
    fixed = {
        sympy.Symbol(name): sympy.Float(each.in_si) for name, each in quantities.items() if name not in fitted
    }
    shares = regression.relative_errors(
        law.quantities.expression.xreplace(fixed), {name: each.in_si for name, each in fitted.items()}
    )
    shown = [
        f"{number_text(value, law.digits)} ± {number_text(share * value, 2)}" + f" {unit}" * bool(unit.powers)
        for (value, unit, _), share in zip(fitted.values(), shares, strict=False)
        if value
    ]
    return sorted(dict.fromkeys(shown), key=lambda each: law.text.find(each.split()[0]))


def _outlier_notes(misses: np.ndarray, problem: Problem) -> list[str]:
    distances = np.abs(misses - np.median(misses))
    deviation = 1.48 * np.median(distances)
    outlying = np.flatnonzero(distances > _OUTLYING * deviation)
    if len(misses) < 12 or not 0 < len(outlying) <= len(misses) / 10:
        return []
    target, unit = problem.target, parse_unit(problem.target.unit)
    value = (problem.outputs[distances.argmax()] - unit.offset) / unit.factor
    subject = "One row lies" if len(outlying) == 1 else f"{len(outlying):,} rows lie"
    return [
        f"{subject} much further from the law than the rest, most of all where {target.label} = {value:.6g}. "
        "Check for a slip there: it pulls the coefficients."
    ]
