"""A fitness table: one row per solution, with its genotype and its fitness."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ingest.readers.files import Source
from ingest.readers.genotypes import read_genotypes
from ingest.readers.locus_columns import choose_columns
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
) -> FitnessTable:
    """Read the solutions that have a fitness. Columns are given by name, or by number from 1.

    The order of the rows makes no difference to the result.
    """
    table = read_table(source, sheet=sheet)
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
    if repeated.any():
        _check_repeats_agree(table, columns.fitness, values, rows, np.flatnonzero(repeated))
        notes.append(f"Rows that repeat another left out: {repeated.sum():,}.")
        rows, alleles = rows[~repeated], alleles[~repeated]
    return FitnessTable(Space(loci, len(rows), alleles), values[rows], notes)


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
            f"values, {cells[one]} and {cells[other]}. Keep one row per genotype, for instance with the mean "
            "of its replicates. If they differ in another column, list every locus with --genotype."
        )
