"""`ingest gp`."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.ingesting import ingest_command
from ingest.cli.terminal import cell, output, print_table, say, terminal_progress
from search.errors import LonscapeError

if TYPE_CHECKING:
    from ingest.plan import Plan
    from ingest.store import Store
    from search.network.model import Landscape

_LIKE_AN_ID = re.compile(r"(I+\.\d|test_)[^/]*", re.IGNORECASE)
_MOST_EXPRESSIONS = 4


def _print_batches(plan: "Plan", batches: list[dict[str, Any]]) -> None:
    print_table(
        [
            "problem",
            "scaling",
            "runs",
            "hits",
            "evaluations to a hit",
            "median error",
            "best error",
            "mean size",
        ],
        [
            [
                *(batch[key] for key in ("problem", "scaling", "runs", "successes")),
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
    say(f"{study}Evaluations to a hit are those of all runs, divided by the runs that hit.", "dim")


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
        [_problem(request) for request in problems],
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


def _problem(request: str) -> "str | Landscape":
    """The request itself if the catalogue knows it, or else the stored landscape of that name."""
    from ingest.server.private import PrivateServer
    from ingest.server.settings import external_address
    from ingest.store import open_store
    from search.symbolic import catalogue

    try:
        catalogue.expand([request])
    except LonscapeError as unknown:
        not_in_catalogue = unknown
    else:
        return request
    # A mistyped id is no reason to install a database.
    if external_address() or PrivateServer().port():
        with terminal_progress() as progress, open_store(progress) as store:
            if name := _stored_name(store, request):
                return store.load_landscape(name)
            if not _LIKE_AN_ID.fullmatch(request):
                raise LonscapeError(f"{not_in_catalogue} {store.not_stored(request)}")
    raise not_in_catalogue


def _stored_name(store: "Store", request: str) -> str | None:
    """`pendulum` stands for `pendulum/linear` or `pendulum/none`, if nothing has the name itself."""
    names = [request, f"{request}/linear", f"{request}/none"]
    found = store.find_landscapes(names)
    return next((name for name in names if name in found), None)
