"""Many equations in one file: our TOML, or a table like the Feynman database's with a table of units."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ingest.readers.files import Source, decode, name_of, read_bytes
from ingest.readers.tables import Table, read_table
from search.errors import LonscapeError, require
from search.symbolic.equation import Declaration
from search.symbolic.units import Unit, parse_unit

MAX_EQUATIONS = 5_000
_MAX_BYTES = 10_000_000
_TOML_EXAMPLE = (
    '[newton], then formula = "F = m*a", then variables = ["m [kg] 1..5", "a [m/s^2] 1..5", "F [N]"]'
)
# Headings of a table of units. The Feynman database heads kelvin with T.
_BASE_HEADINGS = {
    "m": "m",
    "s": "s",
    "kg": "kg",
    "t": "K",
    "k": "K",
    "v": "V",
    "a": "A",
    "mol": "mol",
    "cd": "cd",
}
# The one wrong unit of that database, and the right one.
_MOBILITY = ("mu_drift", "kg/s", "s/kg")


@dataclass(frozen=True)
class Entry:
    """An equation as its file gives it, not yet checked."""

    name: str
    formula: str
    variables: Sequence[str | Declaration]
    title: str = ""
    constants: Sequence[str] = ()


def read_equations(source: Source, *, units: Source | None = None) -> tuple[list[Entry], list[str]]:
    """The file's equations, and notes for the user."""
    name = name_of(source)
    content = read_bytes(source, limit=_MAX_BYTES)
    notes: list[str] = []
    if name.lower().endswith(".toml") or re.search(rb"(?mi)^[ \t]*formula[ \t]*=", content):
        require(units is None, f"{name} gives its own units. Leave out --units.")
        entries = _toml_entries(decode(content, name), name)
    elif units is None:
        raise LonscapeError(f"{name} is not TOML, so its units come from a second table. Add --units FILE.")
    else:
        entries = _table_entries(read_table((name, content)), units, notes)
    require(entries, f"{name} has no equations. Write one as {_TOML_EXAMPLE}.")
    require(
        len(entries) <= MAX_EQUATIONS,
        f"{name} has more than {MAX_EQUATIONS:,} equations, the limit. Split it.",
    )
    return entries, notes


def _toml_entries(text: str, name: str) -> list[Entry]:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise LonscapeError(
            f"{name} is not valid TOML: {error}. Write each equation as {_TOML_EXAMPLE}."
        ) from None
    entries = []
    # [I.12.1] without quotes is a table within tables.
    pending: list[tuple[str, dict[str, Any]]] = [("", document)]
    while pending:
        path, table = pending.pop()
        inner = {key: value for key, value in table.items() if isinstance(value, dict)}
        own = {key.casefold(): value for key, value in table.items() if key not in inner}
        if (own and (path or "formula" in own or not inner)) or (path and not inner):
            entries.append(_toml_entry(path or name.rpartition(".")[0] or name, own, name))
        pending += [(f"{path}.{key}".lstrip("."), value) for key, value in reversed(inner.items())]
    return entries


def _toml_entry(key: str, fields: dict[str, Any], name: str) -> Entry:
    kinds = {"formula": str, "variables": list, "title": str, "constants": list}
    place = f"{name}, equation {key}"
    for field in ("formula", "variables"):
        require(field in fields, f"{place} has no `{field}`. Write each equation as {_TOML_EXAMPLE}.")
    for field, value in fields.items():
        require(field in kinds, f"{place} has the unknown key `{field}`. The keys are {', '.join(kinds)}.")
        require(
            isinstance(value, kinds[field]) and all(isinstance(item, str) for item in fields[field]),
            f"{place}: `{field}` must be {'text' if kinds[field] is str else 'a list of texts'} in quotes.",
        )
    return Entry(key, **fields)


def _column(table: Table, *names: str) -> int:
    if (column := table.find(*names)) is None:
        raise LonscapeError(f"{table.name} has no column {names[0]!r}. Add it, or correct the header.")
    return column


def _table_entries(table: Table, units_source: Source, notes: list[str]) -> list[Entry]:
    units = _read_units(units_source, notes)
    headings = [("Filename", "id", "Name"), ("Output", "Target"), ("Formula",)]
    keys, outputs, formulas = columns = [_column(table, *names) for names in headings]
    title_column = table.find("Name", "Title")
    _column(table, "v1_name")
    slots = []
    for number in range(1, table.width):
        if (names := table.find(f"v{number}_name")) is not None:
            ends = [_column(table, f"v{number}_{end}") for end in ("low", "high")]
            slots.append((names, {end: table.numbers(end) for end in ends}))

    def cell(row: int, column: int) -> str:
        return table.columns[column][row].as_py()

    def declare(row: int, column: int, ends: dict[int, np.ndarray]) -> Declaration:
        if cell(row, column) not in units:
            raise table.error(row, column, f"has no unit in {name_of(units_source)}. Add a row for it there.")
        for end, values in ends.items():
            if not np.isfinite(values[row]):
                raise table.error(row, end, "cannot be the end of a range. Give a number.")
        bounds = [float(values[row]) for values in ends.values()]
        return Declaration(
            cell(row, column), units[cell(row, column)], (bounds[0], bounds[1]) if bounds else None
        )

    entries = []
    for row in range(min(len(table), MAX_EQUATIONS + 1)):
        if blank := [column for column in columns if not cell(row, column)]:
            raise table.error(row, blank[0], "is not enough for an equation. Fill it in, or delete the line.")
        # The count of variables is wrong in places in the public files, so the names are counted.
        variables = [declare(row, names, ends) for names, ends in slots if cell(row, names)]
        title = "" if title_column is None or title_column == keys else cell(row, title_column)
        formula = f"{cell(row, outputs)} = {cell(row, formulas)}"
        entries.append(Entry(cell(row, keys), formula, [*variables, declare(row, outputs, {})], title))
    return entries


def _read_units(source: Source, notes: list[str]) -> dict[str, str]:
    """By variable: the unit that its exponents make up or, with no such columns, the one beside it."""
    table = read_table((name_of(source), read_bytes(source, limit=_MAX_BYTES)))
    names = _column(table, "Variable", "Name", "Symbol")
    table = table.rows_with(names)
    require(len(table), f"{table.name} names no variables. Fill in that column.")
    bases = {
        column: _BASE_HEADINGS[heading.casefold()]
        for column, heading in enumerate(table.header or [])
        if heading.casefold() in _BASE_HEADINGS
    }
    # The order of the columns must not change how a unit is written, which a landscape's digest covers.
    bases = dict(sorted(bases.items(), key=lambda base: [*_BASE_HEADINGS.values()].index(base[1])))
    for column, heading in enumerate(table.header or []):
        require(
            not bases or column in bases or not heading or not table.is_numeric(column),
            f"{table.name}: the column {heading!r} is not a base unit. "
            "Use m, s, kg, T (or K), V, A, mol and cd.",
        )
    if bases:
        exponents = zip(*(table.numbers(column, required=True) for column in bases), strict=True)
        texts = [_product_text(list(bases.values()), row) for row in exponents]
    else:
        texts = table.texts(_column(table, "Unit", "Units"))
    units: dict[str, str] = {}
    for row, (variable, text) in enumerate(zip(table.texts(names), texts, strict=True)):
        if units.setdefault(variable, text) != text:
            raise table.error(row, names, "has another unit further up. Keep one.")
    variable, wrong, right = _MOBILITY
    if bases and variable in units and parse_unit(units[variable]) == parse_unit(wrong):
        units[variable] = right
        notes.append(
            f"{table.name} gives {variable} in {wrong}, a known slip of the Feynman database. Using {right}."
        )
    return units


def _product_text(symbols: list[str], exponents: Sequence[float]) -> str:
    unit = Unit()
    for symbol, exponent in zip(symbols, exponents, strict=True):
        unit *= Unit({symbol: Fraction(1)}) ** Fraction(exponent).limit_denominator(1000)
    return str(unit)
