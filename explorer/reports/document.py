"""What a report holds, apart from how it is written. All text is plain: the writers escape it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from explorer.wording import number


class Column(NamedTuple):
    heading: str
    cells: list[str]
    numeric: bool


@dataclass(frozen=True)
class Table:
    name: str  # part of its files' names
    title: str
    rows: pd.DataFrame  # the CSV file has all of it at full precision, without the index
    caption: str = ""
    # The columns that the page and LaTeX show, with their headings. Empty shows all under their own names.
    headings: Mapping[str, str] = field(default_factory=dict)
    folded: bool = False  # the page shows it on a click

    def columns(self) -> list[Column]:
        headings = self.headings or {name: str(name).replace("_", " ") for name in self.rows.columns}
        return [
            Column(
                heading,
                [cell_text(value) for value in self.rows[name]],
                all(
                    isinstance(value, Real) and not isinstance(value, bool)
                    for value in self.rows[name].dropna()
                ),
            )
            for name, heading in headings.items()
        ]


@dataclass(frozen=True)
class Figure:
    name: str  # part of its file's name
    title: str
    figure: go.Figure  # Plotly reads tags in text, so the maker of a figure escapes users' words in it
    caption: str = ""


@dataclass(frozen=True)
class Gallery:
    """Small figures, side by side."""

    title: str
    figures: Sequence[Figure]
    caption: str = ""


class Verdict(StrEnum):
    HOLDS = "holds"
    PARTLY = "holds in part"
    FAILS = "does not hold"
    OPEN = "not settled"
    UNTESTED = "not tested"

    @classmethod
    def of(cls, *parts: bool) -> "Verdict":
        """The verdict on a claim, given whether each of its parts passed its test."""
        if not parts:
            return cls.UNTESTED
        return cls.HOLDS if all(parts) else cls.PARTLY if any(parts) else cls.FAILS


@dataclass(frozen=True)
class Claim:
    statement: str
    test: str
    measured: str
    verdict: Verdict


@dataclass(frozen=True)
class Verdicts:
    name: str
    title: str
    claims: Sequence[Claim]
    caption: str = ""

    def table(self) -> Table:
        rows = [(claim.statement, claim.test, claim.measured, claim.verdict.value) for claim in self.claims]
        frame = pd.DataFrame(rows, columns=["claim", "test", "measured", "verdict"])
        return Table(self.name, self.title, frame, self.caption)


Block = str | Table | Figure | Gallery | Verdicts  # text is a paragraph


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    name: str  # starts each file's name, so that different reports can share a folder
    title: str
    summary: str
    settings: Mapping[str, Any]  # shown under the summary, so that the report can be repeated
    sections: Sequence[Section]

    def tables(self) -> Iterator[Table]:
        for block in self._blocks():
            if isinstance(block, Table | Verdicts):
                yield block if isinstance(block, Table) else block.table()

    def figures(self) -> Iterator[Figure]:
        for block in self._blocks():
            if isinstance(block, Figure | Gallery):
                yield from [block] if isinstance(block, Figure) else block.figures

    def _blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)


def cell_text(value: Any) -> str:
    """A table's cell as people read it."""
    value = None if value is pd.NA else value.item() if isinstance(value, np.generic) else value
    return "∞" if value == np.inf else number(value)
