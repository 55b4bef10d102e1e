"""`lonscape report`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ingest.cli.root import app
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
