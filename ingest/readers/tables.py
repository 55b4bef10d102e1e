"""A table as users save it (CSV, TSV, space-separated or xlsx), as text cells with line numbers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.cells import contains, decimal_marks, is_number, is_whole, mostly_numbers, to_numbers
from ingest.readers.delimited import SAMPLE_ROWS, SPACES, Rows, split_text, usual_width
from ingest.readers.files import Source, decode, name_of, read_bytes
from ingest.readers.headers import UnitsTest, are_bracketed, find_header
from search.errors import LonscapeError, require

MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000

_FIRST_LOOK = 1_000_000  # characters
_WORKBOOK = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_BLANKS = " \t\n\u00a0\u200b\ufeff\u3000\x1a"


@dataclass
class Table:
    """Columns are addressed by position. Empty rows, comments and unnamed empty columns are gone."""

    name: str  # of the file
    header: list[str] | None  # None where the file starts with data; a column's name may be ""
    columns: list[pa.Array]  # text without surrounding spaces, "" for an empty cell
    lines: np.ndarray  # each row's line in the file, from 1
    units: list[str] | None = None  # from a row of units below the header
    notes: list[str] = field(default_factory=list)  # for the user
    separator: str | None = None  # None for a workbook
    decimal_mark: str | None = None  # set where the user says which it is
    # What to do about a number that could be read two ways.
    decimal_remedy: str = "Save the numbers with one decimal mark throughout, and no thousands separators."

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.columns)

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that there is, in that letter case or else in any."""
        for name in names:
            for fold in (str, _folded):
                found = [index for index, own in enumerate(self.header or ()) if fold(own) == fold(name)]
                require(len(found) < 2, f"{self.name} has {len(found)} columns named {name!r}. Rename one.")
                if found:
                    return found[0]
        return None

    def texts(self, column: int) -> list[str]:
        return self.columns[column].to_pylist()

    def rows_with(self, column: int) -> "Table":
        """The rows in which this column is not empty."""
        rows = pc.indices_nonzero(pc.not_equal(self.columns[column], "")).to_numpy()
        return replace(self, columns=[cells.take(rows) for cells in self.columns], lines=self.lines[rows])

    def is_numeric(self, column: int) -> bool:
        """Whether at least half of the first values are numbers."""
        return mostly_numbers(self.columns[column][:SAMPLE_ROWS].to_pylist())

    def numbers(self, column: int, *, required: bool = False, suffix: str = "") -> np.ndarray:
        """Floats, with NaN for missing values. Other text is an error, as is all but finite if `required`.

        Cells may end in `suffix`, such as the column's unit.
        """
        cells = self.columns[column]
        if suffix and not suffix[0].isdigit() and pc.any(pc.ends_with(cells, suffix)).as_py():
            cells = pc.replace_substring_regex(cells, rf"(\d)\s*\Q{suffix}\E$", r"\1")
        values, unreadable = to_numbers(cells, self._decimal_mark(column, cells))
        if unreadable.any():
            raise self.error(
                int(unreadable.argmax()),
                column,
                "is not a number like the others. Correct it, or delete the line if it is not data.",
            )
        if required and not np.isfinite(values).all():
            row = int(np.isfinite(values).argmin())
            raise self.error(row, column, "is not a finite number. Fill it in, or delete the line.")
        return values

    def check_points(self, columns: Sequence[int]) -> None:
        """Refuse a number like 1.200, where only whole numbers stand beside such."""
        if self.separator not in (";", "\t") or self.decimal_mark:
            return
        first = {column: self.columns[column][:SAMPLE_ROWS] for column in columns}
        pointed = [column for column in columns if contains(first[column], ".").any()]
        if not pointed or not any(is_whole(cells).any() for cells in first.values()):
            return
        if not any(map(decimal_marks, first.values())) and not self._marks:
            raise self._ambiguous(int(contains(first[pointed[0]], ".").argmax()), pointed[0], "point")

    def error(self, row: int, column: int, complaint: str) -> LonscapeError:
        """An error that names the place and the value; `complaint` carries on the sentence."""
        title = repr(self.header[column]) if self.header and self.header[column] else column + 1
        cell = self.columns[column][row].as_py()
        shown = repr(cell[:60]) if cell else "an empty cell"
        return LonscapeError(f"{self.name}, line {self.lines[row]}, column {title}: {shown} {complaint}")

    def _ambiguous(self, row: int, column: int, mark: str) -> LonscapeError:
        return self.error(
            row, column, f"is ambiguous: its {mark} may mark decimals or thousands. {self.decimal_remedy}"
        )

    def _decimal_mark(self, column: int, cells: pa.Array) -> str:
        if self.decimal_mark:
            return self.decimal_mark
        if not self._has_commas:
            return "."
        with_comma = contains(cells, ",")
        # Spreadsheets separate with semicolons where the comma marks decimals.
        marks = decimal_marks(cells) or self._marks or ({","} if self.separator == ";" else set())
        if len(marks) != 1 and with_comma.any() and is_number(cells[row := int(with_comma.argmax())].as_py()):
            raise self._ambiguous(row, column, "comma")
        return "," if marks == {","} else "."

    @cached_property
    def _has_commas(self) -> bool:
        return any(contains(cells, ",").any() for cells in self.columns)

    @cached_property
    def _marks(self) -> set[str]:
        return set().union(*map(decimal_marks, self.columns))


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    sheet: str | None = None,
    are_units: UnitsTest = are_bracketed,
    first_look: Callable[[Table, int], object] | None = None,
) -> Table:
    """Read a file with at least one row of data.

    The separator is found unless given; " " means any run of spaces and tabs. `are_units` tells a row of
    units below the header from a header below a row of group names. `first_look` is given the start of
    a long text and its number of lines, so that it can refuse the file before the rest is split.
    """
    name, content = name_of(source), read_bytes(source)
    require(
        not content.startswith(_OLD_WORKBOOK), f"{name} is an old or locked workbook. Save it as xlsx or CSV."
    )
    if content.startswith(_WORKBOOK):
        from ingest.readers.workbooks import split_workbook  # openpyxl is slow to import

        return _arrange(split_workbook(content, name, sheet), name, are_units)
    require(sheet is None, f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    if len(content) > MAX_CELLS:
        _check_cells(max(content.count(mark) for mark in b",;|\t\n"), name)
    text = decode(content, name)
    del content  # a large file is held only once
    if first_look and len(text) > 2 * _FIRST_LOOK:
        start = split_text(text[: text.find("\n", _FIRST_LOOK)], name, separator)
        first_look(_arrange(start, name, are_units), text.count("\n"))
    rows = split_text(text, name, separator)
    del text
    return _arrange(rows, name, are_units)


def _check_cells(count: int, name: str) -> None:
    require(count <= MAX_CELLS, f"{name} has more than {MAX_CELLS:,} cells, the limit. Keep a part of it.")


def _arrange(rows: Rows, name: str, are_units: UnitsTest) -> Table:
    cells = pc.utf8_trim(rows.cells.flatten(), _BLANKS)
    offsets = rows.cells.offsets.to_numpy()
    # A row reaches to its last cell with any text.
    filled = np.append(-1, pc.indices_nonzero(pc.not_equal(cells, "")).to_numpy().view(np.int64))
    widths = filled[np.searchsorted(filled, offsets[1:]) - 1] + 1 - offsets[:-1]
    starts, widths, lines = (values[widths > 0] for values in (offsets[:-1], widths, rows.lines))
    require(len(lines), f"{name} is empty. Save the table again.")
    require(
        widths.max() <= MAX_COLUMNS, f"{name} has more than {MAX_COLUMNS:,} columns, the limit. Keep fewer."
    )

    sample = [cells[starts[row] :][: widths[row]].to_pylist() for row in range(min(len(lines), SAMPLE_ROWS))]
    header, units, first = find_header(sample, lines[:SAMPLE_ROWS].tolist(), rows, are_units)
    require(
        first < len(lines), f"{name} has no rows of numbers below line {lines[-1]}. Save the table again."
    )
    starts, widths, lines = starts[first:], widths[first:], lines[first:]
    as_from_r = rows.quoted and rows.separator in (SPACES, "\t") and (widths == len(header or ()) + 1).all()
    if header and not units and as_from_r and len(cells.take(starts).unique()) == len(starts):
        header = ["", *header]  # R's write.table gives the column of row names no heading
    width = len(header) if header else usual_width(sample[first:] or sample)
    if rows.separator is None:
        width = max(width, int(widths.max()))  # a workbook's cells cannot slip into the wrong column
    misfits = widths != width if rows.separator == SPACES else widths > width
    if misfits.any():
        row = misfits.argmax()
        raise LonscapeError(
            f"{name}, line {lines[row]} has {widths[row]} values, but the {'header' if header else 'table'} "
            f"has {width} columns. Give each column one name and one value, in quotes if it holds the "
            "separator. Start a line with # if it is not data."
        )
    _check_cells(width * len(lines), name)

    names = _padded(header or [], width)
    columns = [
        pc.fill_null(cells.take(pa.array(starts + index, mask=widths <= index)), "") for index in range(width)
    ]
    used = [
        index for index in range(width) if names[index] or pc.any(pc.not_equal(columns[index], "")).as_py()
    ]
    return Table(
        name,
        [" ".join(names[index].split()) for index in used] if header else None,
        [columns[index] for index in used],
        lines,
        [_padded(units, width)[index] for index in used] if units else None,
        rows.notes,
        rows.separator,
    )


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
