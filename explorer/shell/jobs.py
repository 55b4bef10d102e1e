"""Work that outlives the page that asked for it."""

import itertools
import logging
import threading
import time
from dataclasses import dataclass, field
from typing import Literal

from ingest.plan import Plan
from ingest.progress import Cancelled, Progress
from search.errors import LonscapeError

_PAPER_SUITE = "The paper's suite"
_numbers = itertools.count(1)


@dataclass(eq=False)
class Job:
    title: str
    plan: Plan
    replace: bool
    number: int = field(default_factory=lambda: next(_numbers))
    progress: Progress = field(default_factory=Progress)
    state: Literal["running", "done", "cancelled", "failed"] = "running"
    stored: list[str] = field(default_factory=list)  # the names of its landscapes
    problems: list[str] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    def cancel(self) -> None:
        self.progress.cancelled = True


# Jobs belong to the process, so they survive a change of page, a reload and a closed tab.
_jobs: list[Job] = []
_lock = threading.Lock()


def start_job(title: str, plan: Plan, *, replace: bool = False) -> Job:
    """Carry out a plan in the background. Every page shows its progress. A second click starts nothing."""
    with _lock:
        for job in running_jobs():
            if _contents(job.plan) == _contents(plan) and not job.progress.cancelled:
                return job
        job = Job(title, plan, replace)
        _jobs.append(job)
    threading.Thread(target=_run, args=[job], name=f"job-{job.number}", daemon=True).start()
    return job


def start_paper_suite() -> None:
    from ingest.recipes.symbolic import plan_equations

    start_job(_PAPER_SUITE, plan_equations("paper"))


def suite_is_running() -> bool:
    return any(job.title == _PAPER_SUITE for job in running_jobs())


def all_jobs() -> list[Job]:
    return list(_jobs)


def running_jobs() -> list[Job]:
    return [job for job in _jobs if job.state == "running"]


def dismiss(job: Job) -> None:
    with _lock:
        _jobs[:] = [other for other in _jobs if other is not job]


def _contents(plan: Plan) -> list[tuple[str, str]]:
    return [(recipe.name, recipe.fingerprint) for recipe in plan.recipes]


def _run(job: Job) -> None:
    from ingest.pipeline import carry_out
    from ingest.store import open_store

    try:
        # A connection of its own, which no page can close under it.
        with open_store(job.progress) as store:
            outcome = carry_out(job.plan, store, replace=job.replace, progress=job.progress)
    except Cancelled:
        job.state = "cancelled"
    except Exception as error:
        if not isinstance(error, LonscapeError):
            logging.getLogger(__name__).exception("%s failed", job.title)
        job.problems = [str(error) or repr(error)]
        job.state = "failed"
    else:
        job.stored = [landscape["name"] for landscape in outcome.landscapes]
        job.problems = [f"{name}: {reason}" for name, reason in (outcome.skipped | outcome.failed).items()]
        job.state = "done" if job.stored else "failed"
        if job.title == _PAPER_SUITE and not job.problems:
            dismiss(job)  # the network that opens says as much
