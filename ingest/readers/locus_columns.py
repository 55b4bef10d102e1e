"""Which columns of a fitness table hold the fitness and the genotype."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.tables import Table
from search.errors import LonscapeError, require

_FITNESS = ("fitness", "score", "cost", "objective")
_GENOTYPE = (
    "genotype",
    "genotypes",
    "sequence",
    "sequences",
    "seq",
    "variant",
    "variants",
    "solution",
    "genome",
)
_ROW_NUMBER = {"", "id", "index", "row", "no", "no.", "#", "unnamed: 0"}


@dataclass(frozen=True)
class Columns:
    fitness: int
    genotype: list[int]  # one column of whole genotypes, or a column per locus
    notes: list[str]


def choose_columns(
    table: Table, *, fitness: str | None, genotype: Sequence[str], ignore: Sequence[str]
) -> Columns:
    """The columns named, or else the only ones that make sense."""
    ignored = [_column(table, name) for name in ignore]
    loci = list(dict.fromkeys(_column(table, name) for name in genotype))
    free = [column for column in range(table.width) if column not in ignored and column not in loci]
    fitness_column = _known_as(table, _FITNESS, free) if fitness is None else _column(table, fitness)
    require(fitness_column not in loci, "One column cannot be both the fitness and a locus. Name another.")
    free = [column for column in free if column != fitness_column]
    if not loci and (whole := _known_as(table, _GENOTYPE, free)) is not None:
        loci = [whole]
    if len(free) > 1:
        free = [column for column in free if column not in loci and not _numbers_the_rows(table, column)]
    if fitness_column is None:
        fitness_column = _unnamed_fitness(
            table, [column for column in free if column not in loci], bool(loci)
        )
    if not loci:
        loci = [column for column in free if column != fitness_column]
        require(
            loci,
            f"{table.name} needs a column of genotypes, or one per locus, beside the fitness. Check that "
            "commas, semicolons, tabs or spaces separate them.",
        )
        _check_all_are_loci(table, loci)
    note = f"Genotype: {_titles(table, loci)}. Fitness: {title(table, fitness_column)}."
    return Columns(fitness_column, loci, [note] * (table.width > 2))


def title(table: Table, column: int) -> str:
    return table.header[column] if table.header and table.header[column] else f"column {column + 1}"


def _titles(table: Table, columns: Sequence[int]) -> str:
    titles = [title(table, column) for column in columns]
    return ", ".join(titles if len(titles) <= 12 else [*titles[:8], "…", *titles[-3:]])


def _column(table: Table, name: str) -> int:
    if (found := table.find(name)) is not None:
        return found
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= table.width:
        return int(name) - 1
    known = f"one of {_titles(table, range(table.width))}, or " if table.header else ""
    raise LonscapeError(f"{table.name} has no column {name!r}. Give {known}a number from 1 to {table.width}.")


def _known_as(table: Table, names: Sequence[str], among: list[int]) -> int | None:
    return next((column for column in map(table.find, names) if column in among), None)


def _numbers_the_rows(table: Table, column: int) -> bool:
    return (
        table.header is not None
        and table.header[column].casefold() in _ROW_NUMBER
        and pc.count_distinct(table.columns[column]).as_py() == len(table) > 2
    )


def _unnamed_fitness(table: Table, candidates: list[int], loci_are_known: bool) -> int:
    numeric = [column for column in candidates if table.is_numeric(column)]
    require(numeric, f"{table.name} has no column of numbers. Name the fitness with --fitness.")
    if len(numeric) == 1:
        return numeric[0]
    # Among loci the fitness comes last, unless the last column looks like a locus and another does not.
    fractional = [column for column in numeric if _has_fractions(table.columns[column])]
    require(
        not loci_are_known
        and numeric[-1] == candidates[-1]
        and (not fractional or numeric[-1] in fractional),
        f"In {table.name}, the fitness could be any of {_titles(table, numeric)}. Name it with --fitness.",
    )
    return numeric[-1]


def _has_fractions(cells: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells[:1000], r"[.,]\d*[1-9]")).as_py())


def _check_all_are_loci(table: Table, loci: list[int]) -> None:
    """Taken for a locus, a label or a second measurement would quietly part the neighbours."""
    values = {column: pc.count_distinct(table.columns[column]).as_py() for column in loci}
    usual = median_low([count for count in values.values() if count > 1] or [1])
    suspects = [column for column in loci if values[column] > usual]
    if not suspects:
        return
    others = [table.columns[column] for column in loci if column not in suspects]
    rows = pc.count_distinct(pc.binary_join_element_wise(*others, pa.scalar("\0", others[0].type))).as_py()
    require(
        rows < len(table),
        f"In {table.name}, {_titles(table, suspects)} may not be part of the genotype: the other columns "
        "tell all rows apart. Leave out what is no locus with --ignore, or name every locus with --genotype.",
    )
