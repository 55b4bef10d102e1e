"""Tables as LaTeX, for a document that loads array, booktabs and longtable."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np

from explorer.reports.document import Column, Table

# In characters: a line of about 16 cm at each font size, and the space between columns.
_LINE = {"footnotesize": 100, "scriptsize": 112, "tiny": 135}
_PADDING = 2
_LONGEST_UNBROKEN = 24
_AFTER_A_SIGN = re.compile(r"(?<=[-+*/])(?=[^\W\d]|\()")

_GREEK = {
    letter: rf"$\{unicodedata.name(letter).split()[-1].lower().replace('lamda', 'lambda')}$"
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
} | {
    letter: rf"$\{unicodedata.name(letter).split()[-1].title().replace('Lamda', 'Lambda')}$"
    for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"
}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # At the start of a row, these would be read as options of the line break before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {chr(code): " " for code in [*range(32), *range(127, 160)]}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "-": "-{}",
        "–": "--",
        "−": "$-$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "≈": r"$\approx$",
        "≠": r"$\ne$",
        "∞": r"$\infty$",
        "ℓ": r"$\ell$",
        "ᵥ": "$_v$",
        "ₑ": "$_e$",
        "ᵣ": "$_r$",
        "√": r"$\surd$",
    }
    | _GREEK
)


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def latex_table(table: Table, label: str) -> str:
    columns = table.columns()
    size, formats = _layout(columns)
    header = rf"\toprule {_row([column.heading for column in columns])} \midrule"
    caption = escape(f"{table.title}. {table.caption}".strip())
    return "\n".join(
        [
            r"% Needs \usepackage{array,booktabs,longtable}",
            rf"{{\{size}\setlength{{\tabcolsep}}{{4pt}}\setlength{{\LTcapwidth}}{{\linewidth}}",
            rf"\begin{{longtable}}{{{formats}}}",
            rf"\caption{{{caption}}}\label{{tab:{label}}}\\",
            rf"{header} \endfirsthead",
            rf"{header} \endhead",
            r"\bottomrule \endfoot",
            *(_row(list(cells)) for cells in zip(*(column.cells for column in columns), strict=True)),
            "\\end{longtable}}\n",
        ]
    )


def _row(cells: list[str]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(text: str) -> str:
    return r"\allowbreak{}".join(map(escape, _pieces(text)))


def _pieces(text: str) -> list[str]:
    """A long formula has no spaces to break at, so it may break after any sign."""
    return _AFTER_A_SIGN.split(text) if len(text) > _LONGEST_UNBROKEN else [text]


def _layout(columns: list[Column]) -> tuple[str, str]:
    """The font size and the columns' formats. Where a row is longer than a line, the columns share it."""
    natural = _widths(columns, lambda column: [column.heading, *column.cells])
    if natural.sum() <= _LINE["footnotesize"]:
        return "footnotesize", "".join("r" if column.numeric else "l" for column in columns)
    least = _widths(columns, _words)
    size = next((size for size, line in _LINE.items() if least.sum() <= line), "tiny")
    # The root keeps one column of paragraphs from taking all the room that is left.
    wanting = np.sqrt((natural - least).clip(min=1e-9))
    widths = least + max(_LINE[size] - least.sum(), 0) * wanting / wanting.sum()
    return size, "".join(
        rf">{{\ragged{'left' if column.numeric else 'right'}\arraybackslash}}"
        rf"p{{\dimexpr{share:.4f}\linewidth-2\tabcolsep}}"
        for column, share in zip(columns, np.floor(1e4 * widths / widths.sum()) / 1e4, strict=True)
    )


def _words(column: Column) -> list[str]:
    return [
        word for text in [column.heading, *column.cells] for piece in _pieces(text) for word in piece.split()
    ]


def _widths(columns: list[Column], texts: Callable[[Column], list[str]]) -> np.ndarray:
    return np.array([max(map(len, texts(column)), default=0) + _PADDING for column in columns])
