"""Turns a recipe into the function that users call, as `ingest_command` turns it into a command."""

import inspect
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from ingest.cli.library import opened_store
from ingest.cli.terminal import say, terminal_progress
from ingest.pipeline import carry_out
from ingest.plan import Plan
from lonscape.arguments import argument, keyword_types
from lonscape.messages import reworded_errors, with_keywords
from lonscape.results import Collection, Landscape
from search.errors import LonscapeError
from search.network import model

_COMMON_OPTIONS = """\
Returns a Landscape, or a Collection for a study or for several landscapes. `save` stores each as it is
finished and skips those that are stored, and `replace` lets it overwrite other content. `jobs` limits
the cores, and `scheduler` is the address of a Dask cluster."""


def computing(name: str, make_plan: Callable[..., Plan]) -> Callable[..., Landscape | Collection]:
    own, kinds = inspect.signature(make_plan), keyword_types(make_plan)

    @reworded_errors()
    def compute(
        *arguments: Any,
        save: bool = False,
        replace: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> Landscape | Collection:
        own.bind(*arguments, **options)  # fails as a call with the wrong arguments would
        given = dict(zip(own.parameters, arguments, strict=False)) | options
        plan = make_plan(**{key: argument(key, value, kinds.get(key)) for key, value in given.items()})
        save, replace = argument("save", save, bool), argument("replace", replace, bool)
        jobs = argument("jobs", jobs, int | None)
        return _carry_out(plan, save=save, replace=replace, jobs=jobs, scheduler=scheduler)

    common = [
        each for each in inspect.signature(compute).parameters.values() if each.kind is each.KEYWORD_ONLY
    ]
    parameters = sorted([*own.parameters.values(), *common], key=lambda each: each.kind)
    compute.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    compute.__name__ = compute.__qualname__ = name
    compute.__module__ = "lonscape"
    compute.__doc__ = f"{inspect.getdoc(make_plan)}\n\n{_COMMON_OPTIONS}"
    return compute


def _carry_out(plan: Plan, *, save: bool, **options: Any) -> Landscape | Collection:
    kept: dict[str, model.Landscape] = {}

    def keep(landscape: model.Landscape) -> None:
        # What is stored can be read again, so a long plan need not fit in memory.
        if not save or len(plan.recipes) == 1:
            kept[landscape.properties["name"]] = landscape

    with opened_store() if save else nullcontext() as store, terminal_progress() as progress:
        outcome = carry_out(plan, store, progress=progress, keep=keep, **options)
    if outcome.failed or not outcome.landscapes:
        raise LonscapeError(_remarks(outcome.failed or outcome.skipped))
    if outcome.skipped:
        say(with_keywords(_remarks(outcome.skipped)), "yellow")
    found = [Landscape(each, kept.get(each["name"])) for each in outcome.landscapes]
    return found[0] if len(plan.recipes) == 1 and not plan.study else Collection(found, plan)


def _remarks(by_name: dict[str, str]) -> str:
    return "\n".join(f"{name}: {remark}" for name, remark in by_name.items())
