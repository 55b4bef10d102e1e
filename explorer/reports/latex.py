"""Tables as LaTeX, for a document that loads booktabs and longtable."""

import unicodedata

from explorer.reports.document import Column, Table

_LONGEST_UNWRAPPED = 32
# The share of the line that a column of short cells takes per character, and that padding takes.
_CHARACTER_WIDTH, _PADDING_WIDTH = 0.013, 0.035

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
    header = rf"\toprule {_row([column.heading for column in columns])} \midrule"
    caption = escape(f"{table.title}. {table.caption}".strip())
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs,longtable}",
            r"{\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\begin{{longtable}}{{{_alignments(columns)}}}",
            rf"\caption{{{caption}}}\label{{tab:{label}}}\\",
            rf"{header} \endfirsthead",
            rf"{header} \endhead",
            r"\bottomrule \endfoot",
            *(_row(list(cells)) for cells in zip(*(column.cells for column in columns), strict=True)),
            "\\end{longtable}}\n",
        ]
    )


def _row(cells: list[str]) -> str:
    return " & ".join(map(escape, cells)) + r" \\"


def _alignments(columns: list[Column]) -> str:
    """Columns of long text wrap, and share what the others leave of the line."""
    lengths = [max(map(len, [column.heading, *column.cells])) for column in columns]
    short = [length for length in lengths if length <= _LONGEST_UNWRAPPED]
    left = 1 - _CHARACTER_WIDTH * sum(short) - _PADDING_WIDTH * len(columns)
    share = max(left / max(len(columns) - len(short), 1), 0.2)
    return "".join(
        rf"p{{{share:.2f}\linewidth}}" if length > _LONGEST_UNWRAPPED else "r" if column.numeric else "l"
        for column, length in zip(columns, lengths, strict=True)
    )
