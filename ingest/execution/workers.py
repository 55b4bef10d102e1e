"""Runs one landscape's work on a pool, with progress, cancelling and checkpoints."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait

from ingest.execution.checkpoints import MISSING, Checkpoints
from ingest.execution.pools import Pool
from ingest.progress import Progress, Task
from search.errors import LonscapeError
from search.work import Item, Result

# A landscape that is done sooner than this is not worth resuming.
_CHECKPOINT_AFTER_SECONDS = 2.0


class PoolWorkers:
    """Implements `search.work.Workers`."""

    def __init__(self, pool: Pool, progress: Progress, task: Task, checkpoints: Checkpoints) -> None:
        self._pool = pool
        self._progress = progress
        self._task = task
        self._checkpoints = checkpoints
        self._calls = itertools.count()
        self._started = time.monotonic()

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], *, holds_gil: bool = False
    ) -> Iterator[Result]:
        # A search is deterministic, so the place of an item in its sequence of calls identifies it.
        return self._results(next(self._calls), function, items, holds_gil)

    def _results(
        self, call: int, function: Callable[[Item], Result], items: Sequence[Item], holds_gil: bool
    ) -> Iterator[Result]:
        self._task.done, self._task.total = 0, len(items)
        executor = self._pool.executor(holds_gil)
        ahead = 0 if self._pool.size == 1 else 2 * self._pool.size
        pending: deque[tuple[str | None, Future]] = deque()
        try:
            for index, item in enumerate(items):
                self._progress.stop_if_cancelled()
                piece = f"{call}-{index}"
                saved = self._checkpoints.load(piece)
                if saved is MISSING:
                    pending.append((piece, executor.submit(function, item)))
                else:
                    pending.append((None, Future()))
                    pending[-1][1].set_result(saved)
                if len(pending) > ahead:
                    yield self._collect(pending)
            while pending:
                yield self._collect(pending)
        except self._pool.breakdowns as error:
            raise LonscapeError(self._pool.advice) from error
        finally:
            for _, future in pending:
                future.cancel()

    def _collect(self, pending: deque[tuple[str | None, "Future[Result]"]]) -> Result:
        piece, future = pending[0]
        while not wait([future], timeout=0.2).done:
            self._progress.stop_if_cancelled()
        pending.popleft()
        result = future.result()
        if piece and time.monotonic() - self._started > _CHECKPOINT_AFTER_SECONDS:
            self._checkpoints.save(piece, result)
        self._task.done += 1
        return result
