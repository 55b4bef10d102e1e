"""Genotypes written as strings or as a column per locus, turned into numbered alleles."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.mutations import lists_mutations, read_mutations
from ingest.readers.tables import Table
from search.discrete.space import Locus
from search.errors import require

MAX_LOCI = 10_000
MAX_SYMBOLS = 10_000  # at one locus

_BETWEEN_SYMBOLS = r"""['"]?(?:\s*[,;|]\s*|\s+)['"]?"""
_ROWS_TO_KNOW_THE_SYMBOLS = 9
_NOT_MEASURED = ("NA", "N/A", "n/a", "NaN", "nan", "#N/A", "#DIV/0!", "#NUM!", "#REF!", "#VALUE!")
# Brackets around a list, and the marks with which spreadsheets are made to keep leading zeros
_WRAPPING = "[]()'\"= "


def read_genotypes(table: Table, columns: list[int], rows: np.ndarray) -> tuple[list[Locus], np.ndarray]:
    """The loci, and an array with the alleles of each of `rows`."""
    if len(columns) == 1 and lists_mutations(table.columns[columns[0]]):
        return read_mutations(table, columns[0], rows)
    loci, alleles = _read(table, columns, rows)
    unshared = np.count_nonzero((alleles[:-1] != alleles[-1]).all(axis=0))
    if len(rows) >= _ROWS_TO_KNOW_THE_SYMBOLS and 2 * unshared > len(loci) > 1:
        complaint = "has symbols that no other genotype has. Delete the line if it is a total or a mean."
        raise table.error(rows[-1], columns[0], complaint)
    return loci, alleles


def _read(table: Table, columns: list[int], rows: np.ndarray) -> tuple[list[Locus], np.ndarray]:
    cells = [table.columns[column] for column in columns]
    if len(rows) < len(table):
        cells = [each.take(rows) for each in cells]
    for column, each in zip(columns, cells, strict=True):
        # Among letters, NA may be asparagine and alanine.
        gaps = pa.array(["", *(_NOT_MEASURED if table.is_numeric(column) else ())], each.type)
        if (row := pc.index(pc.is_in(each, gaps), True).as_py()) >= 0:
            raise table.error(rows[row], column, "is no genotype. Fill it in, or delete the line.")
    if len(columns) > 1:
        names = [
            (table.header and table.header[column]) or str(place) for place, column in enumerate(columns, 1)
        ]
        return _encode(table, zip(names, cells, strict=True))

    genotypes = pc.utf8_trim(cells[0], _WRAPPING)
    start = genotypes[:_ROWS_TO_KNOW_THE_SYMBOLS]
    listed = 2 * pc.sum(pc.match_substring_regex(start, _BETWEEN_SYMBOLS)).as_py() > len(start)
    if listed:
        genotypes = pc.split_pattern_regex(genotypes, _BETWEEN_SYMBOLS)
    lengths = (pc.list_value_length if listed else pc.utf8_length)(genotypes).to_numpy()
    length = _common_length(table, columns[0], rows, lengths)
    if listed:
        symbols = genotypes.flatten()
        starts = np.arange(len(rows)) * length
        return _encode(table, ((str(place + 1), symbols.take(starts + place)) for place in range(length)))
    return _encode_characters(_in_one_case(genotypes) if length > 1 else genotypes, length)


def _in_one_case(genotypes: pa.Array) -> pa.Array:
    """Case tells alleles apart in `aB`, but not where some whole rows are in lower case and some in upper."""
    lower, upper = pc.ascii_is_lower(genotypes), pc.ascii_is_upper(genotypes)
    if pc.any(lower).as_py() and pc.any(upper).as_py() and pc.all(pc.or_(lower, upper)).as_py():
        return pc.ascii_upper(genotypes)
    return genotypes


def _common_length(table: Table, column: int, rows: np.ndarray, lengths: np.ndarray) -> int:
    longest = int(lengths.max())
    require(
        0 < longest <= MAX_LOCI,
        f"A genotype in {table.name} has {longest:,} loci. Give each from 1 to {MAX_LOCI:,}.",
    )
    if lengths.min() == longest:
        return longest
    usual = int(np.bincount(lengths).argmax())
    odd = (lengths != usual).argmax()
    remedy = "Give every genotype the same loci, or use a column per locus."
    if table.columns[column][rows[odd]].as_py().isdecimal():
        remedy = "A spreadsheet may have dropped leading zeros: format the column as text and save it again."
    raise table.error(rows[odd], column, f"has length {lengths[odd]}, but most have {usual}. {remedy}")


def _encode(table: Table, columns: Iterable[tuple[str, pa.Array]]) -> tuple[list[Locus], np.ndarray]:
    loci, alleles = [], []
    for name, cells in columns:
        encoded = pc.dictionary_encode(cells)
        require(
            len(encoded.dictionary) <= MAX_SYMBOLS,
            f"In {table.name}, locus {name} has more than {MAX_SYMBOLS:,} different values, the limit. "
            "If it is no locus, leave it out with --ignore.",
        )
        # A program that saves whole numbers as floats writes 1.0 for 1.
        written = pc.replace_substring_regex(encoded.dictionary, r"^(-?\d+)\.0+$", r"\1").to_pylist()
        composed = [unicodedata.normalize("NFC", symbol) for symbol in written]
        symbols, allele = np.unique(np.array(composed, dtype=object), return_inverse=True)
        loci.append(Locus(name, symbols.tolist()))
        _check_spelling(table, loci[-1])
        alleles.append(allele.astype(np.min_scalar_type(len(symbols)))[encoded.indices.to_numpy()])
    return loci, np.column_stack(alleles)


def _check_spelling(table: Table, locus: Locus) -> None:
    spelling: dict[str, str] = {}
    for symbol in locus.symbols:
        word = unicodedata.normalize("NFKC", symbol).casefold().removesuffix(".")
        # One letter in either case, as in `AA` and `Aa`, is how geneticists write alleles.
        require(
            len(set(word)) < 2 or spelling.setdefault(word, symbol) == symbol,
            f"In {table.name}, locus {locus.name} has both {spelling.get(word)!r} and {symbol!r}. Spell them "
            "alike if they are one value, or rename one if they are two.",
        )


def _encode_characters(genotypes: pa.Array, length: int) -> tuple[list[Locus], np.ndarray]:
    if pc.all(pc.string_is_ascii(genotypes)).as_py():
        packed = genotypes.cast(pa.binary(length))
        characters = np.frombuffer(
            packed.buffers()[1], np.uint8, length * len(packed), length * packed.offset
        )
    else:
        characters = np.frombuffer("".join(genotypes.to_pylist()).encode("utf-32-le"), "<u4")
    characters = characters.reshape(-1, length)
    loci, alleles = [], np.empty(characters.shape, np.uint8 if characters.itemsize == 1 else np.uint16)
    for place in range(length):
        column = characters[:, place].astype(np.intp)
        used = np.bincount(column) > 0
        loci.append(Locus(str(place + 1), [chr(code) for code in np.flatnonzero(used)]))
        alleles[:, place] = (np.cumsum(used) - 1).astype(alleles.dtype).take(column)
    return loci, alleles
