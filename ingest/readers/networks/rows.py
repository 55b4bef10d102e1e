"""What the readers of text files share: a table of a network's lines, and the identifiers in it."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.cells import contains
from ingest.readers.delimited import SPACES
from ingest.readers.networks.bundles import File
from ingest.readers.tables import Table, read_table
from search.errors import LonscapeError

FITNESS_NAMES = ("fitness", "fit", "f", "fval", "objective", "cost", "score", "evaluation", "quality")
BASIN_NAMES = ("basin_size", "basin.size", "basin")
WEIGHT_NAMES = ("weight", "count", "frequency", "probability", "w")

_ENDS_IN_A_SPACED_LINE = re.compile(rb"(?:^|[\r\n])[ \t]*[-+\d.eE]+[ \t]+[^\s,][^\r\n]*\Z")


def read_rows(file: File) -> Table:
    table = _read_with_tabs(file) if b"\t" in file.content else _read_with_spaces(file)
    if table.header is None:
        # The table starts at the first full row, and takes what is above it for a title.
        above = file.content[:100_000].splitlines()[: table.lines[0] - 1]
        for number, line in enumerate(above, start=1):
            if re.fullmatch(rb"\s*[-+]?\d\S*(\s+\S*\d\S*)*\s*", line):
                raise LonscapeError(
                    f"{table.name}, line {number} has fewer values than the {table.width} of the other "
                    "lines. Complete it, or start it with # if it is not data."
                )
    return table


def _read_with_tabs(file: File) -> Table:
    """Spaces may separate values as well, or be part of a solution such as the permutation `3 1 2`."""
    with suppress(LonscapeError):
        table = read_table(file.source, separator="\t")
        spaced = [contains(cells, " ").any() for cells in table.columns]
        if table.width > 1 and not any(spaced):
            return table
        # Without a header, the first column and the last but one hold numbers.
        only_in_solutions = table.width > 2 and not spaced[0] and (table.header or not spaced[-2])
        if only_in_solutions and pc.index(table.columns[-1], "").as_py() < 0:
            return table
    return _read_with_spaces(file)


def _read_with_spaces(file: File) -> Table:
    """Unless another separator is in the file. Commas are none if a space ends the line's first number."""
    is_spaced = not re.search(rb"[;|]", file.content) and (
        b"," not in file.content or _ENDS_IN_A_SPACED_LINE.search(file.content[-1_000_000:].rstrip())
    )
    return read_table(file.source, separator=SPACES if is_spaced else None)


def has_no_data(file: File) -> bool:
    """Whether the file holds at most comments and a header, in which every word starts with a letter."""
    return len(file.content) < 10_000 and not re.search(rb"(?m)^[^#\n]*?(?<!\w)\d", file.content)


def quantities(table: Table, column: int) -> np.ndarray:
    """Finite numbers. Without a header, a leading zero shows that the columns are in another order."""
    is_padded = pc.match_substring_regex(table.columns[column], r"^0\d+$")
    if table.header is None and (row := pc.index(is_padded, True).as_py()) >= 0:
        raise table.error(row, column, "looks like a solution, not a number. Name the columns in a header.")
    return table.numbers(column, required=True)


def identifiers(table: Table, column: int) -> pa.Array:
    cells = table.columns[column]
    if (row := pc.index(cells, "").as_py()) >= 0:
        raise table.error(row, column, "names nothing. Fill it in, or delete the line.")
    if (row := pc.index(pc.match_substring_regex(cells, r"^\d(?:[.,]\d+)?E\+\d\d+$"), True).as_py()) >= 0:
        raise table.error(
            row,
            column,
            "is an identifier that a spreadsheet has rounded. Use the file as it was before that.",
        )
    return cells
