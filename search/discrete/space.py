"""The solutions of a discrete landscape, and which of them are neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from search.compiled import kernel

MAX_SOLUTIONS = 2**24


@dataclass(frozen=True)
class Locus:
    name: str
    symbols: Sequence[str]  # sorted; an allele is a position here


@dataclass(frozen=True)
class Space:
    """Distinct genotypes, numbered in sorted order. Neighbours differ at exactly one locus."""

    loci: Sequence[Locus]
    size: int
    # A row per solution and a column per locus. None for all bit strings, whose numbers spell them out.
    alleles: np.ndarray | None = None

    @cached_property
    def varying(self) -> np.ndarray:
        return np.array([index for index, locus in enumerate(self.loci) if len(locus.symbols) > 1], np.int64)

    @property
    def most_neighbours(self) -> int:
        return min(sum(len(locus.symbols) - 1 for locus in self.loci), self.size - 1)

    @property
    def coverage(self) -> float:
        """The share of all combinations of the loci's symbols that are solutions."""
        return self.size / prod(len(locus.symbols) for locus in self.loci)

    @property
    def is_hypercube(self) -> bool:
        return self.size == 2 ** len(self.varying) and self.coverage == 1

    def rings(self) -> np.ndarray:
        """For each solution and varying locus, the next of the solutions that differ from it there alone.

        Following these leads back to the solution. A hypercube needs none, so its array has no rows.
        """
        if self.alleles is None or self.is_hypercube:
            return np.empty((0, len(self.varying)), np.int32)
        alleles = np.ascontiguousarray(self.alleles[:, self.varying].T)
        strides = _strides([len(self.loci[locus].symbols) for locus in self.varying])
        if strides is None:
            # Too many genotypes to number. Two of 10 million share such a hash once in 100,000 tables.
            strides = np.random.default_rng(0).integers(2**64, size=len(alleles), dtype=np.uint64)
        code = _codes(alleles, strides)
        rings = np.empty((self.size, len(alleles)), np.int32)
        for locus, stride in enumerate(strides):
            rings[:, locus] = _link_equal(code - alleles[locus] * stride)
        return rings

    def alleles_of(self, solutions: np.ndarray) -> np.ndarray:
        if self.alleles is not None:
            return self.alleles[solutions]
        return np.unpackbits(solutions.astype(">u4").view(np.uint8)).reshape(-1, 32)[:, 32 - len(self.loci) :]

    def genotypes(self, solutions: np.ndarray) -> pd.Series:
        """Each solution as text: its symbols, with commas between them unless all are one character."""
        alleles = self.alleles_of(solutions)
        symbols = [symbol for locus in self.loci for symbol in locus.symbols]
        first = np.cumsum([0, *(len(locus.symbols) for locus in self.loci[:-1])], dtype=np.int32)
        if all(len(symbol) == 1 and symbol.isascii() for symbol in symbols):
            letters = np.array(symbols, "S1")[alleles + first]
            words = pa.array(np.ascontiguousarray(letters).view(f"S{len(first)}").ravel())
            return words.cast(pa.large_string()).to_pandas()
        between = "" if max(map(len, symbols)) == 1 else ","
        texts = pa.array(list(map(_quoted, symbols)) if between else symbols, pa.large_string())
        columns = [texts.take(alleles[:, index] + start) for index, start in enumerate(first)]
        return pc.binary_join_element_wise(*columns, pa.scalar(between, texts.type)).to_pandas()

    def moves(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The change from each source to the neighbour that is its target, as in `3: A→G`."""
        before, after = self.alleles_of(sources), self.alleles_of(targets)
        locus, row = (before != after).argmax(axis=1), np.arange(len(sources))
        move, distinct = pd.factorize(
            locus << 32 | before[row, locus].astype(np.int64) << 16 | after[row, locus]
        )
        texts = []
        for code in distinct.tolist():
            changed = self.loci[code >> 32]
            texts.append(
                f"{changed.name}: {changed.symbols[code >> 16 & 0xFFFF]}→{changed.symbols[code & 0xFFFF]}"
            )
        return pd.array(texts, dtype="str").take(move)


def bit_strings(length: int) -> Space:
    return Space([Locus(str(number), "01") for number in range(1, length + 1)], 2**length)


def genotype_order(loci: Sequence[Locus], alleles: np.ndarray) -> np.ndarray:
    """The order that sorts rows of alleles, with equal rows in the order given."""
    strides = _strides([len(locus.symbols) for locus in loci])
    if strides is None:
        rows = np.ascontiguousarray(alleles, alleles.dtype.newbyteorder(">"))
        return np.argsort(rows.view(f"V{rows[0].nbytes}").ravel(), kind="stable")
    return np.argsort(_codes(alleles.T, strides), kind="stable")


def _quoted(symbol: str) -> str:
    return '"' + symbol.replace('"', '""') + '"' if "," in symbol or '"' in symbol else symbol


def _strides(alphabets: list[int]) -> np.ndarray | None:
    """The place values that give every genotype its own 64-bit number, if there are any."""
    if prod(alphabets) >= 2**64:
        return None
    return np.cumprod([1, *alphabets[:0:-1]], dtype=np.uint64)[::-1]


def _codes(alleles_by_locus: np.ndarray, strides: np.ndarray) -> np.ndarray:
    return np.einsum("ls,l->s", alleles_by_locus, strides)


def _link_equal(values: np.ndarray) -> np.ndarray:
    """Each position's successor in a cycle through the positions of equal value."""
    order = np.argsort(values, kind="stable")
    ordered = values[order]
    last = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
    following = np.roll(order, -1)
    following[last] = order[np.append(0, last[:-1] + 1)]
    successor = np.empty(len(values), np.int32)
    successor[order] = following
    return successor


@kernel(forceinline=True)
def list_neighbours(rings: np.ndarray, solution: int, neighbours: np.ndarray) -> int:
    """Write the solution's neighbours to the start of `neighbours`, and return how many there are."""
    loci = rings.shape[1]
    if len(rings) == 0:
        for locus in range(loci):
            neighbours[locus] = solution ^ (1 << locus)
        return loci
    count = 0
    for locus in range(loci):
        other = rings[solution, locus]
        while other != solution:
            neighbours[count] = other
            count += 1
            other = rings[other, locus]
    return count
