"""`ingest gp`."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.ingesting import ingest_command
from ingest.cli.terminal import cell, output, print_table, say, terminal_progress
from search.errors import LonscapeError

if TYPE_CHECKING:
    from ingest.plan import Plan
    from search.network.model import Landscape

_LIKE_AN_ID = re.compile(r"(I+\.\d|test_)[^/]*", re.IGNORECASE)
_MOST_EXPRESSIONS = 4


def _print_batches(plan: "Plan", batches: list[dict[str, Any]]) -> None:
    print_table(
        ["problem", "scaling", "hits", "to a hit", "median error", "best error", "mean size"],
        [
            [
                batch.get("source_landscape", batch["problem"]),
                batch["scaling"],
                f"{batch['successes']}/{batch['runs']}",
                round(batch["evaluations_to_hit"]) if batch["successes"] else None,
                *(batch.get(key) for key in ("median_error", "best_fitness")),
                round(batch["mean_size"]),
            ]
            for batch in batches
        ],
    )
    if len(batches) <= _MOST_EXPRESSIONS:
        for batch in batches:
            best = "the smallest hit" if batch["successes"] else "no hit; the best"
            line = f"\n{batch['name']}: {best} is {batch['columns'][-1]} = {batch['best_expression']}"
            output.print(cell(line), soft_wrap=True)
    study = f"Study {plan.study.name}. " if plan.study else ""
    say(f"{study}To a hit: the evaluations of all runs, divided by the runs that hit.", "dim")


@ingest_command("gp", present=_print_batches)
def gp(
    problems: Annotated[
        list[str],
        typer.Argument(
            metavar="ID...", help="Catalogue ids, the suites paper, feynman and bonus, or stored landscapes."
        ),
    ],
    scaling: Annotated[
        str, typer.Option(metavar="none|linear|both", help="Score a tree T as it is, or as a + b·T.")
    ] = "both",
    runs: Annotated[int, typer.Option(help="Runs for each problem and scaling, seeded from 0 up.")] = 50,
    evaluations: Annotated[int, typer.Option(help="A run stops at a hit, or after this many.")] = 100_000,
    functions: Annotated[
        str, typer.Option(metavar="LIST", help="Any of add, sub, mul, div, sin, cos; or signs, as in '+-*/'.")
    ] = "add,sub,mul,div,sin,cos",
    population: Annotated[int, typer.Option(help="Trees in the population.")] = 500,
    depth: Annotated[int, typer.Option(help="The depth limit, where the root has depth 0.")] = 6,
    mutation_rate: Annotated[float, typer.Option(help="The chance that a child is mutated.")] = 0.5,
    seed: Annotated[int, typer.Option(help="Seeds the rows of catalogue equations.")] = 0,
    rows: Annotated[int, typer.Option(help="Rows to sample from catalogue equations.")] = 100,
    name: Annotated[str | None, typer.Option(help="The name of the study.")] = None,
) -> "Plan":
    """Runs of ordinary genetic programming, which ignores units, as a study."""
    from ingest.recipes.gp import plan_gp

    return plan_gp(
        problems_named(problems),
        scaling=scaling,
        runs=runs,
        evaluations=evaluations,
        functions=functions,
        population=population,
        depth=depth,
        mutation_rate=mutation_rate,
        seed=seed,
        rows=rows,
        name=name,
    )


def problems_named(requests: list[str]) -> "list[str | Landscape]":
    """Catalogue ids, and stored landscapes for the requests that the catalogue does not know."""
    return [problem for request in requests for problem in _problems_of(request)]


def _problems_of(request: str) -> "list[str] | list[Landscape]":
    from ingest.recipes.stored_problems import stored_problems
    from ingest.server.private import PrivateServer
    from ingest.server.settings import external_address
    from ingest.store import open_store
    from search.symbolic import catalogue

    try:
        return catalogue.expand([request])
    except LonscapeError:
        # A mistyped id is no reason to install a database.
        if not (external_address() or PrivateServer().port()):
            raise
        with terminal_progress() as progress, open_store(progress) as store:
            if found := stored_problems(store, request):
                return found
            if _LIKE_AN_ID.fullmatch(request):
                raise
            raise LonscapeError(f"{request!r} is not in the catalogue. {store.not_stored(request)}") from None
