"""Checks and numbers a network that a file gives as nodes and edges."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from search.errors import LonscapeError
from search.network.edges import Edges
from search.network.model import Landscape


@dataclass
class Listing:
    """The nodes (id, fitness, ...) or the edges (source, target, weight, ...) of a file."""

    rows: pd.DataFrame
    file: str
    lines: np.ndarray

    def refuse(self, wrong: np.ndarray | pd.Series, complaint: Callable[[pd.Series], str]) -> None:
        """Raise an error about the first row that is `wrong`, if there is one."""
        if wrong.any():
            row = int(np.argmax(wrong))
            raise LonscapeError(f"{self.file}, line {self.lines[row]}: {complaint(self.rows.iloc[row])}")

    def both_ways(self, undirected: Sequence[int] | np.ndarray) -> "Listing":
        """These edges, and the way back along those in the rows `undirected`."""
        back = self.rows.iloc[undirected].query("source != target")
        rows = [self.rows, back.assign(source=back["target"], target=back["source"])]
        return Listing(
            pd.concat(rows, ignore_index=True), self.file, np.append(self.lines, self.lines[back.index])
        )


def assemble(nodes: Listing, edges: Listing, *, maximise: bool) -> Landscape:
    """Edges are transitions unless their `kind` is escape. The weights of parallel ones add up."""
    optima, links = nodes.rows, edges.rows
    nodes.refuse(
        ~np.isfinite(optima["fitness"]),
        lambda node: f"node {node['id'][:60]!r} has no finite fitness. Give it one, or remove the node.",
    )
    if (repeated := optima["id"].duplicated()).any():
        nodes.refuse(
            repeated & ~optima.duplicated(["id", "fitness"]),
            lambda node: f"node {node['id'][:60]!r} is listed again with another fitness. Keep one of them.",
        )
        optima = optima[~repeated].reset_index(drop=True)
    if "basin_size" in optima:
        nodes.refuse(nodes.rows["basin_size"] < 0, lambda _: "the basin size is negative. Correct it.")
    edges.refuse(
        ~(np.isfinite(links["weight"]) & (links["weight"] >= 0)),
        lambda edge: f"an edge cannot weigh {edge['weight']}. Give it a finite weight of 0 or more.",
    )
    links = links.assign(
        **{end: _numbers(edges, end, optima["id"], nodes.file) for end in ("source", "target")}
    )
    is_escape = links["kind"].eq("escape").to_numpy(bool) if "kind" in links else np.zeros(len(links), bool)
    links = links.drop(columns="kind", errors="ignore")

    keys = next(
        optima[name].astype("str")
        for name in ("key", "name", "id")
        if name in optima and optima[name].is_unique and optima[name].notna().all()
    )
    labels = optima["label"].astype("str").fillna(keys) if "label" in optima else keys
    basins = optima["basin_size"] if "basin_size" in optima else pd.Series(np.nan, optima.index)
    if (basins % 1 == 0).all() and basins.max() < 2**53:
        basins = basins.astype("int64")
    optima = optima.drop(columns="id").assign(key=keys, label=labels, basin_size=basins)
    return Landscape(
        "network",
        maximise,
        {"notes": [f"{edges.file} has no edges."]} if links.empty and len(optima) > 1 else {},
        optima=optima,
        transitions=_merged(links[~is_escape]),
        escapes=_merged(links[is_escape]),
    )


def _numbers(edges: Listing, end: str, known: pd.Series, nodes_file: str) -> np.ndarray:
    found = pc.index_in(pa.array(edges.rows[end], pa.large_string()), pa.array(known, pa.large_string()))
    numbers = pc.fill_null(found, -1).to_numpy().astype(np.int64)
    if (unknown := numbers < 0).any():
        # NumPy and pandas write the node 7 as 7.0 in a table that holds other decimals.
        values = pd.Index(pd.to_numeric(known, errors="coerce"))
        if values.is_unique and (np.abs(values) < 2**53).all():
            numbers[unknown] = values.get_indexer(pd.to_numeric(edges.rows[end][unknown], errors="coerce"))
    edges.refuse(
        numbers < 0,
        lambda edge: f"{edge[end][:60]!r} is not a node in {nodes_file}. Add it there, or remove this edge.",
    )
    return numbers


def _merged(links: pd.DataFrame) -> pd.DataFrame:
    merged = Edges.of(links).merged()
    if merged.size < len(links):
        return merged.table()
    # A column may be there for the other kind of edge only.
    unused = [name for name in links.columns if name not in Edges._fields and links[name].isna().all()]
    return links.drop(columns=unused).reset_index(drop=True)
