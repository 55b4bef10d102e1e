"""Finds a table's header among the titles, comments and units that may surround it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ingest.readers.cells import is_missing, is_number, mostly_numbers
from ingest.readers.delimited import SPACES, Rows, split_line, usual_width

UnitsTest = Callable[[Sequence[str]], bool]

# Ways to read a space-separated header that has more words than the table has columns.
_NAME_PATTERNS = (
    r"[^\s\[(]+(?: ?\[[^\]]*\]| ?\([^\s]*(?: [^\s()]+)*?\))?",  # mass [kg] n force (N)
    r"[^\]]+\]|[^\]]+$",  # flow rate [m^3/s] run time [s]
    r"[^)]+\)+|[^)]+$",  # flow rate (m^3/s) run time (s)
)


class Header(NamedTuple):
    names: list[str] | None
    units: list[str] | None
    first_row: int  # of the data


def are_bracketed(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"\[.*\]|\(.*\)|-|", cell) for cell in cells)


def find_header(sample: list[list[str]], lines: Sequence[int], rows: Rows, are_units: UnitsTest) -> Header:
    """The header is the last full row of words above the numbers, or else a comment that fits them."""
    with_numbers = [row for row in sample if any(map(is_number, row))]
    if not with_numbers:
        fullest = max(range(len(sample)), key=lambda index: _filled(sample[index]))
        return Header(sample[fullest], None, fullest + 1)
    width = usual_width(with_numbers)
    body = [row for row in with_numbers if len(row) >= width]
    numeric = [column for column in range(width) if mostly_numbers([row[column] for row in body])]

    def count_numbers_and_words(row: list[str]) -> tuple[int, int]:
        values = [row[column] for column in numeric if column < len(row) and not is_missing(row[column])]
        numbers = sum(map(is_number, values))
        return numbers, len(values) - numbers

    def is_data(row: list[str]) -> bool:
        numbers, words = count_numbers_and_words(row)
        return numbers > words and 2 * len(row) > width

    def may_be_names(row: list[str]) -> bool:
        numbers, words = count_numbers_and_words(row)
        return numbers == 0 < words and 2 * _filled(row) > width

    def regrouped(row: list[str]) -> list[str]:
        return _join_words(row, width) if rows.separator == SPACES else row

    first = next((index for index, row in enumerate(sample) if is_data(row)), len(sample))
    above = [regrouped(row) for row in sample[:first]]
    candidates = [index for index, row in enumerate(above) if may_be_names(row)]
    if rows.separator == SPACES:  # where too few words stand apart from the numbers, they are a title
        next_to_data = lines[min(first, len(lines) - 1)] - 1
        candidates = [each for each in candidates if len(above[each]) >= width or lines[each] == next_to_data]
    if candidates:
        for index in candidates[-2:]:
            below = above[index + 1] if index + 1 < first else None
            if below and lines[index + 1] == lines[index] + 1 and _has_units(above[index], below, are_units):
                return Header(above[index], below, index + 2)
        labels = {column: {row[column] for row in body} for column in range(width) if column not in numeric}
        if candidates[-1] - 1 in candidates and _has_labels_like(above[candidates[-1]], labels):
            candidates.pop()  # a row of data whose numbers are spoilt, which will be reported
        return Header(above[candidates[-1]], None, candidates[-1] + 1)

    # A full row that is not clearly data stays in, so that its fault is reported.
    first = next((index for index, row in enumerate(above) if len(row) >= width > 1), first)
    comments = [text for line, text in rows.comments.items() if line < lines[min(first, len(lines) - 1)]]
    commented = [regrouped(split_line(text, rows.separator or SPACES)) for text in comments]
    fitting = [row for row in commented if len(row) == width and may_be_names(row)]
    if len(fitting) > 1 and _has_units(fitting[-2], fitting[-1], are_units):
        return Header(fitting[-2], fitting[-1], first)
    return Header(fitting[-1] if fitting else None, None, first)


def _has_units(names: list[str], below: list[str], are_units: UnitsTest) -> bool:
    given = list(filter(None, names))
    return len(set(given)) == len(given) >= _filled(below) and len(below) <= len(names) and are_units(below)


def _has_labels_like(row: list[str], labels: dict[int, set[str]]) -> bool:
    """Whether the row's cells in the columns of labels have the lengths and letters of those below."""
    cells = [(row[column], others) for column, others in labels.items() if column < len(row)]
    return bool(cells) and all(
        len(cell) in map(len, others) and set(cell) <= set("".join(others)) for cell, others in cells
    )


def _join_words(words: list[str], width: int) -> list[str]:
    if len(words) > width:
        for pattern in _NAME_PATTERNS:
            if len(names := re.findall(pattern, " ".join(words)[:5_000])) == width:
                return [name.strip() for name in names]
    return words


def _filled(row: list[str]) -> int:
    return sum(any(map(str.isalnum, cell)) for cell in row)
