"""What all `ingest` commands share: their common options, and carrying out the plan."""

import functools
import inspect
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.summary import print_landscapes
from ingest.cli.terminal import JsonOption, print_json, say, terminal_progress

if TYPE_CHECKING:
    from ingest.plan import Plan

ingest_app = typer.Typer(help="Compute or import landscapes, and store them.", no_args_is_help=True)

_PANEL = "Storing and running"
NameOption = Annotated[
    str | None,
    typer.Option(help="The name to store under; a prefix where there are several.", rich_help_panel=_PANEL),
]
Presenter = Callable[["Plan", list[dict[str, Any]]], None]


def _run(
    plan: "Plan",
    present: Presenter | None,
    *,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Overwrite other content under the same name.", rich_help_panel=_PANEL
        ),
    ] = False,
    no_store: Annotated[
        bool, typer.Option("--no-store", help="Compute and print, with no database.", rich_help_panel=_PANEL)
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Cores to use.", show_default="all", rich_help_panel=_PANEL)
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.", rich_help_panel=_PANEL)
    ] = None,
    as_json: JsonOption = False,
) -> None:
    from ingest.pipeline import carry_out

    with terminal_progress() as progress:
        if no_store:
            opening: Any = nullcontext()
        else:
            from ingest.store import open_store

            opening = open_store(progress)
        with opening as store:
            try:
                outcome = carry_out(
                    plan, store, replace=replace, jobs=jobs, scheduler=scheduler, progress=progress
                )
            except KeyboardInterrupt:
                say("Stopped. The same command carries on from here.", "yellow")
                raise

    if as_json:
        print_json(outcome.landscapes)
    elif outcome.landscapes and present:
        present(plan, outcome.landscapes)
    elif outcome.landscapes:
        print_landscapes(outcome.landscapes)
    _say_grouped(
        [(each["name"], note) for each in outcome.landscapes for note in each.get("notes") or ()], None
    )
    if outcome.already_stored:
        say(f"{outcome.already_stored} of {len(plan.recipes)} already stored.", "dim")
    _say_grouped(list(outcome.skipped.items()), "yellow")
    _say_grouped(list(outcome.failed.items()), "red")
    if outcome.failed or not outcome.landscapes:
        raise typer.Exit(1)


def _say_grouped(remarks: list[tuple[str, str]], style: str | None) -> None:
    names_by_remark: dict[str, list[str]] = {}
    for name, remark in remarks:
        names_by_remark.setdefault(remark, []).append(name)
    for remark, names in names_by_remark.items():
        more = f" and {len(names) - 8} more" if len(names) > 8 else ""
        say(f"{', '.join(names[:8])}{more}: {remark}", style)


def ingest_command(
    name: str, *, present: Presenter | None = None
) -> Callable[[Callable[..., "Plan"]], Callable[..., "Plan"]]:
    """Register a function from options to a plan as `lonscape ingest NAME`, adding the common options.

    The function imports what it needs in its body, so that other commands start quickly. `present`
    prints the result, given the landscapes' properties, in place of the usual table.
    """

    def register(make_plan: Callable[..., "Plan"]) -> Callable[..., "Plan"]:
        own = inspect.signature(make_plan).parameters.values()
        common = [
            each for each in inspect.signature(_run).parameters.values() if each.kind is each.KEYWORD_ONLY
        ]

        @functools.wraps(make_plan, assigned=("__doc__", "__name__"))
        def command(**options: Any) -> None:
            shared = {each.name: options.pop(each.name) for each in common}
            _run(make_plan(**options), present, **shared)

        command.__signature__ = inspect.Signature([*own, *common])  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in [*own, *common]}
        ingest_app.command(name)(command)
        return make_plan

    return register
