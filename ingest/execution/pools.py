"""The places where work can run: this thread, local cores, or a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import loky

from search.errors import LonscapeError, require


@dataclass(frozen=True)
class Pool:
    size: int  # how many items run at once
    executor: Callable[[bool], Executor]  # given whether the work holds the GIL


class _CallingThread(Executor):
    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        future: Future = Future()
        future.set_result(function(*arguments, **options))
        return future


@contextmanager
def open_pool(*, jobs: int | None, scheduler: str | None) -> Iterator[Pool]:
    require(
        jobs is None or jobs >= 1, f"--jobs must be at least 1, not {jobs}. Leave it out to use every core."
    )
    if scheduler:
        with _cluster(scheduler) as pool:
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


_MOST_JOBS = 1024


@contextmanager
def _cluster(address: str) -> Iterator[Pool]:
    try:
        import distributed
    except ImportError:
        raise LonscapeError(
            "--scheduler needs Dask. Install lonscape with its `dask` extra, here and on every worker."
        ) from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LonscapeError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
        ) from error
    with client:
        executor = client.get_executor(pure=False)
        # A batch system may still be starting workers, so never plan for fewer than a handful.
        yield Pool(max(sum(client.nthreads().values()), 8), lambda _: executor)
