"""The local optima network of the search with the extended operators."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from search.errors import NoLandscape
from search.network.model import Landscape
from search.symbolic.extended.descent import Step
from search.symbolic.extended.exploration import Exploration
from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.solution import Solution
from search.symbolic.extended.space import FULL_LIBRARY_BUDGET, Space, Visit
from search.symbolic.extended.text import rounded
from search.symbolic.problem import Problem
from search.symbolic.reachability import require_reachable
from search.symbolic.scoring import HIT_ERROR
from search.work import SERIAL, Workers

# Numbers, names and binary operators: a function's name stands for its call, and a sign is no node.
_NODE = re.compile(r"\d[\d.]*(?:e[-+]\d+)?|\w+|\*\*|[*/]| [-+] ")
_ROUNDING_ERROR = 1e-18


def search_landscape(problem: Problem, settings: Settings, workers: Workers = SERIAL) -> Landscape:
    """Raises `NoLandscape` if no powers of the variables have the target's units, or no descent ends."""
    require_reachable(problem)
    with np.errstate(all="ignore"):
        space = Space(problem, settings)
        exploration = Exploration(space, workers)
        exploration.run()
    steps, optimum_of = exploration.steps, exploration.optimum_of
    if not steps:
        raise NoLandscape(
            f"{settings.evaluations:,} evaluations are too few to finish one descent. Raise --evaluations."
            if exploration.cut_off
            else f"Every product with the units of {problem.target.label} is undefined on some row, as when "
            "it divides by zero or takes a negative number's root. Remove such rows, or use --free-units."
        )

    hits = _hits([step.visit.fit for step in steps.values()], strict=problem.strict_hits)
    order = sorted(steps, key=lambda solution: _rank(steps[solution], solution in hits))
    numbers = {solution: number for number, solution in enumerate(order)}
    basins = np.array([numbers[optimum_of[solution]] for solution in order])
    count = len(set(optimum_of.values()))
    table = pd.DataFrame(
        [_describe(steps[each].visit) | {"start": each in exploration.starts} for each in order]
    )
    table["mse"] = table["fitness"] * space.variance
    moves = {
        (each, step.following): step.neighbours[step.following]
        for each, step in steps.items()
        if step.following
    }
    pairs = _neighbour_pairs(steps, optimum_of)
    transitions = Counter((optimum_of[source], optimum_of[target]) for source, target in pairs)

    notes = ["The search spent its budget. Raise --evaluations to search further."] * exploration.cut_off
    if settings.evaluations < FULL_LIBRARY_BUDGET:
        notes.append(f"With fewer than {FULL_LIBRARY_BUDGET:,} evaluations, moves draw on fewer terms.")
    return Landscape(
        kind="symbolic",
        maximise=False,
        properties={
            "edge_rule": "visited",
            "starts": len(exploration.starts),
            "solutions": len(order),
            "evaluations": exploration.evaluations,
            "evaluations_to_hit": min((exploration.found_at[hit] for hit in hits), default=None),
            "best_expression": table["expression"][0],
            "sampled": exploration.cut_off,
            "notes": notes,
        },
        optima=table[:count].assign(
            hit=[solution in hits for solution in order[:count]], basin_size=np.bincount(basins)
        ),
        members=table[count:].assign(basin=basins[count:]).reset_index(drop=True),
        steps=_pair_table(moves, numbers, "move", "str"),
        neighbours=_pair_table(pairs, numbers, "move", "str"),
        transitions=_pair_table(transitions, numbers, "weight", "int64"),
        escapes=_pair_table(exploration.escapes, numbers, "weight", "int64"),
    )


def _hits(fits: Sequence[Fit], *, strict: bool) -> set[Solution]:
    """On a user's few rows, a heavy solution can pass by luck. It then costs more than some plain miss."""
    bar = min((fit.cost for fit in fits if strict and fit.error >= HIT_ERROR), default=math.inf)
    return {fit.solution for fit in fits if fit.hit and fit.cost < bar}


def _rank(step: Step, hit: bool) -> tuple[bool, bool, float, int]:
    """The model wants the optima first; the best lead, and the lightest among equals."""
    fit = step.visit.fit
    error = float(f"{fit.error:.7g}") if fit.error > _ROUNDING_ERROR else 0
    return step.following is not None, not hit, error, fit.solution.weight


def _neighbour_pairs(
    steps: Mapping[Solution, Step], optimum_of: Mapping[Solution, Solution]
) -> dict[tuple[Solution, Solution], str]:
    """The visited neighbours in other basins.

    A lower error that a descent would refuse makes no neighbour, so that optima are optima of the error.
    """
    pairs = {}
    for solution, step in steps.items():
        for neighbour, move in step.neighbours.items():
            if neighbour in steps and optimum_of[neighbour] != optimum_of[solution]:
                own, other = step.visit.fit, steps[neighbour].visit.fit
                if other.error >= own.error or (step.following and other.improves(own)):
                    pairs[solution, neighbour] = move
    return pairs


def _describe(visit: Visit) -> dict[str, Any]:
    return {
        "key": hashlib.blake2b(repr(visit.fit.solution).encode(), digest_size=8).hexdigest(),
        "fitness": visit.fit.error,
        "label": rounded(visit.expression),
        "tree": visit.tree,
        "expression": visit.expression,
        "size": len(_NODE.findall(visit.expression)),
        "coefficients": visit.fit.solution.coefficients,
    }


def _pair_table(
    values: Mapping[tuple[Solution, Solution], Any], numbers: Mapping[Solution, int], column: str, dtype: str
) -> pd.DataFrame:
    rows = sorted((numbers[source], numbers[target], value) for (source, target), value in values.items())
    table = pd.DataFrame(rows, columns=["source", "target", column])
    return table.astype({"source": "int64", "target": "int64", column: dtype})
