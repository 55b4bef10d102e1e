"""Downloads. Each file is made only when its button is clicked."""

import functools
import io
import zipfile
from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from explorer.shell import database
from explorer.shell.charts import file_stem
from ingest.exports.landscape import export_bytes
from ingest.exports.spreadsheet import csv_bytes
from ingest.store import Store

_FORMATS = {"graphml": "GraphML", "gexf": "GEXF, for Gephi", "zip": "CSV tables"}


def csv_button(label: str, name: str, table: Callable[[], pd.DataFrame], *, key: str | None = None) -> None:
    _button(label, f"{file_stem(name)}.csv", lambda: csv_bytes(table()), key)


def export_menu(names: Sequence[str]) -> None:
    """The networks of these landscapes, in one archive if there are several, and their metrics."""
    library = database.landscapes()
    networks = [name for name in names if library[name].get("nodes")]
    with st.popover("Export", icon=":material/download:", disabled=not names):
        for suffix, label in _FORMATS.items() if networks else ():
            file = f"{file_stem(networks[0])}.{suffix}" if len(networks) == 1 else f"landscapes-{suffix}.zip"
            _button(label, file, functools.partial(_exported, database.store(), networks, suffix))
        stem = f"{names[0]}-metrics" if len(names) == 1 else "metrics"
        csv_button("Metrics and settings", stem, lambda: _properties([library[name] for name in names]))


def _properties(landscapes: list[dict]) -> pd.DataFrame:
    table = pd.DataFrame(landscapes, dtype=object)
    return table[["name", *sorted(set(table) - {"name"})]]


def _button(label: str, file: str, content: Callable[[], bytes], key: str | None = None) -> None:
    st.download_button(label, content, file, key=key, on_click="ignore", icon=":material/download:")


def _exported(store: Store, names: Sequence[str], suffix: str) -> bytes:
    if len(names) == 1:
        return export_bytes(store.load_landscape(names[0]), suffix)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Different names can have the same stem, so each file is numbered.
        for place, name in enumerate(names, 1):
            archive.writestr(f"{place}-{file_stem(name)}.{suffix}", _exported(store, [name], suffix))
    return file.getvalue()
