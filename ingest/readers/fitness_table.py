"""A fitness table: one row per solution, with its genotype and its fitness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ingest.readers.files import Source
from ingest.readers.genotypes import read_genotypes
from ingest.readers.locus_columns import choose_columns, with_numbered_header
from ingest.readers.tables import Table, read_table
from search.discrete.space import MAX_SOLUTIONS, Space, genotype_order
from search.errors import LonscapeError, require
from search.network.ties import ROUNDING


@dataclass(frozen=True)
class FitnessTable:
    space: Space
    fitness: np.ndarray  # in the order of the space's solutions
    notes: list[str]


def read_fitness_table(
    source: Source,
    *,
    fitness: str | None = None,
    genotype: Sequence[str] = (),
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    average_repeats: bool = False,
) -> FitnessTable:
    """Read the solutions that have a fitness. Columns are given by name, or by number from 1.

    The order of the rows makes no difference to the result.
    """
    table = with_numbered_header(read_table(source, sheet=sheet))
    # Arrow would hold on to several times the file's size, which NumPy cannot reuse.
    pa.default_memory_pool().release_unused()
    require(
        len(table) <= MAX_SOLUTIONS,
        f"{table.name} has {len(table):,} rows, and the limit is {MAX_SOLUTIONS:,}. Keep a part of it.",
    )
    columns = choose_columns(table, fitness=fitness, genotype=genotype, ignore=ignore)
    notes = [*table.notes, *columns.notes]
    values = table.numbers(columns.fitness)
    if np.isinf(values).any():
        complaint = "is infinite. Give it a finite fitness, or leave the cell empty to drop the row."
        raise table.error(int(np.isinf(values).argmax()), columns.fitness, complaint)
    rows = np.flatnonzero(~np.isnan(values))
    require(len(rows), f"No row of {table.name} has a fitness. Name the right column with --fitness.")
    if len(rows) < len(table):
        first = table.lines[np.isnan(values).argmax()]
        notes.append(f"Rows without a fitness left out: {len(table) - len(rows):,}, from line {first}.")

    loci, alleles = read_genotypes(table, columns.genotype, rows)
    order = genotype_order(loci, alleles)
    rows, alleles = rows[order], alleles.take(order, axis=0)
    repeated = np.append(False, (alleles[1:] == alleles[:-1]).all(axis=1))
    if not repeated.any():
        return FitnessTable(Space(loci, len(rows), alleles), values[rows], notes)
    if not average_repeats:
        _check_repeats_agree(table, columns.fitness, values, rows, np.flatnonzero(repeated))
    notes.append(f"Rows merged with another of the same genotype: {repeated.sum():,}.")
    first = np.flatnonzero(~repeated)
    return FitnessTable(Space(loci, len(first), alleles[first]), _means(values[rows], repeated), notes)


def _means(values: np.ndarray, repeated: np.ndarray) -> np.ndarray:
    """The mean of each run of repeats: the same in any order, and exact where they agree."""
    group = np.cumsum(~repeated) - 1
    values = values[np.lexsort((values, group))]
    lowest = values[~repeated]
    return lowest + np.bincount(group, values - lowest[group]) / np.bincount(group)


def _check_repeats_agree(
    table: Table, column: int, values: np.ndarray, rows: np.ndarray, repeated: np.ndarray
) -> None:
    earlier, later = rows[repeated - 1], rows[repeated]
    differing = ~np.isclose(values[earlier], values[later], rtol=ROUNDING, atol=0)
    if differing.any():
        one, other = earlier[differing.argmax()], later[differing.argmax()]
        cells = table.columns[column]
        raise LonscapeError(
            f"{table.name}, lines {table.lines[one]} and {table.lines[other]} give one genotype two fitness "
            f"values, {cells[one]} and {cells[other]}. If they are replicates, add --average-repeats. If "
            "they differ at a locus in another column, name all the loci with --genotype."
        )
