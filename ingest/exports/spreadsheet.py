"""CSV that is safe to open in a spreadsheet."""

import io
import json
from typing import Any

import pandas as pd
import pyarrow
import pyarrow.csv

# A spreadsheet runs a cell that starts like this, even a quoted one. East Asian versions take the wide signs.
FORMULA = "[\t\r]|\\s*[-=+@＝＋－＠]"
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def csv_bytes(table: pd.DataFrame) -> bytes:
    """The table as UTF-8 CSV, with a header and without its index.

    Text that would run as a formula gets a leading apostrophe, in the header too. Numbers keep their full
    precision, lists and mappings become JSON, and a missing value is an empty cell.
    """
    columns = [pyarrow.array(_cells(column), from_pandas=True) for _, column in table.items()]
    names = _defused(pd.Series([str(name) for name in table.columns], dtype="str")).tolist()
    file = io.BytesIO()
    pyarrow.csv.write_csv(pyarrow.table(columns, names=names), file)
    return file.getvalue()


def plain_column(column: pd.Series) -> pd.Series:
    """The column as booleans, numbers or text, which is all that a flat file holds."""
    if column.dtype == object:
        column = column.convert_dtypes()
    if column.dtype.kind in "biuf" or isinstance(column.dtype, pd.StringDtype):
        return column
    return column.astype(object).map(_text, na_action="ignore").astype("str")


def _text(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=_json_value)
    return str(value)


def _json_value(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _cells(column: pd.Series) -> pd.Series:
    column = plain_column(column)
    return column if column.dtype.kind in "biuf" else _defused(column.astype("str"))


def _defused(text: pd.Series) -> pd.Series:
    runs = text.str.match(f"(?:{FORMULA})") & ~text.str.fullmatch(_NUMBER)
    return text.mask(runs, "'" + text) if runs.any() else text
