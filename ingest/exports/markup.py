"""Columns as XML text, a whole column at a time."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ingest.exports.spreadsheet import plain_column

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

_TYPES = {"b": "boolean", "i": "long", "u": "long", "f": "double"}
# A parser would turn a literal tab or line end in an attribute into a space.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_ROWS_AT_ONCE = 50_000

Piece: TypeAlias = str | pa.Array


def typed_texts(column: pd.Series) -> tuple[str, pa.Array]:
    """The column's type, as GraphML and GEXF both name it, and its escaped values, null if missing."""
    column = plain_column(column)
    texts = pc.cast(pa.array(column, from_pandas=True), pa.large_string())
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    if column.dtype.kind == "f" and np.isinf(column).any():
        texts = pc.replace_substring(texts, "inf", "Infinity")  # as Java, and so Gephi, spells it
    if column.dtype.kind in _TYPES:
        return _TYPES[column.dtype.kind], texts
    for character, entity in _ESCAPES.items():
        texts = pc.replace_substring(texts, character, entity)
    return "string", pc.replace_substring_regex(texts, _NOT_IN_XML, "\ufffd")


def escaped(text: str) -> str:
    return typed_texts(pd.Series([text], dtype="str"))[1][0].as_py()


def elements(groups: list[list[Piece]], count: int) -> Iterator[bytes]:
    """`count` rows of text, each made of every group's pieces, but for groups in which it has a null."""
    nothing = pa.scalar("", pa.large_string())
    for start in range(0, count, _ROWS_AT_ONCE):
        joined = [
            pc.binary_join_element_wise(
                *(
                    pa.scalar(piece, pa.large_string())
                    if isinstance(piece, str)
                    else piece.slice(start, _ROWS_AT_ONCE)
                    for piece in group
                ),
                nothing,
            )
            for group in groups
        ]
        rows = pc.binary_join_element_wise(*joined, nothing, null_handling="skip")
        whole = pa.LargeListArray.from_arrays([0, len(rows)], rows)
        yield pc.binary_join(whole, nothing)[0].as_buffer().to_pybytes()
