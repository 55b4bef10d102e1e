"""Genotypes written as their differences from a wild type, as in `V39A:D40C` or `p.[Val39Ala;Asp40Cys]`."""

import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.tables import MAX_CELLS, Table
from search.discrete.space import Locus
from search.errors import require

_MUTATION = r"([A-Z*](?:[a-z]{2})?)([0-9]{1,9})([A-Z](?:[a-z]{2})?|del|[*=-])"
_BETWEEN = r"""(?:p\.|[][()\s:,;+/_|'"])+"""
_WILD_TYPE = r"(?i)^(?:_?wt|wild[ _-]?type|p\.=|[-=])$"
_SAMPLE = 1_000


def lists_mutations(cells: pa.Array) -> bool:
    """Whether most cells do. Strings such as `A1B` do not if they give one position several wild types."""
    lists = [each for each in _split(cells[:_SAMPLE]).to_pylist() if any(each)]
    found = [re.fullmatch(_MUTATION, next(filter(None, each))) for each in lists]
    sites = {(match[2], match[1]) for match in found if match}
    may_be_strings = pc.max(pc.utf8_length(cells[:_SAMPLE])).as_py() <= 3
    return 2 * sum(map(bool, found)) > len(lists) and not (may_be_strings and len(dict(sites)) < len(sites))


def read_mutations(table: Table, column: int, rows: np.ndarray) -> tuple[list[Locus], np.ndarray]:
    """A locus for each position that some row changes, and the alleles of each of `rows`."""
    lists = _split(table.columns[column].take(rows))
    is_filled = pc.not_equal(lists.flatten(), "")
    owner = pc.list_parent_indices(lists).filter(is_filled).to_numpy()
    encoded = pc.dictionary_encode(lists.flatten().filter(is_filled))
    mention = encoded.indices.to_numpy()

    changes, wild, symbols = [], dict[int, str](), defaultdict[int, set[str]](set)
    for number, text in enumerate(encoded.dictionary.to_pylist()):
        match = re.fullmatch(_MUTATION, text)
        if match is None or wild.setdefault(position := int(match[2]), match[1]) != match[1]:
            complaint = (
                f"has {match[1]} as the wild type at {position}, where earlier lines have {wild[position]}."
                if match
                else "is neither substitutions, such as V39A:D40C, nor WT."
            )
            row = rows[owner[np.argmax(mention == number)]]
            raise table.error(row, column, f"{complaint} Correct it, or delete the line.")
        changes.append((position, match[1] if match[3] == "=" else match[3]))
        symbols[position] |= {match[1], changes[-1][1]}
    require(
        0 < len(rows) * len(wild) <= MAX_CELLS,
        f"{table.name} has {len(rows):,} rows that change {len(wild):,} positions. Give from 1 to "
        f"{MAX_CELLS:,} rows × positions.",
    )

    loci = {position: Locus(str(position), sorted(symbols[position])) for position in sorted(wild)}
    place = np.searchsorted(list(loci), [position for position, _ in changes])[mention]
    allele = np.array([loci[position].symbols.index(symbol) for position, symbol in changes])[mention]
    unchanged = [locus.symbols.index(wild[position]) for position, locus in loci.items()]
    alleles = np.tile(np.array(unchanged, np.min_scalar_type(max(*unchanged, allele.max()))), (len(rows), 1))
    alleles[owner, place] = allele
    if (overwritten := alleles[owner, place] != allele).any():
        raise table.error(rows[owner[overwritten.argmax()]], column, "changes one position twice. Keep one.")
    return list(loci.values()), alleles


def _split(cells: pa.Array) -> pa.Array:
    cells = pc.replace_substring_regex(cells, _WILD_TYPE, "")
    # A hyphen is a deletion at the end of a mutation, and a separator before the next.
    return pc.split_pattern_regex(pc.replace_substring_regex(cells, r"([^0-9])-([A-Z])", r"\1:\2"), _BETWEEN)
