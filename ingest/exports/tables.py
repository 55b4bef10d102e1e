"""A landscape as flat tables, which every export is made from."""

import numpy as np
import pandas as pd

from search.errors import require
from search.network.model import Landscape

_FIRST_COLUMNS = ["key", "label", "fitness"]


def node_table(landscape: Landscape) -> pd.DataFrame:
    """The optima. `id` is the row's number: a key such as 0010 would not survive being read as a number."""
    return _numbered(landscape.optima, 0)


def edge_table(landscape: Landscape, edges: str = "both") -> pd.DataFrame:
    kinds = {"transition": landscape.transitions, "escape": landscape.escapes}
    chosen = {kind: table for kind, table in kinds.items() if edges in (kind, "both")}
    require(chosen, f"There are no {edges!r} edges. Choose from transition, escape and both.")
    require(
        any(map(len, chosen.values())) or not any(map(len, kinds.values())),
        f"The landscape has no {edges} edges. Leave out --edges to get those that it has.",
    )
    return _stacked(chosen, ["source", "target", "weight"])


def solution_table(landscape: Landscape) -> pd.DataFrame:
    """The solutions that are not optima, numbered on from them."""
    return _numbered(landscape.members, len(landscape.optima))


def move_table(landscape: Landscape) -> pd.DataFrame:
    return _stacked({"step": landscape.steps, "neighbour": landscape.neighbours}, ["source", "target"])


def property_table(landscape: Landscape) -> pd.DataFrame:
    """One row, so that those of several landscapes stack."""
    properties = {"kind": landscape.kind, "maximise": landscape.maximise} | landscape.properties
    names = sorted(properties, key=lambda name: (name != "name", name))
    return pd.DataFrame([{name: properties[name] for name in names if properties[name] is not None}])


def _numbered(solutions: pd.DataFrame, first: int) -> pd.DataFrame:
    others = sorted(set(solutions.columns) - {"id", *_FIRST_COLUMNS})
    numbered = solutions.assign(id=np.arange(first, first + len(solutions)))
    return numbered.reindex(columns=["id", *_FIRST_COLUMNS, *others])


def _stacked(tables: dict[str, pd.DataFrame], first: list[str]) -> pd.DataFrame:
    # In the store's order, so that a landscape exports alike before and after it is saved
    order = ["source", "target", "move"]
    labelled = [
        table.sort_values([name for name in order if name in table]).assign(kind=kind)
        for kind, table in tables.items()
    ]
    stacked = pd.concat([table for table in labelled if len(table)] or labelled[:1], ignore_index=True)
    return stacked[[*first, "kind", *sorted(set(stacked.columns) - {"kind", *first})]]
