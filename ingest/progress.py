"""How slow work tells a terminal or a page what it is doing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(eq=False)
class Task:
    description: str
    total: float | None = None
    done: float = 0


class Cancelled(Exception):
    """The user stopped the work."""


class Progress:
    """The work under way, for any thread to update and any display to poll."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self.notes: list[str] = []
        self.cancelled = False

    @contextmanager
    def task(self, description: str, total: float | None = None) -> Iterator[Task]:
        task = Task(description, total)
        self.tasks.append(task)
        try:
            yield task
        finally:
            self.tasks.remove(task)

    def note(self, message: str) -> None:
        self.notes.append(message)

    def stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled
