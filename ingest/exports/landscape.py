"""A landscape as bytes to download, or as files."""

import io
import os
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ingest.exports.gexf import write_gexf
from ingest.exports.graphml import write_graphml
from ingest.exports.spreadsheet import csv_bytes
from ingest.exports.tables import (
    edge_table,
    move_table,
    node_table,
    property_table,
    solution_table,
)
from search.errors import require
from search.network.model import Landscape

FORMATS = ("graphml", "gexf", "csv", "zip")


def export_bytes(landscape: Landscape, file_format: str, *, edges: str = "both") -> bytes:
    """One file. For "csv", as for "zip", that is a zip archive of every table."""
    return b"".join(_write(landscape, file_format, edges))


def export_files(
    landscape: Landscape, path: Path, *, edges: str = "both", replace: bool = False
) -> list[Path]:
    """Write the format that the suffix names, and return the files written: see `files_for`."""
    paths = files_for(path)
    if len(paths) == 1:
        contents = [_write(landscape, format_of(path), edges)]
    else:
        _check(landscape)
        tables = (node_table(landscape), edge_table(landscape, edges), property_table(landscape))
        contents = [iter([csv_bytes(table)]) for table in tables]
    write_files(dict(zip(paths, contents, strict=True)), replace=replace)
    return paths


def format_of(path: Path) -> str:
    file_format = path.suffix.lower().removeprefix(".")
    require(
        file_format in FORMATS,
        f"The ending of {path.name!r} names no format. End it in .graphml, .gexf, .csv or .zip.",
    )
    return file_format


def files_for(path: Path) -> list[Path]:
    """NAME.csv holds the optima, and comes with NAME.edges.csv and NAME.metrics.csv."""
    others = ("edges", "metrics") if format_of(path) == "csv" else ()
    return [path, *(path.with_suffix(f".{table}{path.suffix}") for table in others)]


def check_files(paths: Iterable[Path], *, replace: bool) -> None:
    for path in paths:
        require(path.parent.is_dir(), f"There is no folder {path.parent}. Create it, or choose another.")
        require(not path.is_dir(), f"{path} is a folder. Choose another name.")
        require(replace or not os.path.lexists(path), f"{path} exists. Add --replace, or pick another name.")


def write_files(contents: Mapping[Path, Iterable[bytes]], *, replace: bool) -> None:
    """Put no file in place until all of them are whole."""
    check_files(contents, replace=replace)
    drafts = {path: path.with_name(f".{uuid.uuid4().hex}.draft") for path in contents}
    try:
        for path, draft in drafts.items():
            try:
                with draft.open("xb") as file:
                    file.writelines(contents[path])
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None
        for path, draft in drafts.items():
            if not replace:
                path.touch(exist_ok=False)  # fails if the file has appeared meanwhile
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _check(landscape: Landscape) -> None:
    name = landscape.properties.get("name", "The landscape")
    require(len(landscape.optima), f"{name} has no optima, so it is no network. Export its study as CSV.")


def _write(landscape: Landscape, file_format: str, edges: str) -> Iterator[bytes]:
    require(file_format in FORMATS, f"There is no format {file_format!r}. Choose from {', '.join(FORMATS)}.")
    _check(landscape)
    return {"graphml": write_graphml, "gexf": write_gexf}.get(file_format, _write_archive)(landscape, edges)


def _write_archive(landscape: Landscape, edges: str) -> Iterator[bytes]:
    tables = {
        "nodes": node_table(landscape),
        "edges": edge_table(landscape, edges),
        "metrics": property_table(landscape),
    }
    optional = {"solutions": solution_table(landscape), "moves": move_table(landscape)}
    if landscape.runs is not None:
        optional["runs"] = landscape.runs
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, table in (tables | {name: table for name, table in optional.items() if len(table)}).items():
            archive.writestr(f"{name}.csv", csv_bytes(table))
    yield file.getvalue()
