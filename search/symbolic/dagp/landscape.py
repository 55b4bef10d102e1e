"""The local optima network of the paper's search."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from search.network.model import Landscape, Properties
from search.symbolic.dagp.descended_edges import descended_edges
from search.symbolic.dagp.descents import Descents
from search.symbolic.dagp.settings import MOVES, Settings
from search.symbolic.dagp.space import Space, Tree
from search.symbolic.dagp.step import EXACT_ERROR
from search.symbolic.dagp.visited_edges import neighbour_pairs
from search.symbolic.problem import Problem
from search.symbolic.tree import scaled_text, tree_text
from search.work import SERIAL, Workers


def search_landscape(problem: Problem, settings: Settings, workers: Workers = SERIAL) -> Landscape:
    """Descend from every start. Raises `NoLandscape` if no monomial has the target's units."""
    space = Space(problem, settings)
    starts = space.starts()
    descents = Descents(space, workers)
    descents.follow(starts)
    steps = descents.steps()
    properties = _count_evaluations(starts, descents, steps) | _describe_starts(space, len(starts))

    # The model wants the optima first; the best lead, and the smallest among equals.
    searched = list(descents.numbers)
    is_member = np.array([bool(following) for following in descents.next_trees])
    errors = np.where(steps["error"] <= EXACT_ERROR, 0, steps["error"]).clip(max=1e38).astype(np.float32)
    sizes = np.array([len(tree) for tree in searched])
    order = np.lexsort((sizes, errors, ~steps["hit"], is_member))
    trees, steps, optimum_count = (
        [searched[number] for number in order],
        steps[order],
        int((~is_member).sum()),
    )
    positions = {tree: position for position, tree in enumerate(trees)}
    basins = [positions[descents.optimum(tree)] for tree in trees]
    moves = {
        (position, positions[descents.next_trees[order[position]]]): int(steps["move"][position])
        for position in range(optimum_count, len(trees))
    }

    pairs = neighbour_pairs(space, trees, basins)
    if settings.edge_rule == "visited":
        weights = Counter((basins[source], basins[target]) for source, target in pairs)
    else:
        weights, coverage, outside_share, spent = descended_edges(space, descents, trees, basins, pairs)
        properties |= {"edge_coverage": coverage, "outside_share": outside_share, "edge_evaluations": spent}
        if coverage < 1:
            properties["sampled"] = True
            properties["notes"].append(
                f"The edges come from a seeded sample of {100 * coverage:.2g}% of the neighbours. "
                "Raise --evaluations to follow more."
            )

    solutions = _solution_columns(space, trees, steps, set(starts))
    optima = {name: column[:optimum_count] for name, column in solutions.items()}
    members = {name: column[optimum_count:] for name, column in solutions.items()}
    best_expression = str(optima["expression"][0])
    return Landscape(
        kind="symbolic",
        maximise=False,
        properties=properties
        | {"edge_rule": settings.edge_rule, "solutions": len(trees), "best_expression": best_expression},
        optima=pd.DataFrame(
            optima | {"hit": steps["hit"][:optimum_count], "basin_size": np.bincount(basins)}
        ),
        members=pd.DataFrame(members | {"basin": np.array(basins[optimum_count:], np.int64)}),
        steps=_edge_table(moves, "move"),
        neighbours=_edge_table(pairs, "move"),
        transitions=_edge_table(weights, "weight"),
    )


def _count_evaluations(starts: Sequence[Tree], descents: Descents, steps: np.ndarray) -> Properties:
    """Count as if the starts had been searched one after another."""
    hits, neighbours, first_hits = (steps[field].tolist() for field in ("hit", "neighbours", "first_hit"))
    seen: set[Tree] = set()
    evaluations, to_hit = 0, None
    for tree in starts:
        if tree not in seen:
            evaluations += 1
            if to_hit is None and hits[descents.numbers[tree]]:
                to_hit = evaluations
        while tree and tree not in seen:
            seen.add(tree)
            number = descents.numbers[tree]
            if to_hit is None and first_hits[number]:
                to_hit = evaluations + first_hits[number]
            evaluations += neighbours[number]
            tree = descents.next_trees[number]
    return {"evaluations": evaluations, "evaluations_to_hit": to_hit}


def _describe_starts(space: Space, used: int) -> Properties:
    possible, notes = len(space.start_exponents), []
    if used < possible:
        notes.append(
            f"A seeded sample of {used:,} of the {possible:,} starts. --max-starts all searches them all."
        )
    if space.rules.max_exponent > space.settings.max_exponent:
        notes.append(
            f"The exponent range was widened to ±{space.rules.max_exponent} to reach the target's units."
        )
    return {
        "starts": used,
        "sample_population": possible,
        "max_exponent_used": space.rules.max_exponent,
        "sampled": used < possible,
        "notes": notes,
    }


def _solution_columns(
    space: Space, trees: Sequence[Tree], steps: np.ndarray, starts: set[Tree]
) -> dict[str, np.ndarray]:
    names = space.problem.names
    texts = [tree_text(memoryview(tree).cast("h"), names) for tree in trees]
    fits = steps[["error", "intercept", "slope"]].tolist()
    expressions = [
        scaled_text(text, intercept, slope) if error < np.inf else text
        for text, (error, intercept, slope) in zip(texts, fits, strict=True)
    ]
    return {
        "key": np.array(
            [hashlib.blake2b(text.encode(), digest_size=8).hexdigest() for text in texts], object
        ),
        "fitness": steps["error"].copy(),
        "label": np.array(texts, object),
        "tree": np.array(texts, object),
        "expression": np.array(expressions, object),
        "size": np.array([len(tree) // 2 for tree in trees]),
        "mse": steps["error"] * space.target.variance,
        "start": np.array([tree in starts for tree in trees]),
    }


def _edge_table(edges: Mapping[tuple[int, int], int], column: str) -> pd.DataFrame:
    """A `move` column is given as numbers, and stored as names."""
    sources, targets = np.array(list(edges), np.int64).reshape(-1, 2).T
    values = np.array(list(edges.values()), np.int64)
    order = np.lexsort((targets, sources))
    values = np.array(MOVES, object)[values] if column == "move" else values
    return pd.DataFrame({"source": sources[order], "target": targets[order], column: values[order]})
