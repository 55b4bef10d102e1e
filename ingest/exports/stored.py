"""Exports what is stored under a name."""

from pathlib import Path

from ingest.exports.landscape import check_files, export_files, files_for, format_of, write_files
from ingest.exports.spreadsheet import csv_bytes
from ingest.store import Store
from search.errors import require


def export_stored(store: Store, name: str, path: Path, *, edges: str, replace: bool) -> list[Path]:
    """Write a landscape as `export_files` does, or a study's runs as one table. Return the files."""
    if all(study["name"] != name for study in store.list_studies()):
        check_files(files_for(path), replace=replace)  # before the wait for a large landscape
        return export_files(store.load_landscape(name), path, edges=edges, replace=replace)
    require(
        format_of(path) == "csv",
        f"{name!r} is a study, which exports as its runs. End the file in .csv, or name a landscape of it.",
    )
    write_files({path: [csv_bytes(store.load_runs(name))]}, replace=replace)
    return [path]
