"""A batch of GP runs on one problem, as a landscape without optima."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from search.network.model import Landscape, Properties
from search.symbolic.formula import evaluate
from search.symbolic.gp.evolution import Run, advance, curve_evaluations
from search.symbolic.gp.settings import Settings
from search.symbolic.problem import Problem
from search.symbolic.scoring import HIT_ERROR, Target, error_of, is_hit, score, target_of
from search.symbolic.tree import scaled_text, tree_text
from search.work import SERIAL, Workers

# Evaluations times rows in one piece of work, which keeps it to a second or two.
_PIECE = 200_000_000


def run_batch(problem: Problem, settings: Settings, workers: Workers = SERIAL) -> Landscape:
    """Run GP once for each seed from 0 up. A run's result depends on neither the others nor the workers."""
    problem.check(linear=settings.linear)
    target = target_of(problem, linear=settings.linear)
    stretch = max(_PIECE // len(problem.outputs), 1)
    carry_on = partial(advance, inputs=problem.inputs, target=target, settings=settings, stretch=stretch)
    runs = [Run.start(seed) for seed in range(settings.runs)]
    while unfinished := [run for run in runs if not run.is_over(settings)]:
        for run in workers.map(carry_on, unfinished):
            runs[run.seed] = run

    table = pd.DataFrame([_result(run, problem, target) for run in runs])
    table = table.astype({"evaluations_to_hit": "Int64"})
    marks = {"curve_evaluations": curve_evaluations(settings).tolist()}
    properties = problem.properties() | settings.properties() | marks | _summary(table)
    return Landscape("gp", False, properties, dataset=problem.dataset(), runs=table)


def _result(run: Run, problem: Problem, target: Target) -> dict[str, Any]:
    """Scores the printed expression afresh with NumPy, so that no shortcut of the search reaches a result."""
    columns = dict(zip(problem.names, problem.inputs, strict=True))
    tree = expression = tree_text(run.best, problem.names)
    error, intercept, slope = score(np.array(evaluate(tree, columns)), target)
    success = False
    if np.isfinite(error):
        expression = scaled_text(tree, intercept, slope)
        prediction = np.array(evaluate(expression, columns))
        error = error_of(prediction, target)
        success = run.hit and is_hit(prediction, target, error, 0.0, 1.0)
    return {
        "algorithm": "gp",
        "seed": run.seed,
        "error": error,
        "mse": error * target.variance,
        "success": success,
        "evaluations": run.evaluations,
        "evaluations_to_hit": run.evaluations if success else None,
        "tree": tree,
        "expression": expression,
        "size": len(run.best),
        "mean_size": run.nodes / run.evaluations,
        "curve": list(run.curve),
    }


def _summary(runs: pd.DataFrame) -> Properties:
    successes, evaluations = int(runs["success"].sum()), int(runs["evaluations"].sum())
    # The errors of hits differ by rounding alone, so the smallest hit is the best.
    best = runs[runs["success"]].nsmallest(1, ["size", "error"]) if successes else runs.nsmallest(1, "error")
    return {
        "successes": successes,
        "successes_by_mse": int((runs["mse"] < HIT_ERROR).sum()),
        "success_rate": successes / len(runs),
        "evaluations": evaluations,
        "evaluations_to_hit": evaluations / successes if successes else None,
        "median_error": float(runs["error"].median()),
        "mean_size": float(np.average(runs["mean_size"], weights=runs["evaluations"])),
        "best_fitness": float(best["error"].iloc[0]),
        "best_expression": best["expression"].iloc[0],
    }
