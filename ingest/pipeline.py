"""Carries out a plan: skip what is stored, then compute, measure and store the rest."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import TYPE_CHECKING

from ingest.execution.checkpoints import Checkpoints
from ingest.execution.pools import Pool, open_pool
from ingest.execution.workers import PoolWorkers
from ingest.plan import Plan, Recipe, digest
from ingest.progress import Cancelled, Progress
from search.compiled import announcing_compilation, working_seconds
from search.errors import LonscapeError, NoLandscape, require
from search.network.analysis import analyse
from search.network.model import Landscape, Properties

if TYPE_CHECKING:
    from ingest.store import Store

_VERSION = version("lonscape")
_LONGEST_NAME = 500
_MOST_AT_ONCE = 64


@dataclass
class Outcome:
    landscapes: list[Properties]  # new or already stored, in the plan's order
    already_stored: int
    skipped: dict[str, str]  # by name, why no such landscape exists
    failed: dict[str, str]  # by name, what went wrong


def carry_out(
    plan: Plan,
    store: "Store | None",
    *,
    replace: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    keep: Callable[[Landscape], None] | None = None,
) -> Outcome:
    """Compute the plan's landscapes and store each as it finishes; one that fails does not stop the others.

    `keep` is handed each new landscape, for callers that want more than its properties.
    """
    progress = progress or Progress()
    _check_names(plan)
    for note in plan.notes:
        progress.note(note)
    study = None
    if store and plan.study:
        fingerprint = digest(plan.study.settings, [recipe.fingerprint for recipe in plan.recipes])
        properties = plan.study.settings | {"fingerprint": fingerprint, "version": _VERSION}
        study = store.open_study(plan.study.name, properties, replace=replace)
    destination = study or store

    found = destination.find_landscapes([recipe.name for recipe in plan.recipes]) if destination else {}
    finished = {}
    for recipe in plan.recipes:
        if recipe.name in found and found[recipe.name]["fingerprint"] == recipe.fingerprint:
            finished[recipe.name] = found[recipe.name]
        elif recipe.name in found and not replace:
            raise LonscapeError(
                f"Another landscape is already stored as {recipe.name!r}. "
                "Add --replace to overwrite it, or choose another --name."
            )
    outcome = Outcome([], len(finished), {}, {})
    missing = [recipe for recipe in plan.recipes if recipe.name not in finished]

    def finish(recipe: Recipe, pool: Pool) -> None:
        progress.stop_if_cancelled()
        checkpoints = Checkpoints(recipe.fingerprint)
        if checkpoints.resuming:
            progress.note(f"Resuming {recipe.name} from its checkpoints.")
        try:
            landscape = _compute(recipe, pool, progress, checkpoints)
        except NoLandscape as reason:
            outcome.skipped[recipe.name] = str(reason)
            return
        except (Cancelled, OSError):
            raise
        except Exception as error:
            outcome.failed[recipe.name] = str(error) if isinstance(error, LonscapeError) else repr(error)
            return
        if destination:
            with progress.task(f"Storing {recipe.name}"):
                finished[recipe.name] = destination.save_landscape(landscape, replace=replace)
        else:
            finished[recipe.name] = landscape.properties
        checkpoints.clear()
        if keep:
            keep(landscape)

    if missing:
        announce = "Compiling for this processor. That can take up to a minute, and happens once."
        with (
            open_pool(jobs=jobs, scheduler=scheduler, progress=progress) as pool,
            announcing_compilation(lambda: progress.note(announce)),
        ):
            _for_each(missing, finish, pool, progress)
    if study and not outcome.failed:
        study.finish()
    outcome.landscapes = [finished[recipe.name] for recipe in plan.recipes if recipe.name in finished]
    return outcome


def _check_names(plan: Plan) -> None:
    for name, count in Counter(recipe.name for recipe in plan.recipes).items():
        require(count == 1, f"{count} landscapes would be named {name!r}. Give each a name of its own.")
        check_name(name)
    if plan.study:
        check_name(plan.study.name)


def check_name(name: str) -> None:
    require(
        name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME,
        f"{name[:60]!r} cannot be a name. Use 1 to {_LONGEST_NAME} printable characters.",
    )


def _compute(recipe: Recipe, pool: Pool, progress: Progress, checkpoints: Checkpoints) -> Landscape:
    with progress.task(f"Searching {recipe.name}") as task:
        started = working_seconds()
        landscape = recipe.compute(PoolWorkers(pool, progress, task, checkpoints))
        seconds = working_seconds() - started
    identity = {
        "name": recipe.name,
        "kind": landscape.kind,
        "maximise": landscape.maximise,
        "fingerprint": recipe.fingerprint,
        "version": _VERSION,
    }
    properties = (
        {"sampled": False, "search_seconds": seconds} | recipe.settings | landscape.properties | identity
    )
    with progress.task(f"Measuring {recipe.name}"):
        return analyse(replace(landscape, properties=properties))


def _for_each(
    recipes: list[Recipe], finish: Callable[[Recipe, Pool], None], pool: Pool, progress: Progress
) -> None:
    with progress.task("Landscapes", len(recipes)) as task:
        if pool.size == 1 or len(recipes) == 1:
            for recipe in recipes:
                finish(recipe, pool)
                task.done += 1
            return
        # One more than the pool, so that it has work while a landscape is being stored. No more than
        # these are in memory at once, however long the plan.
        with ThreadPoolExecutor(min(pool.size + 1, _MOST_AT_ONCE), thread_name_prefix="landscape") as threads:
            try:
                for future in as_completed([threads.submit(finish, recipe, pool) for recipe in recipes]):
                    future.result()
                    task.done += 1
            except BaseException:
                progress.cancelled = True
                raise
