"""A user's measurements: a table whose columns have units, read as a problem in SI units."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ingest.readers.cells import is_missing
from ingest.readers.files import Source
from ingest.readers.headers import are_bracketed
from ingest.readers.tables import Table, read_table
from search.errors import LonscapeError, require
from search.symbolic.constants import Constant
from search.symbolic.problem import Problem, check_size, make_variables
from search.symbolic.units import parse_unit

EVERY_OTHER_COLUMN = "*"

_MARKS = {"point": ".", ".": ".", "comma": ",", ",": ","}
_WIDE_BRACKETS = str.maketrans("（）［］", "()[]")
_SUMMARY_ROW = re.compile(r"(?i)(grand )?(total|sum|mean|average|median)s?:?")
_NUMBER_WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]*(?:[eE][-+]?\d+)? ?[^\d\s.,:/-][^\s]*")


@dataclass(frozen=True)
class Column:
    position: int
    label: str
    unit: str | None
    numeric: bool


def list_columns(source: Source, *, sheet: str | None = None) -> list[Column]:
    """The columns that hold measurements, with the units that the file gives them."""
    table = read_table(source, sheet=sheet, are_units=_are_units)
    return [column for column in _columns(table) if column.numeric or column.unit]


def read_measurements(
    source: Source,
    *,
    target: str | None = None,
    units: Mapping[str, str] | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    constants: Sequence[Constant] = (),
    free_units: bool = False,
    every_row: bool = True,
) -> tuple[Problem, list[str]]:
    """The problem on the complete rows, and notes on whatever was left out or assumed.

    Unless the caller wants `every_row`, it will take a sample, so the file may be past the limit on rows.
    """
    require(decimal is None or decimal in _MARKS, f"--decimal must be point or comma, not {decimal!r}.")

    def checked_columns(table: Table, notes: list[str]) -> list[Column]:
        columns = _choose_columns(table, target, units or {}, ignore, notes)
        check_size(variables=len(columns) + len(constants) - 1)
        _check_columns(table, columns, free_units, notes)
        return columns

    def first_look(start: Table, lines: int) -> None:
        checked_columns(start, [])
        check_size(rows=lines - int(start.lines[0]) + 1 if every_row else 0)

    table = read_table(source, sheet=sheet, are_units=_are_units, first_look=first_look)
    table.decimal_mark, table.decimal_remedy = _MARKS.get(decimal or ""), "Add --decimal point or comma."
    notes = list(table.notes)
    columns = checked_columns(table, notes)
    table.check_points([column.position for column in columns])

    declared = [(column.label, column.unit or "1") for column in columns]
    *variables, output = make_variables([*declared[:-1], *(each[:2] for each in constants), declared[-1]])
    measured = zip(columns, [*variables[: len(columns) - 1], output], strict=True)
    values = np.array([parse_unit(each.unit).to_si(_values(table, column)) for column, each in measured])
    values = values[:, _usable_rows(table, values, columns, notes)]
    fixed = [np.full(values.shape[1], parse_unit(each.unit).to_si(each.value)) for each in constants]
    inputs = np.array([*values[:-1], *fixed], order="C")
    return Problem(tuple(variables), output, inputs, values[-1].copy(), True, free_units), notes


def _check_columns(table: Table, columns: list[Column], free_units: bool, notes: list[str]) -> None:
    require(
        len(columns) > 1,
        f"{table.name} needs a column of inputs as well as the target. Check its separators.",
    )
    if bare := [column.label for column in columns if column.unit is None]:
        require(
            free_units,
            f'{table.name} gives no unit for {_listed(bare)}. Put one in the header, as in "{bare[0]} [m]", '
            f'or add --unit "{bare[0]}=m". Use 1 for a pure number, '
            "and --ignore for a column that is not an input.",
        )
        notes.append(f"No unit is given for {_listed(bare)}: taken as pure numbers.")


def _is_unit(text: str) -> bool:
    try:
        parse_unit(text)
    except LonscapeError:
        return False
    return True


def _are_units(cells: Sequence[str]) -> bool:
    return are_bracketed(cells) or all(not cell or _is_unit(cell) for cell in cells)


def _columns(table: Table) -> list[Column]:
    columns = []
    for position, heading in enumerate(table.header or [""] * table.width):
        label, unit = _split_heading(heading.translate(_WIDE_BRACKETS), table.header or [])
        below = table.units[position].strip() if table.units else ""
        below = below[1:-1].strip() if re.fullmatch(r"\[.*\]|\([^()]*\)", below) else below
        if unit and below and below != "-" and _is_unit(unit) and _is_unit(below):
            require(
                parse_unit(unit) == parse_unit(below),
                f"{table.name}: the header gives {label} in {unit}, but the row below it says {below}. "
                "Keep one.",
            )
        columns.append(
            Column(position, label or f"x{position + 1}", unit or below or None, table.is_numeric(position))
        )
    return columns


def _split_heading(heading: str, header: Sequence[str]) -> tuple[str, str | None]:
    # A name of one word may have brackets of its own, as the concentration in `[S] [mM]` has.
    after_a_word = re.fullmatch(r"(\S*[^\s*/]) +\[([^\[\]]*)\]", heading)
    if square := after_a_word or re.fullmatch(r"([^\[]*)\[(.*)\]", heading):
        return square[1].strip(" _/"), square[2].strip() or None
    # Round brackets also hold remarks, as in "height (max)", and arguments, as in "v(t)".
    for opening in re.finditer(r"\(", heading[:400] if heading.endswith(")") else ""):
        inside = heading[opening.end() : -1].strip()
        if opening.start() and _is_unit(inside) and not (inside == "t" and _names_time(header)):
            return heading[: opening.start()].strip(" _"), inside
    return heading, None


def _names_time(header: Sequence[str]) -> bool:
    return any(re.fullmatch(r"t\s*([\[(].*)?", heading) for heading in header)


def _choose_columns(
    table: Table, target: str | None, units: Mapping[str, str], ignore: Sequence[str], notes: list[str]
) -> list[Column]:
    """The inputs, then the target, with the units that the user gave in place of the file's."""
    columns = _columns(table)

    def find(name: str) -> int:
        name = " ".join(name.split())
        for fold in (str, str.casefold):
            if found := [each.position for each in columns if fold(each.label) == fold(name)]:
                require(
                    len(found) == 1, f"{table.name} has {len(found)} columns named {name!r}. Rename them."
                )
                return found[0]
        if (position := table.find(name)) is None:
            labels = _listed([each.label for each in columns])
            raise LonscapeError(f"{table.name} has no column {name!r}. Its columns are {labels}.")
        return position

    given = {find(name): unit.strip() for name, unit in units.items() if name != EVERY_OTHER_COLUMN}
    ignored = set(map(find, ignore))
    wanted = None if target is None else find(target)
    require(wanted not in ignored, f"{target} is the target, so it cannot be ignored.")
    chosen, left_out = [], []
    for column in columns:
        if column.position in ignored:
            continue
        if column.position not in {*given, wanted} and not _holds_measurements(table, column):
            left_out.append(
                column.label if table.header and table.header[column.position] else "the unnamed column"
            )
            continue
        if column.position not in given:
            _check_letter_case(table, column)
        chosen.append(
            replace(column, unit=given.get(column.position) or column.unit or units.get(EVERY_OTHER_COLUMN))
        )
    if left_out:
        notes.append(f"Left out {_listed(left_out)}: no measurements there.")
    if chosen and wanted is None:
        notes.append(
            f"The target is {chosen[-1].label}, the last column of numbers. --target chooses another."
        )
    return sorted(chosen, key=lambda column: column.position == wanted)


def _holds_measurements(table: Table, column: Column) -> bool:
    """False for labels, dates, remarks and the row numbers that pandas and R write."""
    first = [cell for cell in table.columns[column.position][:100].to_pylist() if not is_missing(cell)]
    if table.header and not table.header[column.position] and column.position == 0:
        return column.numeric and not all(cell.isdigit() for cell in first)
    if column.numeric or column.unit not in (None, "-"):
        return True
    return len({re.sub(r"^[-+−\d.,]+ ?", "", cell) for cell in first}) < 4 and any(
        map(_NUMBER_WITH_UNIT.fullmatch, first)
    )


def _check_letter_case(table: Table, column: Column) -> None:
    """In a header typed in capitals, M and S would be read as molar and siemens."""
    heading = " ".join(table.header or [])
    if (
        heading.isupper()
        and re.search(r"[A-Z]{4}", heading)
        and re.search(r"\b(M[MSG]?|S|G|H)\b", column.unit or "")
    ):
        raise LonscapeError(
            f"{table.name}: the header is all in capitals, so the unit {column.unit} of {column.label} is "
            "ambiguous. Letter case matters in units (m is metre, M is molar). "
            f'Correct it, or add --unit "{column.label}=UNIT".'
        )


def _values(table: Table, column: Column) -> np.ndarray:
    values = table.numbers(column.position, suffix=column.unit or "")
    require(
        np.isfinite(values).any(),
        f"{table.name}: the column {column.label} has no values. "
        f'Fill it in, or add --ignore "{column.label}".',
    )
    return values


def _usable_rows(table: Table, values: np.ndarray, columns: list[Column], notes: list[str]) -> np.ndarray:
    usable = np.isfinite(values).all(axis=0)
    if not usable.all():
        gaps = [
            column.label for column, own in zip(columns, values, strict=True) if not np.isfinite(own).all()
        ]
        require(
            usable.any(),
            f"No row of {table.name} is complete. Fill in {_listed(gaps)}, or --ignore a column.",
        )
        lines = table.lines[~usable]
        notes.append(
            f"Left out {len(lines):,} of {len(table):,} rows, in which {_listed(gaps, 'or')} is missing or "
            f"infinite: line{'s' * (len(lines) > 1)} {_listed(lines)} of {table.name}."
        )
    for row in range(max(len(table) - 5, 0), len(table)):
        if usable[row] and any(_SUMMARY_ROW.fullmatch(cells[row].as_py()) for cells in table.columns):
            usable[row] = False
            notes.append(f"Left out line {table.lines[row]} of {table.name}, which sums up the others.")
    return usable


def _listed(items: Sequence[str] | np.ndarray, conjunction: str = "and") -> str:
    shown = [*map(str, items[:20]), *([f"{len(items) - 20:,} more"] if len(items) > 20 else [])]
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
