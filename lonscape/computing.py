"""Turns a recipe into the function that users call, as `ingest_command` turns it into a command."""

import inspect
from collections.abc import Callable
from contextlib import nullcontext
from tempfile import TemporaryFile
from typing import Any

import igraph
import pandas as pd

from ingest.cli.library import opened_store
from ingest.cli.terminal import say, terminal_progress
from ingest.pipeline import carry_out
from ingest.plan import Plan, digest
from lonscape.messages import reworded_errors, with_keywords
from lonscape.results import Collection, Landscape
from search.errors import LonscapeError
from search.network import model

_COMMON_OPTIONS = """\
Returns a Landscape, or a Collection for a study or for several landscapes. `save` stores each as it is
finished and skips those that are stored, and `replace` lets it overwrite other content. `jobs` limits
the cores, and `scheduler` is the address of a Dask cluster."""


def computing(name: str, make_plan: Callable[..., Plan]) -> Callable[..., Landscape | Collection]:
    @reworded_errors()
    def compute(
        *arguments: Any,
        save: bool = False,
        replace: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        **options: Any,
    ) -> Landscape | Collection:
        plan = make_plan(*map(_plain, arguments), **{key: _plain(value) for key, value in options.items()})
        return _carry_out(plan, save=save, replace=replace, jobs=jobs, scheduler=scheduler)

    own = inspect.signature(make_plan).parameters.values()
    common = [
        each for each in inspect.signature(compute).parameters.values() if each.kind is each.KEYWORD_ONLY
    ]
    compute.__signature__ = inspect.Signature(sorted([*own, *common], key=lambda each: each.kind))  # type: ignore[attr-defined]
    compute.__name__ = compute.__qualname__ = name
    compute.__module__ = "lonscape"
    compute.__doc__ = f"{inspect.getdoc(make_plan)}\n\n{_COMMON_OPTIONS}"
    return compute


def _plain(value: Any) -> Any:
    """What a notebook holds, as what the recipes take."""
    if isinstance(value, pd.DataFrame):
        text = value.to_csv(index=any(value.index.names))
        return f"frame-{digest(text)[:6]}.csv", text.encode()
    if isinstance(value, igraph.Graph):
        with TemporaryFile() as file:
            value.write_graphml(file)
            file.seek(0)
            content = file.read()
        return f"graph-{digest(content.decode())[:6]}.graphml", content
    if isinstance(value, dict) and set(value) == {"nodes", "edges"}:
        (first, nodes), (second, edges) = (_plain(pd.DataFrame(value[half])) for half in ("nodes", "edges"))
        stem = f"frames-{digest(first, second)[:6]}"
        return [(f"{stem}.nodes", nodes), (f"{stem}.edges", edges)]
    if isinstance(value, Landscape):
        return value.model
    if isinstance(value, list | Collection):
        return [_plain(each) for each in value]
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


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
