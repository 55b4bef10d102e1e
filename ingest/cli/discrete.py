"""`ingest table` and `ingest nk`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.direction import MaximiseOption, MinimiseOption, is_maximised
from ingest.cli.ingesting import NameOption, ingest_command
from ingest.cli.terminal import print_table

if TYPE_CHECKING:
    from ingest.plan import Plan

EscapeMovesOption = Annotated[
    int, typer.Option(metavar="D", help="Perturb each optimum by up to D moves; 0 for no escape edges.")
]
ExactMovesOption = Annotated[
    bool, typer.Option("--exact-moves", help="Count only the solutions exactly D moves from an optimum.")
]
TransitionsOption = Annotated[
    bool, typer.Option("--transitions/--no-transitions", help="Find the transitions between basins.")
]
MaxStoredOption = Annotated[
    int, typer.Option(metavar="N", help="Store up to N solutions with their basins, the fittest first.")
]

_COLUMNS = {
    "name": "name",
    "nodes": "optima",
    "hits": "hits",
    "best_fitness": "best",
    "transitions": "transitions",
    "escape_edges": "escapes",
    "sinks": "sinks",
    "fitness_distance_correlation": "FDC",
    "autocorrelation": "autocorr.",
}


def _present(_: "Plan", landscapes: list[dict[str, Any]]) -> None:
    print_table(list(_COLUMNS.values()), [list(map(landscape.get, _COLUMNS)) for landscape in landscapes])


@ingest_command("table", present=_present)
def table(
    file: Annotated[Path, typer.Argument(help="A row per solution: its genotype and its fitness.")],
    minimise: MinimiseOption = False,
    maximise: MaximiseOption = False,
    fitness: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The fitness column, by name or number.")
    ] = None,
    genotype: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN", help="The column of genotypes, or the loci as FIRST..LAST. Repeatable."
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="A column that is no locus. Repeatable.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    average_repeats: Annotated[
        bool, typer.Option("--average-repeats", help="Give a genotype with several rows their mean fitness.")
    ] = False,
    escape_moves: EscapeMovesOption = 2,
    exact_moves: ExactMovesOption = False,
    transitions: TransitionsOption = True,
    max_stored: MaxStoredOption = 100_000,
    name: NameOption = None,
) -> "Plan":
    """Find every optimum, basin and edge of a table of genotypes and their fitness."""
    maximise = is_maximised(minimise=minimise, maximise=maximise)
    from ingest.recipes.discrete import plan_table

    return plan_table(
        file,
        maximise=maximise,
        fitness=fitness,
        genotype=genotype or (),
        ignore=ignore or (),
        sheet=sheet,
        average_repeats=average_repeats,
        escape_moves=escape_moves,
        exact_moves=exact_moves,
        with_transitions=transitions,
        max_stored=max_stored,
        name=name,
    )


@ingest_command("nk", present=_present)
def nk(
    n: Annotated[int, typer.Option("--n", help="The number of binary loci.")],
    k: Annotated[int, typer.Option("--k", help="How many other loci each locus depends on.")],
    seed: Annotated[str, typer.Option(metavar="N|A..B", help="One landscape for each seed.")] = "0",
    interactions: Annotated[
        str, typer.Option(metavar="random|adjacent", help="Which loci those others are.")
    ] = "random",
    escape_moves: EscapeMovesOption = 2,
    exact_moves: ExactMovesOption = False,
    transitions: TransitionsOption = True,
    max_stored: MaxStoredOption = 100_000,
    name: NameOption = None,
) -> "Plan":
    """Generate a Kauffman NK landscape, maximised, and find every optimum, basin and edge."""
    from ingest.recipes.discrete import plan_nk

    return plan_nk(
        n,
        k,
        seed=seed,
        interactions=interactions,
        escape_moves=escape_moves,
        exact_moves=exact_moves,
        with_transitions=transitions,
        max_stored=max_stored,
        name=name,
    )
