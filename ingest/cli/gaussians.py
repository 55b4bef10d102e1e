"""`ingest msg` and `ingest study`."""

from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.ingesting import NameOption, ingest_command
from ingest.cli.terminal import print_table, say

if TYPE_CHECKING:
    from ingest.plan import Plan


def _landscape_option(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="The landscape")


LocalOptima = Annotated[int, _landscape_option("Peaks beside the global one. Some may lie hidden.")]
Ratio = Annotated[float, _landscape_option("The most that a local peak's height can be, up to 1.")]
Dimension = Annotated[int, _landscape_option("The number of coordinates.")]
Boundary = Annotated[float, _landscape_option("The box is 0 to this on every axis.")]
Smoothness = Annotated[float, _landscape_option("The higher, the narrower the peaks.")]
BasinSamples = Annotated[int, _landscape_option("Points that measure the basins; a power of two.")]
TransitionStep = Annotated[float, _landscape_option("A step's deviation, as a share of the boundary.")]

Instances = Annotated[int, typer.Option(help="Landscapes at each value of a sweep. The paper has 1.")]
Runs = Annotated[int, typer.Option(help="Runs of each optimiser on each landscape. The paper has 100.")]
Evaluations = Annotated[int, typer.Option(help="The budget of each run.")]
FirstSeed = Annotated[int, typer.Option(help="The seed of the first instance; the others follow it.")]


@ingest_command("msg")
def msg(
    local_optima: LocalOptima = 3,
    ratio: Ratio = 0.5,
    dimension: Dimension = 2,
    boundary: Boundary = 30.0,
    smoothness: Smoothness = 15.0,
    seed: Annotated[int, _landscape_option("Chooses the instance.")] = 0,
    basin_samples: BasinSamples = 8192,
    transition_step: TransitionStep = 0.05,
    name: NameOption = None,
) -> "Plan":
    """Generate a Max-Set of Gaussians, and find its optima, basins and transitions."""
    options = dict(locals())
    from ingest.recipes.gaussians import plan_msg

    return plan_msg(**options)


def _print_results(plan: "Plan", landscapes: list[dict[str, Any]]) -> None:
    assert plan.study
    settings: dict[tuple[str, float], list[dict[str, Any]]] = {}
    for landscape in landscapes:
        settings.setdefault((landscape["sweep"], landscape["value"]), []).append(landscape)
    algorithms = plan.study.settings["algorithms"]
    for heading, key, style in [("mean error", "mean_errors", ".2g"), ("success", "success_rates", ".0%")]:
        rows = []
        for (sweep, value), instances in settings.items():
            by_algorithm = zip(*(instance[key] for instance in instances), strict=True)
            rows.append([f"{sweep}={value:g}", *(format(fmean(each), style) for each in by_algorithm)])
        print_table([heading, *algorithms], rows)
        print()
    runs = len(landscapes) * len(algorithms) * plan.study.settings["runs_per_instance"]
    say(f"{plan.study.name}: {runs:,} runs on {len(landscapes):,} landscapes.")


@ingest_command("study", present=_print_results)
def study(
    sweeps: Annotated[
        list[str] | None,
        typer.Option(
            "--sweep",
            metavar="NAME[=A,B,C]",
            show_default="all five",
            help="local-optima, ratio, dimension, boundary or smoothness, at the paper's values or at yours.",
        ),
    ] = None,
    algorithms: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            show_default="all",
            help="bfoa, ba, pso, ga, es, hs, rs, shc, all, or your own as FILE.py:NAME.",
        ),
    ] = None,
    instances: Instances = 10,
    runs: Runs = 10,
    evaluations: Evaluations = 20_000,
    preset: Annotated[
        str, typer.Option(metavar="paper|book", help="Under `paper`, ba and es do not adapt their steps.")
    ] = "paper",
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="ba.shrink=0.9", help="Change an optimiser's parameter."),
    ] = None,
    seed: FirstSeed = 0,
    local_optima: LocalOptima = 3,
    ratio: Ratio = 0.5,
    dimension: Dimension = 2,
    boundary: Boundary = 30.0,
    smoothness: Smoothness = 15.0,
    basin_samples: BasinSamples = 8192,
    transition_step: TransitionStep = 0.05,
    name: NameOption = None,
) -> "Plan":
    """Run optimisers across sweeps of Max-Sets of Gaussians, and tie each run to the basin it ends in."""
    options = {key: value for key, value in locals().items() if value is not None}
    from ingest.recipes.gaussians import plan_study

    return plan_study(**options)
