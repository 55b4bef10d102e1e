"""Splits text into rows of cells, finding the separator and setting comments aside."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.cells import is_number
from search.errors import LonscapeError

SPACES = " "  # as a separator: any run of spaces and tabs
SAMPLE_ROWS = 300
ROW_TYPE = pa.large_list(pa.large_string())

_SEPARATORS = ("\t", ";", "|", ",", SPACES)
# A spreadsheet's #N/A or #REF! starts no comment.
_HASH = "#(?:$|[^A-Z]|[A-Z](?:$|[^A-Z/]))"
_COMMENT_LINE = rf"^\s*(?:{_HASH}|//|```|[-=_|:+ ]*[-=_]{{3}}[-=_|:+ ]*$)"
_RUN_TOGETHER = re.compile(r"[-+\d.eE]*\d[\s,;|][-+\d.eE\s,;|]*|[\s,;|][-+\d.eE]+")


@dataclass
class Rows:
    """Every row of a file, of whatever width, before its header is known."""

    cells: pa.Array  # of ROW_TYPE
    lines: np.ndarray
    separator: str | None = None
    comments: dict[int, str] = field(default_factory=dict)  # the first few, by line
    notes: list[str] = field(default_factory=list)
    quoted: bool = False


def split_text(text: str, name: str, separator: str | None = None) -> Rows:
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    is_comment = pc.match_substring_regex(lines, _COMMENT_LINE)
    comments = {
        int(index) + 1: re.sub(r"^\s*(#+|//) *", "", lines[index].as_py())
        for index in pc.indices_nonzero(is_comment)[:SAMPLE_ROWS].to_numpy()
    }
    lines = pc.if_else(is_comment, "", lines)
    if "#" in text:
        lines = pc.replace_substring_regex(lines, rf"(\d)(?: +{_HASH}.*|\t+# [^\t]*$)", r"\1")
    if separator is None:
        filled = pc.indices_nonzero(pc.match_substring_regex(lines, r"[^\s,;|]"))[:SAMPLE_ROWS]
        sample = [line[:20_000] for line in lines.take(filled).to_pylist()]
        separator = max(_SEPARATORS, key=lambda candidate: _plausibility(sample, candidate))
    if separator == SPACES:
        lines = pc.replace_substring_regex(lines, rf"\s{_HASH}.*", "") if "#" in text else lines
        lines = pc.utf8_trim_whitespace(lines)
    if '"' in text:
        return Rows(*_split_quoted(lines, separator, name), separator, comments, quoted=True)
    cells = pc.ascii_split_whitespace(lines) if separator == SPACES else pc.split_pattern(lines, separator)
    return Rows(cells.cast(ROW_TYPE), np.arange(1, len(lines) + 1), separator, comments)


def split_line(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[:100_000]], separator), [])]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest width; in a tie, that of the later rows, since titles come first."""
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip(" ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _plausibility(sample: list[str], separator: str) -> int:
    """High where lines split to one width, with numbers that stand alone, under a row of names."""
    rows = [row for line in sample if len(row := split_line(line, separator)) > 1]
    if not rows:
        return 0
    width = usual_width(rows)
    rows = [row for row in rows if len(row) == width]
    numeric = [row for row in rows if any(map(is_number, row))]
    clean = sum(
        not any(_RUN_TOGETHER.fullmatch(cell) and not is_number(cell) for cell in row) for row in numeric
    )
    return 4 * clean + 2 * len(numeric) + min(len(rows) - len(numeric), 1 if numeric else len(rows))


def _split_quoted(lines: pa.Array, separator: str, name: str) -> tuple[pa.Array, np.ndarray]:
    block = 20_000  # rows that are Python objects at any time
    texts = (
        f"{line}\n"
        for start in range(0, len(lines), block)
        for line in lines[start : start + block].to_pylist()
    )
    reader = _reader(texts, separator)
    starts = [1]

    def rows() -> Iterator[list[str]]:
        for row in reader:
            # A cell may hold line breaks, but one that holds this many has swallowed the rows below it.
            if reader.line_num > starts[-1] and any(
                cell.count(separator) > 1 < cell.count("\n") for cell in row
            ):
                raise csv.Error
            starts.append(reader.line_num + 1)
            yield row

    try:
        cells = gather_rows(rows())
    except csv.Error:
        raise LonscapeError(
            f'{name}, line {starts[-1]}: a quotation mark (") is never closed. Close it or remove it.'
        ) from None
    return cells, np.array(starts[:-1])


def gather_rows(rows: Iterator[list[str]]) -> pa.Array:
    blocks = iter(lambda: list(itertools.islice(rows, 20_000)), [])
    return pa.chunked_array([pa.array(block, ROW_TYPE) for block in blocks], ROW_TYPE).combine_chunks()
