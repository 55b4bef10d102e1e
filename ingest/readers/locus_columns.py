"""Which columns of a fitness table hold the fitness and the genotype.

Taken for a locus, a label or a second measurement would quietly part the neighbours. So a column is used
unasked only where its name or its values leave no doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from math import prod
from statistics import median_low

import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.cells import is_number
from ingest.readers.tables import Table
from search.errors import LonscapeError, require

# Both in order of preference
_FITNESS = ("fitness", "score", "dms score", "cost", "objective")
_GENOTYPE = ["genotype", "genotypes", "mutated sequence", "sequence", "sequences", "seq", "genome"]
_GENOTYPE += ["bit string", "solution", "sol", "variant", "variants"]
_GENOTYPE += ["mutant", "mutants", "mutation", "mutations", "aa substitutions"]
_ROW_LABEL = {"", "id", "index", "row", "no", "no.", "#", "unnamed: 0"}
_SAMPLE = 1_000


@dataclass(frozen=True)
class Columns:
    fitness: int
    genotype: list[int]  # one column of whole genotypes, or a column per locus
    notes: list[str]


def with_numbered_header(table: Table) -> Table:
    """A header such as `1,2,3,fitness` has too many numbers for the table reader to recognise it."""
    first = [cells[0].as_py() for cells in table.columns]
    counted = list(filter(None, first))
    is_from_pandas = len(counted) > 3 and counted == list(map(str, range(len(counted))))
    is_header = is_from_pandas or any(cell.casefold() in _FITNESS for cell in first)
    if table.header or len(table) < 2 or not is_header:
        return table
    return replace(table, header=first, columns=[cells[1:] for cells in table.columns], lines=table.lines[1:])


def choose_columns(
    table: Table, *, fitness: str | None, genotype: Sequence[str], ignore: Sequence[str]
) -> Columns:
    """The columns named, or else the only ones that make sense."""
    ignored = {column for name in ignore for column in _columns(table, name)}
    named = dict.fromkeys(column for name in genotype for column in _columns(table, name))
    loci = [column for column in named if column not in ignored]
    require(loci or not named, "--ignore leaves out every column of --genotype. Name other columns.")
    free = [column for column in range(table.width) if column not in ignored and column not in named]
    measured = _known_as(table, _FITNESS, free) if fitness is None else _column(table, fitness)
    require(measured not in loci, "One column cannot be both the fitness and a locus. Name another.")
    free = [column for column in free if column != measured]
    if not loci and (whole := _known_as(table, _GENOTYPE, free)) is not None:
        free.remove(whole)
        # Strings of unequal length cannot be parted into loci, but the table may have done so too.
        is_ragged = _distinct(pc.binary_length(table.columns[whole])) > 1
        loci = (is_ragged and _parts_of(table, whole, free)) or [whole]
        free = [column for column in free if column not in loci]
    needed = (measured is None) + (not loci)
    if needed and len(free) > needed and _labels_the_rows(table, free[0]):
        free = free[1:]
    if measured is None:
        measured = _unnamed_fitness(table, free, loci_are_known=bool(loci))
    if not loci:
        loci = _unnamed_loci(table, [column for column in free if column != measured])
    note = f"Genotype: {_titles(table, loci)}. Fitness: {_titles(table, [measured])}."
    return Columns(measured, loci, [note] * (table.width > 2))


def _titles(table: Table, columns: Sequence[int]) -> str:
    titles = [(table.header and table.header[column]) or f"column {column + 1}" for column in columns]
    return ", ".join(titles if len(titles) <= 12 else [*titles[:8], "…", *titles[-3:]])


def _column(table: Table, name: str) -> int:
    if (found := table.find(name)) is not None:
        return found
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= table.width:
        return int(name) - 1
    known = f"one of {_titles(table, range(table.width))}, or " if table.header else ""
    raise LonscapeError(f"{table.name} has no column {name!r}. Give {known}a number from 1 to {table.width}.")


def _columns(table: Table, name: str) -> range:
    """One column, or those from FIRST..LAST."""
    ends = [name] if table.find(name) is not None else name.split("..", 1)
    columns = [_column(table, end) for end in ends]
    return range(min(columns), max(columns) + 1)


def _known_as(table: Table, names: Sequence[str], among: list[int]) -> int | None:
    return next((column for column in map(table.find, names) if column in among), None)


def _distinct(cells: pa.Array) -> int:
    return pc.count_distinct(cells).as_py()


def _all_match(cells: pa.Array, pattern: str) -> bool:
    return pc.all(pc.match_substring_regex(cells, f"^(?:{pattern})$")).as_py()


def _labels_the_rows(table: Table, column: int) -> bool:
    cells = table.columns[column]
    if table.header and table.header[column].casefold() in _ROW_LABEL:
        return _distinct(cells) == len(table) > 2
    start = cells[:_SAMPLE].to_pylist()
    return len(table) > 2 and any(
        start == list(map(str, range(first, first + len(start)))) and _distinct(cells) == len(table)
        for first in (0, 1)
    )


def _unnamed_fitness(table: Table, candidates: list[int], *, loci_are_known: bool) -> int:
    numeric = [column for column in candidates if table.is_numeric(column)]
    require(numeric, f"{table.name} has no column of numbers. Name the fitness with --fitness.")
    if len(numeric) == 1:
        return numeric[0]
    sample = {column: table.columns[column][:_SAMPLE] for column in numeric}
    not_bits = [column for column in numeric if not _all_match(sample[column], "-?[01]+")]
    fractional = [column for column in numeric if not _all_match(sample[column], r"[^.,]*(?:[.,]0*)?")]
    varied = [column for column in not_bits if 2 * _distinct(sample[column]) > len(sample[column])]
    measured = [column for column in fractional if column in varied]
    if len(sole := varied or not_bits) == 1 and sole[0] in fractional:
        return sole[0]
    # Otherwise it comes after the loci, provided that nothing else looks measured.
    last = candidates[-1]
    require(
        not loci_are_known and last in (fractional or numeric) and set(measured) <= {last},
        f"In {table.name}, the fitness could be any of {_titles(table, numeric)}. Name it with --fitness.",
    )
    return last


def _unnamed_loci(table: Table, columns: list[int]) -> list[int]:
    require(
        columns,
        f"{table.name} needs a column of genotypes, or one per locus, beside the fitness. Check that "
        "commas, semicolons, tabs or spaces separate them.",
    )
    if len(columns) == 1:
        return columns
    for whole in (columns[0], columns[-1]):
        if parts := _parts_of(table, whole, [column for column in columns if column != whole]):
            return parts
    suspects = _suspects(table, columns)
    require(
        not suspects,
        f"In {table.name}, {_titles(table, suspects)} may not be a locus like the other columns. Name the "
        "genotype's column with --genotype, or its loci with --genotype FIRST..LAST, or leave a column out "
        "with --ignore.",
    )
    return columns


def _parts_of(table: Table, whole: int, others: list[int]) -> list[int]:
    """The first few of `others`, if together they spell the column `whole`, which may lack leading zeros."""
    spelt = pc.ascii_ltrim(table.columns[whole], "0")
    row = pc.index(spelt, pc.max(spelt)).as_py()
    starts = [start.lstrip("0") for start in accumulate(table.columns[each][row].as_py() for each in others)]
    parts = others[: starts.index(spelt[row].as_py()) + 1] if spelt[row].as_py() in starts else []
    return parts if len(parts) > 1 and pc.ascii_ltrim(_joined(table, parts, ""), "0").equals(spelt) else []


def _joined(table: Table, columns: list[int], between: str) -> pa.Array:
    cells = [table.columns[column] for column in columns]
    return pc.binary_join_element_wise(*cells, pa.scalar(between, cells[0].type))


def _suspects(table: Table, columns: list[int]) -> list[int]:
    """The columns that look like whole genotypes, or like something derived from the others."""
    values = {column: count for column in columns if (count := _distinct(table.columns[column])) > 1}
    if len(values) < 2:
        return []
    spelt = [column for column in values if _spells_genotypes(table.columns[column])]
    if len(spelt) == 1:
        return spelt
    if unique := [column for column, count in values.items() if count == len(table) > 3]:
        return unique
    usual, combinations = median_low(values.values()), prod(values.values())
    richer = [column for column, count in values.items() if count > usual]
    # Too few rows may leave out all combinations but these by chance.
    spare = [column for column, count in values.items() if combinations == count * len(table) >= 32]
    for group in [richer, *([column] for column in reversed(spare))]:
        others = [column for column in values if column not in group]
        if group and _distinct(_joined(table, others, "\0")) == len(table):
            return group
    return []


def _spells_genotypes(cells: pa.Array) -> bool:
    """Whether the values are bit strings or words of one length, more than the symbols at any one place."""
    words = pc.unique(cells)[:_SAMPLE].to_pylist()
    quantities = all(map(is_number, words)) and not any(re.match(r"0\d", word) for word in words)
    if quantities or len(set(map(len, words))) > 1:
        return False
    return len(words) > max(len(set(place)) for place in zip(*words, strict=True))
