"""How a search hands out its heavy work without knowing where it runs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers(Protocol):
    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], *, holds_gil: bool = False
    ) -> Iterator[Result]:
        """Yield `function(item)` for each item, in order, computing only a few ahead of the consumer.

        Items are the unit of parallelism, progress, cancelling and resuming, so each should take from
        tens of milliseconds to a few seconds. A search must split its work by its settings alone, and
        `function` must be pure, picklable and never call `map` itself. `holds_gil` marks plain Python,
        which needs processes to run in parallel.
        """
        ...


class SerialWorkers:
    """Runs everything in the calling thread."""

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], *, holds_gil: bool = False
    ) -> Iterator[Result]:
        return (function(item) for item in items)


SERIAL = SerialWorkers()
