"""`lonscape report`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.gp import problems_named
from ingest.cli.root import app
from ingest.cli.symbolic import search_options
from ingest.cli.terminal import cell, output, say, terminal_progress

if TYPE_CHECKING:
    from explorer.reports.document import Report
    from explorer.reports.supply import Supply

report_app = typer.Typer(help="Reproduce a paper's study as CSV, LaTeX and one page.", no_args_is_help=True)
app.add_typer(report_app, name="report")

_PANEL = "Storing and running"
FolderArgument = Annotated[Path, typer.Argument(help="Where to write; made if it is missing.")]
ReplaceOption = Annotated[
    bool,
    typer.Option("--replace", help="Overwrite other content under a name it needs.", rich_help_panel=_PANEL),
]
JobsOption = Annotated[
    int | None, typer.Option(min=1, help="Cores to use.", show_default="all", rich_help_panel=_PANEL)
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_PANEL)
]


def publish(
    build: Callable[["Supply"], "Report"],
    folder: Path,
    replace: bool,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Build a report from the store, write it, and print the path of its page."""
    from explorer.reports.supply import Supply
    from explorer.reports.writer import prepare_folder, write_report
    from ingest.store import open_store

    prepare_folder(folder)
    with terminal_progress() as progress, open_store(progress) as store:
        report = build(Supply(store, progress, replace, jobs, scheduler))
        with progress.task("Writing the report"):
            page = write_report(report, folder)
    say(report.summary)
    output.print(cell(page), soft_wrap=True)


@report_app.command()
@search_options(only=("rows", "max_starts", "max_exponent", "integers", "max_size", "moves", "replace_root"))
def dagp(
    folder: FolderArgument,
    problems: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ID", help="Catalogue ids, suites, or your stored problems.", show_default="paper"
        ),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="A first look: small budgets, and no further study.")
    ] = False,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="N|A..B", help="A range repeats on fresh rows.", show_default="0, and any stored repeats"
        ),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="GP runs.", show_default="50; quick: 5")
    ] = None,
    evaluations: Annotated[
        int | None,
        typer.Option(metavar="N", help="The budget of a GP run.", show_default="100000; quick: 10000"),
    ] = None,
    edge_evaluations: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="The budget of a network's descended edges.",
            show_default="as in ingest; quick: 1000000",
        ),
    ] = None,
    further: Annotated[
        bool | None,
        typer.Option(
            help="Add the other Feynman equations without trigonometry.",
            show_default="with the paper's suite",
        ),
    ] = None,
    replace: ReplaceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    **options: Any,
) -> None:
    """Dimensionally-aware search against GP, on the paper's equations or your own."""
    from explorer.reports.dagp.report import dagp_report
    from explorer.reports.dagp.results import gather
    from explorer.reports.dagp.scope import Scope

    named = problems_named(problems or ["paper"])
    budgets = {"runs": runs, "evaluations": evaluations, "edge_evaluations": edge_evaluations}
    scope = Scope.of(named, quick=quick, further=further, seed=seed, options=options, **budgets)
    publish(lambda supply: dagp_report(*gather(scope, supply)), folder, replace, jobs, scheduler)


def _design_option(text: str, default: str) -> Any:
    return typer.Option(metavar="N", help=text, show_default=default)


@report_app.command("msg")
def msg(
    folder: FolderArgument,
    studies: Annotated[
        list[str] | None,
        typer.Option(
            "--study",
            metavar="NAME",
            help="Report on this stored study, in place of the paper's two presets.",
        ),
    ] = None,
    sweeps: Annotated[
        list[str] | None,
        typer.Option("--sweep", metavar="NAME", help="As for `ingest study`.", show_default="all five"),
    ] = None,
    instances: Annotated[
        int | None, _design_option("Landscapes at each value. The paper has 1.", "10")
    ] = None,
    runs: Annotated[int | None, _design_option("Runs on each landscape. The paper has 100.", "10")] = None,
    evaluations: Annotated[int | None, _design_option("The budget of each run.", "20000")] = None,
    seed: Annotated[int | None, _design_option("The seed of the first instance.", "0")] = None,
    replace: ReplaceOption = False,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Eight optimisers on the Max-Set of Gaussians, with a verdict on each of the paper's claims."""
    from explorer.reports.msg.report import msg_report

    design = {
        "sweeps": sweeps,
        "instances": instances,
        "runs": runs,
        "evaluations": evaluations,
        "seed": seed,
    }
    build = msg_report(studies or [], {key: value for key, value in design.items() if value is not None})
    publish(build, folder, replace, jobs, scheduler)
