"""What a file from `lonscape export` needs besides its network, to be measured as it was."""

import json
import re
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from ingest.exports.spreadsheet import FORMULA
from ingest.readers.tables import Table
from search.errors import require
from search.network.definitions import METRICS
from search.network.model import Landscape

_KEPT_PROPERTIES = re.compile(r"sampled|samples|sample_population|fitness_tolerance|algorithm(s|_\w+)")


def restore(landscape: Landscape, about: dict[str, Any], name: str) -> None:
    """Keep the metrics that need more than the network. The others are measured again, and replace these."""
    direction = "maximise" if about.get("maximise") else "minimise"
    require(
        bool(about.get("maximise")) == landscape.maximise,
        f"{name} was exported with a fitness to {direction}. Import it with --{direction}.",
    )
    landscape.properties["source_kind"] = about.get("source_kind", about.get("kind"))
    if about.get("nodes") == len(landscape.optima):  # Otherwise they describe a network that has been edited.
        landscape.properties |= {
            key: value
            for key, value in about.items()
            if (key in METRICS or _KEPT_PROPERTIES.fullmatch(key)) and not isinstance(value, str)
        }
        if about.get("kind") == "trajectories":
            landscape.kind = "trajectories"
    # It marks which solutions were starts, but the file holds only those that are optima.
    landscape.optima = landscape.optima.drop(columns="start", errors="ignore")


def exported_columns(table: Table) -> dict[str, pd.Series]:
    """The columns of a CSV file of ours, with the types that they had."""
    columns = {}
    for title, cells in zip(table.header or (), table.columns, strict=False):
        texts = pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1").to_pandas().replace("", None)
        # A spreadsheet saves true as TRUE.
        values = texts.replace({"TRUE": "true", "FALSE": "false"})
        columns[title] = texts if title in ("key", "label") else from_json(values, (bool, int, float, list))
    return columns


def from_json(values: pd.Series, kinds: tuple[type, ...] = (list,)) -> pd.Series:
    """Flat files hold lists as JSON. A column that is not all of these `kinds` is returned as it is."""
    if values.dtype != "str":
        return values
    read = {}
    for text in values.dropna().unique():
        try:
            read[text] = value = json.loads(text)
        except (ValueError, RecursionError):
            return values
        items = value if isinstance(value, list) else ()
        if not isinstance(value, kinds) or any(isinstance(item, list | dict | None) for item in items):
            return values
    return pd.Series([read.get(text) for text in values.tolist()])


def first_values(columns: dict[str, pd.Series]) -> dict[str, Any]:
    return {title: values.tolist()[0] for title, values in columns.items() if values.notna().any()}
