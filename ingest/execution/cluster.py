"""A Dask cluster as a pool."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

import distributed
from distributed.client import ClosedClientError
from distributed.comm import CommClosedError

from ingest.execution.pools import Pool
from ingest.progress import Progress
from search.compiled import source_digest
from search.errors import LonscapeError, require

_CONNECT_SECONDS = 10
# A batch system may still be starting workers, so never plan for fewer than a handful.
_FEWEST_SLOTS = 8


@contextmanager
def cluster_pool(address: str, progress: Progress) -> Iterator[Pool]:
    # Dask logs a traceback for each failure that we then explain in a sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LonscapeError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
        ) from error
    with client:
        slots = sum(client.nthreads().values())
        if not slots:
            progress.note(f"The cluster has no workers yet. Start some with `dask worker {address}`.")
        executor = _SameCode(client.get_executor(pure=False))
        yield Pool(
            max(slots, _FEWEST_SLOTS),
            lambda _: executor,
            (CancelledError, ClosedClientError, CommClosedError, ImportError, distributed.KilledWorker),
            f"The cluster at {address} lost this work. Check that the scheduler is up, and that it and the "
            "workers have lonscape and enough memory. Then run the same command to carry on.",
        )


class _SameCode(Executor):
    """Checks each item, as workers may join at any time."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future:
        return self._executor.submit(_search, source_digest(), function, *arguments, **options)


def _search(expected_code: str, function: Callable[..., Any], *arguments: Any) -> Any:
    require(
        source_digest() == expected_code,
        "A worker has another version of lonscape, so its results could differ. Install this one on each.",
    )
    return function(*arguments)
