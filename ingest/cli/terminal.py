"""What the command line prints. Results go to standard output, and all else to standard error."""

import json
import math
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table

from ingest.progress import Progress

JsonOption = Annotated[
    bool, typer.Option("--json", help="Print one JSON array of objects, and nothing else.")
]

# Markup is off because names and formulas are full of square brackets.
output = Console(markup=False, highlight=False, emoji=False)
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

# A log file cannot redraw bars, so it gets a line this often.
_LOG_SECONDS = 15

# Text from files and from the store must not steer the terminal.
_CONTROL_CHARACTERS = {code: "\ufffd" for code in [*range(32), *range(127, 160)] if chr(code) not in "\n\t"}


def say(message: str, style: str | None = None) -> None:
    messages.print(message.translate(_CONTROL_CHARACTERS), style=style)


def print_json(records: Iterable[Mapping[str, Any]]) -> None:
    """Write an array of one object per line. JSON has no NaN or infinity, so they become null."""
    encode = json.JSONEncoder(default=str).encode
    lines = (encode(_finite(record)) for record in records)
    sys.stdout.write("[" + ",\n ".join(lines) + "]\n")


def _finite(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    return [_finite(item) for item in value] if isinstance(value, list | tuple) else value


def cell(value: Any) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.0f}" if value.is_integer() and abs(value) < 1e12 else f"{value:.4g}"
        case list() | tuple():
            return ", ".join(map(cell, value))
        case Mapping():
            return "{" + ", ".join(f"{key}: {cell(item)}" for key, item in value.items()) + "}"
    return str(value).translate(_CONTROL_CHARACTERS)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        numeric = all(isinstance(row[index], int | float | None) for row in rows)
        table.add_column(cell(heading), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(cell, row))
    # A file or a pipe has no width to wrap at.
    (output if output.is_terminal else Console(markup=False, emoji=False, width=100_000)).print(table)


class _TerminalProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self._spinner = Spinner("dots")

    def note(self, message: str) -> None:
        say(message)

    def bars(self) -> Table:
        grid = Table.grid(padding=(0, 1))
        for task in self.tasks[:8]:
            share = f"{task.done / task.total:4.0%}" if task.total else ""
            bar = ProgressBar(total=task.total, completed=task.done, width=30)
            grid.add_row(self._spinner, bar, share, cell(task.description))
        return grid

    def log_until(self, finished: threading.Event) -> None:
        while not finished.wait(_LOG_SECONDS):
            parts = [
                task.description + (f": {task.done / task.total:.0%}" if task.total else "")
                for task in self.tasks[:2]
            ]
            if parts:
                say("; ".join(parts))


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    progress = _TerminalProgress()
    if not messages.is_terminal:
        finished = threading.Event()
        threading.Thread(target=progress.log_until, args=[finished], daemon=True).start()
        try:
            yield progress
        finally:
            finished.set()
        return
    with Live(
        get_renderable=progress.bars,
        console=messages,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    ):
        yield progress
