"""The local optima network of the search with the extended operators."""

import ast
import hashlib
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from search.errors import NoLandscape
from search.network.model import Landscape
from search.symbolic.extended.exploration import Exploration
from search.symbolic.extended.fitting import Fit
from search.symbolic.extended.settings import Settings
from search.symbolic.extended.space import Space
from search.symbolic.extended.text import Writer
from search.symbolic.problem import Problem
from search.work import SERIAL, Workers


def search_landscape(problem: Problem, settings: Settings, workers: Workers = SERIAL) -> Landscape:
    """Raises `NoLandscape` if no powers of the variables have the target's units, or no descent ends."""
    with np.errstate(all="ignore"):
        space = Space(problem, settings)
        exploration = Exploration(space, workers)
        exploration.run()
    steps, optimum_of = exploration.steps, exploration.optimum_of
    if not steps:
        raise NoLandscape(
            f"{settings.evaluations:,} evaluations are too few to finish one descent. Raise --evaluations."
            if exploration.cut_off
            else f"Every product with the units of {problem.target.label} is undefined on some row, as when it "
            "divides by zero or takes the root of a negative number. Remove such rows, or use --free-units."
        )

    rows = {solution: _describe(space, step.fit) for solution, step in steps.items()}
    # The model wants the optima first; the best lead, and the lightest among equals.
    order = sorted(steps, key=lambda each: (steps[each].following is not None, *_rank(steps[each].fit)))
    numbers = {solution: number for number, solution in enumerate(order)}
    basins = np.array([numbers[optimum_of[solution]] for solution in order])
    table = pd.DataFrame([rows[solution] | {"start": solution in exploration.starts} for solution in order])
    count = len(set(optimum_of.values()))

    moves, pairs = {}, {}
    for solution, step in steps.items():
        if step.following:
            following = step.following.solution
            moves[numbers[solution], numbers[following]] = step.neighbours[following]
        for neighbour, move in step.neighbours.items():
            if neighbour in steps and optimum_of[neighbour] != optimum_of[solution]:
                other = steps[neighbour].fit
                # A lower error that does not pay for its weight is no neighbour: optima are true optima.
                if other.error >= step.fit.error or (step.following and other.improves(step.fit)):
                    pairs[numbers[solution], numbers[neighbour]] = move
    escapes = {(numbers[start], numbers[end]): times for (start, end), times in exploration.escapes.items()}

    notes = ["The search spent its budget. Raise --evaluations to search further."] * exploration.cut_off
    return Landscape(
        kind="symbolic",
        maximise=False,
        properties={
            "edge_rule": "visited",
            "starts": len(exploration.starts),
            "solutions": len(order),
            "evaluations": exploration.evaluations,
            "evaluations_to_hit": exploration.evaluations_to_hit,
            "best_expression": table["expression"][0],
            "sampled": exploration.cut_off,
            "notes": notes,
        },
        optima=table[:count].assign(
            hit=[steps[solution].fit.hit for solution in order[:count]], basin_size=np.bincount(basins)
        ),
        members=table[count:].assign(basin=basins[count:]).reset_index(drop=True),
        steps=_pair_table(moves, "move", "str"),
        neighbours=_pair_table(pairs, "move", "str"),
        transitions=_pair_table(Counter((basins[a], basins[b]) for a, b in pairs), "weight", "int64"),
        escapes=_pair_table(escapes, "weight", "int64"),
    )


def _rank(fit: Fit) -> tuple[bool, float, int]:
    return not fit.hit, fit.error if fit.error > 1e-18 else 0, fit.solution.weight


def _describe(space: Space, fit: Fit) -> dict[str, Any]:
    writer = Writer(fit, space.problem.names)
    expression = writer.expression()
    nodes = ast.walk(ast.parse(expression, mode="eval"))
    return {
        "key": hashlib.blake2b(repr(fit.solution).encode(), digest_size=8).hexdigest(),
        "fitness": fit.error,
        "label": Writer(fit, space.problem.names, digits=4).expression(),
        "tree": writer.tree(),
        "expression": expression,
        # A call's name stands for it, and a sign belongs to its number.
        "size": sum(isinstance(node, ast.BinOp | ast.Name | ast.Constant) for node in nodes),
        "mse": fit.error * space.whole_fitter.target.variance,
        "coefficients": fit.solution.coefficients,
    }


def _pair_table(values: Mapping[tuple[int, int], Any], column: str, dtype: str) -> pd.DataFrame:
    rows = [(*pair, value) for pair, value in sorted(values.items())]
    table = pd.DataFrame(rows, columns=["source", "target", column])
    return table.astype({"source": "int64", "target": "int64", column: dtype})
