"""`ingest network` and `ingest function`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ingest.cli.direction import MaximiseOption, MinimiseOption, is_maximised
from ingest.cli.ingesting import NameOption, ingest_command
from ingest.cli.summary import print_landscapes
from ingest.cli.terminal import cell, output, print_table

if TYPE_CHECKING:
    from ingest.plan import Plan

_ALGORITHM_COLUMNS = {
    "algorithms": "algorithm",
    "algorithm_runs": "runs",
    "algorithm_nodes": "nodes",
    "algorithm_edges": "edges",
    "algorithm_end_nodes": "end nodes",
    "algorithm_best_fitness": "best",
    "algorithm_success_rate": "success",
    "algorithm_best_strength": "best strength",
}


def _print_networks(_: "Plan", landscapes: list[dict[str, Any]]) -> None:
    print_landscapes(landscapes)
    for each in landscapes:
        if each["kind"] == "trajectories":
            output.print(
                f"\n{cell(each['name'])}: {each['best_nodes']} best, {each['end_nodes']} end and "
                f"{each['shared_nodes']} shared nodes; best strength {cell(each['best_strength'])}",
                soft_wrap=True,
            )
            columns = [each[key] for key in _ALGORITHM_COLUMNS]
            print_table(list(_ALGORITHM_COLUMNS.values()), list(zip(*columns, strict=True)))


@ingest_command("network", present=_print_networks)
def ingest_network(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders or zip archives.")],
    minimise: MinimiseOption = False,
    maximise: MaximiseOption = False,
    read_as: Annotated[
        Literal["log", "trajectories"] | None,
        typer.Option("--as", help="Read files of runs as this, whatever they look like."),
    ] = None,
    best: Annotated[
        float | None,
        typer.Option(
            help="The best fitness known: a hit is at least this good.", show_default="the best in the files"
        ),
    ] = None,
    fitness_tolerance: Annotated[
        float | None, typer.Option(help="Fitness values this close are equal.", show_default="rounding only")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(help="Keep this many runs of each algorithm or log.", show_default="all")
    ] = None,
    decimals: Annotated[
        int | None, typer.Option(help="Round solutions that are vectors, so that nearby ones are one node.")
    ] = None,
    name: NameOption = None,
) -> "Plan":
    """Import .nodes and .edges files, search logs, trajectories or GraphML."""
    maximise = is_maximised(minimise=minimise, maximise=maximise)
    from ingest.recipes.imported import plan_network

    return plan_network(
        paths,
        maximise=maximise,
        read_as=read_as,
        best=best,
        fitness_tolerance=fitness_tolerance,
        runs=runs,
        decimals=decimals,
        name=name,
    )


def _print_function(_: "Plan", landscapes: list[dict[str, Any]]) -> None:
    print_landscapes(landscapes)
    for each in landscapes:
        output.print(
            f"\nBest {each['best_fitness']:.10g} at ({cell(each['best_position'])}), reached by "
            f"{each['success_rate']:.0%} of the runs; {each['evaluations']:,} evaluations in all.",
            soft_wrap=True,
        )


@ingest_command("function", present=_print_function)
def ingest_function(
    function: Annotated[
        str, typer.Argument(metavar="FILE.py:NAME", help="Takes a NumPy array and returns a number.")
    ],
    bounds: Annotated[
        list[str], typer.Option(metavar="LOW..HIGH", help="Give it once for all variables, or once for each.")
    ],
    dimension: Annotated[int | None, typer.Option(help="How many variables there are.")] = None,
    maximise: Annotated[
        bool, typer.Option("--maximise/--minimise", "--maximize/--minimize", help="Which way is better.")
    ] = False,
    runs: Annotated[int, typer.Option(help="Independent runs from random starts.")] = 100,
    evaluations: Annotated[
        int | None, typer.Option(help="The budget of each run.", show_default="100,000 a variable")
    ] = None,
    patience: Annotated[int, typer.Option(help="End a run after this many hops without improvement.")] = 250,
    step: Annotated[float, typer.Option(help="The largest perturbation, as a share of each range.")] = 0.1,
    tolerance: Annotated[
        float, typer.Option(help="Optima this close in every variable, as a share of its range, are one.")
    ] = 1e-4,
    seed: Annotated[int, typer.Option(help="Fixes the starts and perturbations.")] = 0,
    name: NameOption = None,
) -> "Plan":
    """Sample the optima of your Python function by basin hopping. This runs the file."""
    from ingest.recipes.function import plan_function

    return plan_function(
        function,
        bounds=bounds,
        dimension=dimension,
        maximise=maximise,
        runs=runs,
        evaluations=evaluations,
        patience=patience,
        step=step,
        tolerance=tolerance,
        seed=seed,
        name=name,
    )
