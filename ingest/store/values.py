"""Between Python's values and those that a Neo4j property can hold."""

import json
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

AS_JSON = "json"
_INTEGERS = range(-(2**63), 2**63)


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _fits(value: Any) -> bool:
    if isinstance(value, list):
        kinds = set(map(type, value))
        if int in kinds:
            return kinds <= {int, float} and all(type(item) is float or item in _INTEGERS for item in value)
        return len(kinds) <= 1 and kinds <= {bool, float, str}
    return value in _INTEGERS if type(value) is int else isinstance(value, bool | float | str | None)


def _as_text(value: Any) -> str:
    return json.dumps(value, default=lambda other: other.tolist() if hasattr(other, "tolist") else str(other))


def encode_properties(properties: Mapping[str, Any]) -> tuple[dict[str, Any], str]:
    """What the node holds, and JSON of the values that it cannot hold as they are.

    None and NaN are left off the node, so that Cypher's aggregates skip them. Anything else that does
    not fit, such as an integer past 64 bits, goes on as JSON text.
    """
    held, exact = {}, {}
    for key, original in properties.items():
        value = _plain(original)
        if value is None or (isinstance(value, float) and math.isnan(value)):
            exact[key] = value
        elif _fits(value):
            held[key] = value
        else:
            held[key], exact[key] = _as_text(value), value
    return held, _as_text(exact)


def encode_column(column: "pd.Series") -> tuple[list[Any], str]:
    """The values to store, with None for the missing, and the type that `decode_column` needs."""
    values, dtype = column.tolist(), str(column.dtype)
    if column.hasnans:
        values = [
            None if absent else value for value, absent in zip(values, column.isna().tolist(), strict=True)
        ]
    if dtype.lower() in {"object", "uint64", "category"} or column.dtype.kind in "Mmc":
        values = list(map(_plain, values))
        if not all(map(_fits, values)):
            return [None if value is None else _as_text(value) for value in values], f"{AS_JSON} {dtype}"
    return values, dtype


def decode_column(values: list[Any], stored_type: str) -> "pd.Series":
    import pandas as pd

    if stored_type.startswith(AS_JSON):
        values = [None if value is None else json.loads(value) for value in values]
    return pd.Series(values, dtype=stored_type.removeprefix(AS_JSON).strip())


def quoted(name: str) -> str:
    """A property's name as Cypher. Unicode escapes work even between backticks, so they are escaped too."""
    return "`" + name.replace("\\u", "\\u005Cu").replace("`", "``") + "`"
