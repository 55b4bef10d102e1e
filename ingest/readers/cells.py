"""What the text of a cell means: a number in either decimal style, a missing value, or neither."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Patterns here are read by both Python and Arrow.
_SPACES = " \u00a0\u202f\u2009'’"
_SIGN = "[-+−–]?"
_EXPONENT = f"(?:[eEdD]{_SIGN}[0-9]+)?"
_MISSING = r"(?i)|[-–—?.]|--+|[-+]?nan|<?n/?a>?|n\.[ad]\.|null|none|missing|#[A-Z][A-Z/0]+[!?]?"
_INFINITY = f"{_SIGN}(?i:inf|infinity)"


def _number_pattern(mark: str) -> str:
    grouping = f"[{',' if mark == '.' else '.'}{_SPACES}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{grouping}[0-9]{{3}})+)"
    return f"{_SIGN}(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}|{_INFINITY}"


_NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))


def is_number(cell: str) -> bool:
    return _ANY_NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return re.fullmatch(_MISSING, cell) is not None


def mostly_numbers(cells: list[str]) -> bool:
    values = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(map(is_number, values)) >= len(values) > 0


def _matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def is_whole(cells: pa.Array) -> np.ndarray:
    return _matches(cells, f"{_SIGN}[0-9]+")


def contains(cells: pa.Array, text: str) -> np.ndarray:
    return pc.match_substring(cells, text).to_numpy(zero_copy_only=False)


def decimal_marks(cells: pa.Array) -> set[str]:
    """The marks that some cell needs as its decimal mark: `1,5` needs the comma, and `1,500` neither."""
    point, comma = (_matches(cells, _NUMBER[mark]) for mark in ".,")
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def to_numbers(cells: pa.Array, mark: str) -> tuple[np.ndarray, np.ndarray]:
    """The values, with NaN where there is none, and which cells are neither numbers nor missing."""
    if mark == ".":
        try:
            return np.array(pc.cast(cells, pa.float64())), np.zeros(len(cells), dtype=bool)
        except pa.ArrowInvalid:
            pass  # not every cell is written plainly
    readable = _matches(cells, _NUMBER[mark])
    plain = cells.filter(readable)
    grouping = f"[{',' if mark == '.' else '.'}{_SPACES}]"
    for pattern, replacement in ((grouping, ""), ("[−–]", "-"), ("[dD]", "e")):
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    values = np.full(len(cells), np.nan)
    values[readable] = pc.cast(pc.replace_substring(plain, ",", "."), pa.float64()).to_numpy()
    return values, ~readable & ~_matches(cells, _MISSING)
