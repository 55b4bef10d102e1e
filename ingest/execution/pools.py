"""The places where work can run: this thread, local cores, or a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import loky

from ingest.progress import Progress
from search.errors import LonscapeError, require

_MOST_JOBS = 1024


@dataclass(frozen=True)
class Pool:
    size: int  # how many items run at once
    executor: Callable[[bool], Executor]  # given whether the work holds the GIL
    # The exceptions that come from the pool and not from the work, and what to tell the user then.
    breakdowns: tuple[type[BaseException], ...] = (BrokenExecutor,)
    advice: str = "A worker process died, perhaps for lack of memory. Run the same command with fewer --jobs."


class _CallingThread(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*arguments, **options))
        return future


@contextmanager
def open_pool(*, jobs: int | None, scheduler: str | None, progress: Progress) -> Iterator[Pool]:
    require(
        jobs is None or jobs >= 1, f"--jobs must be at least 1, not {jobs}. Leave it out to use every core."
    )
    if scheduler:
        try:
            from ingest.execution.cluster import cluster_pool
        except ModuleNotFoundError:
            raise LonscapeError(
                "--scheduler needs Dask. Install lonscape with its `dask` extra, here and on every worker."
            ) from None
        with cluster_pool(scheduler, progress) as pool:
            yield pool
        return
    size = min(jobs or loky.cpu_count(), _MOST_JOBS)
    if size == 1:
        yield Pool(1, lambda _: _CallingThread())
        return
    threads = ThreadPoolExecutor(size, thread_name_prefix="search")
    try:
        yield Pool(size, lambda holds_gil: loky.get_reusable_executor(size) if holds_gil else threads)
    finally:
        threads.shutdown(cancel_futures=True)
