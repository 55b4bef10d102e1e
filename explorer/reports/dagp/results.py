"""Computes what a report lacks, and reads all that it needs from the store."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.comparison import comparison_table, family
from explorer.drawing import Nodes
from explorer.reports.dagp.scope import Problem, Scope
from explorer.reports.supply import Supply
from ingest.plan import Plan, Recipe
from ingest.store import views
from search.network.model import Landscape, Properties
from search.symbolic.dagp.settings import EDGE_RULES
from search.symbolic.scoring import HIT_ERROR

SCALINGS = {"none": "no scaling", "linear": "linear scaling"}
DISTRIBUTED = ["nodes", "edges", "clustering", "random_clustering", "path_length", "components", "hits"]
MOST_DRAWN_OPTIMA, MOST_DRAWN_EDGES = 600, 2000

_OPTIMUM_COLUMNS = ["label", "fitness", "mse", "hit", "basin_size", "x", "y"]
# The store leaves out a property that has no value, and there may be no network at all.
_ALWAYS = [
    *("equation", "scaling", "edge_rule", "seed", "family", "title", "formula", "source_file", "sampled"),
    *("starts", "sample_population", "nodes", "path_length", "edge_coverage", "outside_share"),
    *("evaluations_to_hit", "hits", "hits_by_mse", "best_fitness", "best_expression"),
]


class Drawing(NamedTuple):
    optima: pd.DataFrame
    edges: pd.DataFrame  # their ends are rows of `optima`


@dataclass(frozen=True)
class Results:
    """Both tables have a row of properties for each landscape, with its `equation`."""

    equations: list[str]
    seed: int  # of the tables; the others are repeats
    networks: pd.DataFrame
    gp: pd.DataFrame
    unsearchable: dict[str, str]  # by equation, why the local search has no start
    drawings: dict[str, Drawing]  # by the name of a landscape
    own: Sequence[Properties] = ()  # the user's landscapes that the problems came from

    def of(self, rule: str = "visited", seed: int | None = None) -> pd.DataFrame:
        chosen = self.networks["seed"] == (self.seed if seed is None else seed)
        return self.networks[chosen & (self.networks["edge_rule"] == rule)]

    def by_scaling(self, table: pd.DataFrame, column: str) -> pd.DataFrame:
        """A row for each equation and a column for each scaling, empty where there is no landscape."""
        wide = table.pivot(index="equation", columns="scaling", values=column)
        return wide.reindex(index=self.equations, columns=list(SCALINGS))

    def costs(self, table: pd.DataFrame) -> pd.DataFrame:
        """Evaluations to a hit by scaling, infinite where there was none."""
        return self.by_scaling(table, "evaluations_to_hit").astype(float).fillna(np.inf)


def gather(scope: Scope, supply: Supply) -> tuple[Results, Results | None]:
    """The results of the equations asked for, and those of the further study if it is wanted."""
    main = _gather(scope, scope.equations, supply, further=False)
    return main, _gather(scope, scope.further_equations, supply, further=True) if scope.further else None


def _gather(scope: Scope, equations: Mapping[str, Problem], supply: Supply, *, further: bool) -> Results:
    stage = "Further study, " if further else ""
    rows: list[Properties] = []
    unsearchable: dict[str, str] = {}
    for rule in ["visited"] if further else EDGE_RULES:
        seeds = scope.seeds[:1] if further or rule == "descended" else scope.seeds
        wanted = {
            recipe.name: (equation, recipe)
            for equation, problem in equations.items()
            for recipe in scope.search_plan(
                problem, rule, seeds if scope.has_fresh_rows(problem) else seeds[:1]
            ).recipes
        }
        if not further:
            wanted |= _stored_repeats(scope, rule, wanted, supply)
        plan = Plan([recipe for _, recipe in wanted.values()])
        outcome = supply.obtain(plan, f"{stage}DAGP with {rule} edges")
        rows += [each | {"equation": wanted[each["name"]][0]} for each in outcome.landscapes]
        unsearchable |= {wanted[name][0]: reason for name, reason in outcome.skipped.items()}

    shown = [row for row in rows if row["seed"] == scope.seeds[0]]
    drawings = {}
    with supply.progress.task("Reading the networks", len(shown)) as task:
        for row in shown:
            optima = views.optima(supply.store, row["name"], _OPTIMUM_COLUMNS, most=row["nodes"])
            row["hits_by_mse"] = int((optima["mse"] < HIT_ERROR).sum())
            if row["nodes"] > 1 and not further:
                drawings[row["name"]] = _drawing(row["name"], optima, supply)
            task.done += 1
    searched = {row["equation"]: row["name"] for row in shown if row["edge_rule"] == "visited"}
    gp = _gp(scope, equations, searched, supply, stage)
    networks = _complete(comparison_table(rows) if rows else pd.DataFrame())
    own = [each.properties for each in equations.values() if isinstance(each, Landscape)]
    return Results(list(equations), scope.seeds[0], networks, _complete(gp), unsearchable, drawings, own)


def _complete(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: np.nan for name in _ALWAYS if name not in table or table[name].isna().all()})


def _stored_repeats(
    scope: Scope, rule: str, wanted: Mapping[str, tuple[str, Recipe]], supply: Supply
) -> dict[str, tuple[str, Recipe]]:
    """Those already stored that differ from a wanted landscape by their seed alone."""
    equations = {family(name): equation for name, (equation, _) in wanted.items()}
    seeds, fingerprints = defaultdict(set), {}
    for stored in supply.store.list_landscapes(in_studies=False):
        equation, seed = equations.get(family(stored["name"])), stored.get("seed")
        if equation and seed is not None and (scope.seed is None or seed in scope.seeds):
            seeds[equation].add(seed)
            fingerprints[stored["name"]] = stored["fingerprint"]
    return {
        recipe.name: (equation, recipe)
        for equation, found in seeds.items()
        if scope.has_fresh_rows(scope.equations[equation])
        for recipe in scope.search_plan(scope.equations[equation], rule, sorted(found)).recipes
        if fingerprints.get(recipe.name) == recipe.fingerprint
    }


def _drawing(name: str, optima: pd.DataFrame, supply: Supply) -> Drawing:
    nodes = Nodes.of(optima.nsmallest(MOST_DRAWN_OPTIMA, "fitness"), None)
    edges = views.strongest_edges(
        supply.store, name, views.EdgeChoice("transition"), most=2 * MOST_DRAWN_EDGES
    )
    ends = ["source", "target"]
    edges[ends] = np.sort(edges[ends])  # one line for both directions
    return Drawing(nodes.table, nodes.edges(edges).head(MOST_DRAWN_EDGES))


def _gp(
    scope: Scope, equations: Mapping[str, Problem], searched: Mapping[str, str], supply: Supply, stage: str
) -> pd.DataFrame:
    rows = []
    if ids := [problem for problem in equations.values() if isinstance(problem, str)]:
        batches = supply.obtain(scope.gp_plan(ids), f"{stage}GP").landscapes
        rows += [batch | {"equation": batch["problem"]} for batch in batches]
    for equation, problem in equations.items():
        if isinstance(problem, Landscape):
            if equation in searched:
                problem = _on_the_rows_of(searched[equation], problem, supply)
            batches = supply.obtain(scope.gp_plan([problem]), f"GP on {equation}").landscapes
            rows += [batch | {"equation": equation} for batch in batches]
    return pd.DataFrame(rows)


def _on_the_rows_of(name: str, problem: Landscape, supply: Supply) -> Landscape:
    """GP must fit what the local search did, and --seed or --rows may have drawn other rows for that."""
    dataset = supply.store.load_dataset(name)
    if dataset is not None and dataset.equals(problem.dataset):
        return problem
    return replace(problem, properties=supply.store.find_landscapes([name])[name], dataset=dataset)
