"""Short tables whose text wraps and whose rows can be clicked, neither of which `st.dataframe` offers."""

import math
from collections.abc import Callable, Mapping
from html import escape

import pandas as pd

from explorer.shell.components import mount
from explorer.wording import number


def row_table(
    table: pd.DataFrame,
    headings: Mapping[str, str],
    key: str,
    *,
    on_click: Callable[[int], None] | None = None,
    marked: int | None = None,
    height: int = 330,
    infinity: str = "∞",
) -> None:
    """Show the columns that have `headings`. `on_click` and `marked` identify a row by its index."""
    classes = ["" if pd.api.types.is_numeric_dtype(table[name]) else "words" for name in headings]
    head = "".join(
        f'<th class="{kind}">{escape(heading)}</th>'
        for kind, heading in zip(classes, headings.values(), strict=True)
    )
    rows = []
    for index, *values in table[list(headings)].itertuples():
        cells = "".join(
            f'<td class="{kind}">{escape(infinity if value == math.inf else number(value, 4))}</td>'
            for kind, value in zip(classes, values, strict=True)
        )
        clickable = f' tabindex="0" data-value="{int(index)}"' if on_click else ""
        rows.append(f"<tr{clickable}{' class=marked' * (index == marked)}>{cells}</tr>")
    html = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    mount("rows", key, {"html": html, "height": height}, on_click)
