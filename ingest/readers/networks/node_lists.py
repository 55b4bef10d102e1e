"""A file of nodes (id, fitness, basin size) with its file of edges (source, target, weight)."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from ingest.readers.networks.bundles import HALF, File, is_our_metrics, metrics_name, partner_names
from ingest.readers.networks.exported import exported_columns, first_values, restore
from ingest.readers.networks.graph import Listing, assemble
from ingest.readers.networks.rows import (
    BASIN_NAMES,
    FITNESS_NAMES,
    WEIGHT_NAMES,
    has_no_data,
    identifiers,
    quantities,
    read_rows,
)
from ingest.readers.tables import Table
from search.errors import LonscapeError, require
from search.network.model import Landscape

_SUMMARY = re.compile(r"((grand )?total|sum|mean|average):?", re.I)

_NODE_COLUMNS = {
    "id": ("id", "node", "node_id", "name", "solution", "optimum"),
    "fitness": FITNESS_NAMES,
    "basin_size": (*BASIN_NAMES, "size"),
}
_EDGE_COLUMNS = {
    "source": ("source", "start", "from", "id_start", "node1", "src"),
    "target": ("target", "end", "to", "id_end", "node2", "dst"),
    "weight": WEIGHT_NAMES,
}


def find_pairs(files: Sequence[File]) -> list[tuple[str, File, File, File | None]]:
    """The stem, the nodes, the edges and any metrics of each pair among the files."""
    by_path = {file.path: file for file in files}
    pairs = []
    for file in files:
        if (named := HALF.fullmatch(file.path.name)) is None:
            continue
        paths = map(file.path.with_name, partner_names(file.path.name))
        partner = next((by_path[path] for path in paths if path in by_path), None)
        is_edges = named["half"].lower() == "edges"
        if partner and is_edges:
            words = [named["before"], PurePosixPath(f"_{named['after']}").stem]
            stem = "_".join(filter(None, (word.strip("._ -[]") for word in words)))
            pairs.append((stem, partner, file, _find_metrics(file, by_path)))
        # Elsewhere in a name, the word may only describe the problem, as in tsp_100_nodes_run1.dat.
        require(
            partner or not re.fullmatch(r"\]?(\.\w+)?", named["after"]),
            f"{file.path.name} comes without its file of {'nodes' if is_edges else 'edges'}. "
            "Give both, with one stem.",
        )
    return pairs


def read_pair(nodes: File, edges: File, metrics: File | None, *, maximise: bool) -> Landscape:
    """`metrics` is the third file of an export of ours, which makes every column of the other two count."""
    table = read_rows(nodes)
    identifier, fitness, basin = _find_columns(nodes, table, _NODE_COLUMNS)
    rows = exported_columns(table) if metrics else _named_texts(table, "key", "label")
    rows |= {"id": identifiers(table, identifier).to_pandas(), "fitness": quantities(table, fitness)}
    if basin is not None:
        rows["basin_size"] = table.numbers(basin) if table.header else quantities(table, basin)
    if _SUMMARY.fullmatch(rows["id"].iloc[-1]):
        raise table.error(len(table) - 1, identifier, "starts a summary, not a node. Delete the line.")
    listing = Listing(pd.DataFrame(rows), table.name, table.lines)
    landscape = assemble(listing, _read_edges(edges, is_ours=metrics is not None), maximise=maximise)
    if metrics:
        restore(landscape, first_values(exported_columns(read_rows(metrics))), nodes.path.name)
    return landscape


def _find_metrics(edges: File, by_path: Mapping[PurePosixPath, File]) -> File | None:
    """The table of metrics that `lonscape export` wrote beside these edges, if it did."""
    found = by_path.get(edges.path.with_name(metrics_name(edges.path.name)))
    return found if found and is_our_metrics(found.content) else None


def _read_edges(file: File, *, is_ours: bool) -> Listing:
    if has_no_data(file) and len(file.content.strip().splitlines()) < 2:
        nothing = pd.DataFrame(columns=list(_EDGE_COLUMNS), dtype="str").astype({"weight": float})
        return Listing(nothing, file.path.name, np.empty(0))
    table = read_rows(file)
    source, target, weight = _find_columns(file, table, _EDGE_COLUMNS)
    rows = {
        "source": identifiers(table, source).to_pandas(),
        "target": identifiers(table, target).to_pandas(),
        "weight": 1.0 if weight is None else quantities(table, weight),
    }
    others = exported_columns(table) if is_ours else _named_texts(table, "kind")
    edges = Listing(pd.DataFrame(others | rows), table.name, table.lines)
    direction = _named_texts(table, "type").get("type")  # as Gephi has it
    return (
        edges if direction is None else edges.both_ways(np.flatnonzero(direction.str.lower() == "undirected"))
    )


def _find_columns(
    file: File, table: Table, columns: dict[str, tuple[str, ...]]
) -> tuple[int, int, int | None]:
    """The two columns that the file must have, and the one that it may."""
    expected = ", ".join(columns)
    first, second, optional = (table.find(*names) for names in columns.values())
    # A comment of two or three words looks like a header.
    is_remark = {first, second, optional} == {None} and file.content.lstrip().startswith(b"#")
    if table.header is None or is_remark:
        require(
            table.width in (2, 3),
            f"{table.name}, line {table.lines[0]} has {table.width} values, not {expected}. "
            "Keep just those, or name the columns in a header.",
        )
        return 0, 1, 2 if table.width == 3 else None
    if first is None or second is None:
        raise LonscapeError(
            f"{table.name}, line {table.lines[0] - 1} is neither data nor a header with {expected}. "
            "Rename its columns, or remove it."
        )
    require(
        optional is not None or table.width != 3 or not table.is_numeric(2) or "weight" not in columns,
        f"{table.name} has a column {table.header[-1]!r} that may be the weight. Name it so, or remove it.",
    )
    return first, second, optional


def _named_texts(table: Table, *names: str) -> dict[str, pd.Series]:
    return {
        name: table.columns[column].to_pandas() for name in names if (column := table.find(name)) is not None
    }
