"""The monomials that moves draw on, listed by their units when first needed."""

import threading
from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.errors import require
from search.symbolic.dagp.screening import LANES, SINGLE_RANGE
from search.symbolic.dagp.settings import MULTIPLY_BY
from search.symbolic.dagp.sites import (
    Rules,
    largest_monomial,
    mark_sites,
    operand_room,
    site_exponents,
    takes_integer,
)
from search.symbolic.monomials import monomials

# About 0.5 GB. Past it the tables start afresh with what the work in hand needs.
_MOST_HELD = 2_500_000


class Tables(NamedTuple):
    """Monomials of equal units lie together, smallest first, so those that fit a site are a prefix.

    The factors of the integer moves come before them all: each integer, then each reciprocal.
    """

    codes: np.ndarray  # of each table's units, sorted
    rooms: np.ndarray  # the size up to which each table is complete
    firsts: np.ndarray
    units: np.ndarray  # a typical value, which brings the table within the range of single precision
    fitting: np.ndarray  # [table, size]: how many are no larger
    factors: np.ndarray
    exponents: np.ndarray  # [operand, variable]
    ranks: np.ndarray  # the order in which the search defines a table's operands
    screening: np.ndarray  # [row, operand]: single-precision values on the screening rows, over the unit


class TableCache:
    """Grows as searches ask. A `Tables` that it has handed out stays valid, so threads may share it."""

    def __init__(self, matrix: np.ndarray, rules: Rules, screening_powers: np.ndarray) -> None:
        self._matrix = matrix
        self._rules = rules
        self._powers = screening_powers
        self._factors = np.concatenate([rules.integers, 1 / rules.integers])
        magnitudes = np.abs(screening_powers[:, rules.max_exponent + 1]).mean(axis=1)
        self._magnitudes = np.where(magnitudes > 0, magnitudes, 1.0)
        self._lock = threading.Lock()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._entries: dict[int, tuple[int, int, float, np.ndarray]] = {}
        self._held = len(self._factors)
        self._exponents = np.zeros((self._held, self._matrix.shape[1]), np.int8)
        self._ranks = np.arange(self._held, dtype=np.int32)
        self._screening = np.tile(self._factors, (self._powers.shape[2] // 2 * 2, 1))
        self._reserve(1024)
        self._publish()

    def covering(self, trees: np.ndarray, sizes: np.ndarray) -> Tables:
        """Tables with every operand of every move of these trees."""
        with self._lock:
            if self._held > _MOST_HELD:
                self._start_afresh()
            codes, rooms, examples = _missing_tables(trees, sizes, self._rules, self._tables)
            for code, room, example in zip(codes.tolist(), rooms.tolist(), examples, strict=True):
                self._add(code, room, self._matrix @ example)
            if len(codes):
                self._publish()
            return self._tables

    def _add(self, code: int, room: int, units: np.ndarray) -> None:
        exponents, sizes = monomials(
            self._matrix, units, max_exponent=self._rules.max_exponent, max_size=room
        )
        order = np.argsort(sizes, kind="stable")
        first, end = self._held, self._held + len(order)
        require(
            end <= 2 * _MOST_HELD,
            "The neighbours of this problem's trees do not fit in memory under the paper's operators. "
            "Use fewer variables, a smaller exponent range or size limit, or --operators extended.",
        )
        if end + LANES > len(self._ranks):
            self._reserve(4 * end)
        self._exponents[first:end] = exponents[order]
        self._ranks[first:end] = order
        unit = float(np.prod(self._magnitudes ** exponents[order[0]])) if len(order) else 1.0
        _fill_screening(self._exponents[first:end], self._powers, unit, self._screening, first)
        fitting = np.bincount(sizes, minlength=self._rules.max_size + 1).cumsum()
        self._entries[code] = room, first, unit, fitting
        self._held = end

    def _reserve(self, wanted: int) -> None:
        # Rows whose length is an odd number of cache lines do not compete for the same cache sets.
        held, capacity = self._held, (min(wanted, 2 * _MOST_HELD) // 32 + 1) * 32 + 16
        exponents = np.zeros((capacity, self._exponents.shape[1]), np.int8)
        ranks = np.zeros(capacity, np.int32)
        screening = np.zeros((len(self._screening), capacity), np.float32)
        exponents[:held], ranks[:held] = self._exponents[:held], self._ranks[:held]
        screening[:, :held] = self._screening[:, :held]
        self._exponents, self._ranks, self._screening = exponents, ranks, screening

    def _publish(self) -> None:
        codes = sorted(self._entries)
        rooms, firsts, units, fitting = ([self._entries[code][part] for code in codes] for part in range(4))
        self._tables = Tables(
            codes=np.array(codes, np.int64),
            rooms=np.array(rooms, np.int64),
            firsts=np.array(firsts, np.int64),
            units=np.array(units, float),
            fitting=np.array(fitting, np.int64).reshape(len(codes), self._rules.max_size + 1),
            factors=self._factors,
            exponents=self._exponents,
            ranks=self._ranks,
            screening=self._screening,
        )


@kernel
def find_table(codes: np.ndarray, code: int) -> int:
    """The position of a code, or -1. np.searchsorted takes seconds to compile."""
    low, high = 0, len(codes)
    while low < high:
        middle = (low + high) // 2
        if codes[middle] < code:
            low = middle + 1
        else:
            high = middle
    return low if low < len(codes) and codes[low] == code else -1


@kernel(inline="always")
def operands(
    rules: Rules, tables: Tables, table: int, size: int, site: int, end: int, move: int
) -> tuple[int, int]:
    """The first operand of a move at a site, and how many there are."""
    room = operand_room(rules, size, site, end, move)
    if room == 0:
        return 0, 0
    if takes_integer(move):
        return (0 if move == MULTIPLY_BY else len(rules.integers)), len(rules.integers)
    return tables.firsts[table], tables.fitting[table, room]


@kernel
def _missing_tables(
    trees: np.ndarray, sizes: np.ndarray, rules: Rules, tables: Tables
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The code, room and a monomial's exponents, for each table that is absent or too short."""
    variables = len(rules.unit_codes)
    most = trees.size
    codes, rooms, examples = (
        np.empty(most, np.int64),
        np.empty(most, np.int64),
        np.empty((most, variables), np.int64),
    )
    ends, site_codes = np.empty(rules.max_size, np.int64), np.empty(rules.max_size, np.int64)
    count = 0
    for tree in range(len(trees)):
        tokens = trees[tree, : sizes[tree]]
        mark_sites(tokens, rules.unit_codes, ends, site_codes)
        for site in range(len(tokens)):
            room = largest_monomial(rules, len(tokens), site, ends[site])
            table = find_table(tables.codes, site_codes[site])
            if room <= (tables.rooms[table] if table >= 0 else 0):
                continue
            entry = 0
            while entry < count and codes[entry] != site_codes[site]:
                entry += 1
            if entry == count:
                count += 1
                codes[entry], rooms[entry] = site_codes[site], 0
                exponents = site_exponents(tokens, ends, variables)
                for variable in range(variables):
                    examples[entry, variable] = exponents[site, variable]
            # Some room to spare saves listing the same units again for a slightly smaller tree.
            rooms[entry] = max(rooms[entry], min(room + 4, rules.max_size))
    return codes[:count], rooms[:count], examples[:count]


@kernel
def _fill_screening(
    exponents: np.ndarray, powers: np.ndarray, unit: float, screening: np.ndarray, first: int
) -> None:
    zero, rows = powers.shape[1] // 2, len(screening)
    values = np.empty(rows)
    for operand in range(len(exponents)):
        for row in range(rows):
            values[row] = 1 / unit
        for variable in range(len(powers)):
            if exponents[operand, variable]:
                power = powers[variable, zero + exponents[operand, variable]]
                for row in range(rows):
                    values[row] *= power[row]
        for row in range(rows):
            in_range = values[row] == 0 or 1 / SINGLE_RANGE < abs(values[row]) < SINGLE_RANGE
            screening[row, first + operand] = values[row] if in_range else np.nan
