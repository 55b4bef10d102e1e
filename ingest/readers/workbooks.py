"""Reads a sheet of an xlsx workbook as rows of text."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import openpyxl

from ingest.readers.cells import is_number
from ingest.readers.delimited import SAMPLE_ROWS, Rows, gather_rows
from ingest.readers.files import MAX_BYTES
from search.errors import LonscapeError, require


def split_workbook(content: bytes, name: str, sheet: str | None) -> Rows:
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        require(
            unpacked <= MAX_BYTES, f"{name} unpacks to more than {MAX_BYTES / 1e6:,.0f} MB. Save it as CSV."
        )
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            chosen, notes = _choose_sheet(workbook.worksheets, name, sheet)
            cells = gather_rows(_rows(chosen))
    except (zipfile.BadZipFile, LookupError, OSError, SyntaxError, TypeError, ValueError):
        raise LonscapeError(
            f"{name} is not a readable xlsx workbook. Save it again, as xlsx or CSV."
        ) from None
    return Rows(cells, np.arange(1, len(cells) + 1), notes=notes)


def _choose_sheet(sheets: list[Any], name: str, wanted: str | None) -> tuple[Any, list[str]]:
    if wanted is not None:
        named = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        require(named, f"{name} has no sheet {wanted!r}. Choose one of {titles}.")
        return named[0], []
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    tables = [
        sheet for sheet in visible if sum(any(map(is_number, row)) for row in _rows(sheet, SAMPLE_ROWS)) > 1
    ] or visible[:1]
    others = ", ".join(repr(sheet.title) for sheet in tables[1:])
    return tables[0], [f"{name}: read the sheet {tables[0].title!r}, and not {others}."] if others else []


def _rows(sheet: Any, limit: int | None = None) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the sheet short
    return ([_text(cell) for cell in row] for row in sheet.iter_rows(max_row=limit))


def _text(cell: Any) -> str:
    """The value at full precision, keeping what its format adds to the meaning: a percent sign or zeros."""
    value = cell.value
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    shown_as = cell.number_format or ""
    if shown_as.endswith("%"):
        return f"{value * 100:.15g}%"
    return str(value).zfill(len(shown_as) if set(shown_as) == {"0"} else 0)
