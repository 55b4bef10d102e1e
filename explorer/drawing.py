"""What is drawn of a stored network: which optima and edges, merged or not, and in which groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ingest.store.views import EdgeChoice
from search.network.model import Properties

EDGE_TITLES = {
    "transition": "Transition",
    "escape": "Escape",
    "monotonic": "Monotonic",
    "compressed": "Compressed",
}
_NAMED_FUNNELS = 5


def edge_models(landscape: Properties) -> list[str]:
    """The keys of `EDGE_TITLES` that this landscape has. Its structure was measured on the first."""
    escapes = bool(landscape.get("escape_edges"))
    transitions = bool(landscape.get("transitions")) or not escapes
    return ["transition"] * transitions + ["escape"] * escapes + ["monotonic", "compressed"]


def edge_choice(landscape: Properties, model: str, *, merge_functions: bool = False) -> EdgeChoice:
    merged_by = "plateau" if model == "compressed" else "function_class" if merge_functions else None
    if model in ("monotonic", "compressed"):
        return EdgeChoice(landscape["funnel_edges"], monotonic=True, merged_by=merged_by)
    return EdgeChoice("escape" if model == "escape" else "transition", merged_by=merged_by)


def edge_count(landscape: Properties, choice: EdgeChoice) -> int | None:
    """How many directed edges there are in all, where that is stored."""
    if choice.merged_by:
        return landscape["compressed_edges"] if choice.merged_by == "plateau" else None
    if choice.monotonic:
        return landscape["monotonic_edges"]
    return landscape["escape_edges" if choice.model == "escape" else "transitions"]


@dataclass(frozen=True)
class Nodes:
    """One row for each node drawn. A merged node stands for its optima, and has the `number` of one."""

    table: pd.DataFrame
    ends: pd.Index  # what the store's edges call each row
    row_of: pd.Series  # by an optimum's number

    @classmethod
    def of(cls, optima: pd.DataFrame, merged_by: str | None) -> "Nodes":
        """`optima` is indexed by number."""
        table = optima.reset_index()
        if not merged_by:
            return cls(table, optima.index, pd.Series(range(len(optima)), optima.index))
        # Hits first, then the shortest label, which for a formula is its simplest spelling.
        ranked = table.iloc[np.lexsort((table["label"].str.len(), ~table["hit"].astype(bool)))]
        groups = ranked.groupby(merged_by)
        merged, sizes = groups.first(), groups.size()
        merged["basin_size"] = groups["basin_size"].sum(min_count=1)
        merged["sink"] = groups["sink"].all()
        if "hops_to_best" in merged:
            merged["hops_to_best"] = groups["hops_to_best"].min()
        merged["label"] += [f" and {size - 1:,} more" if size > 1 else "" for size in sizes]
        rows = pd.Series(merged.index.get_indexer(optima[merged_by]), optima.index)
        return cls(merged.reset_index(), merged.index, rows)

    def edges(self, stored: pd.DataFrame) -> pd.DataFrame:
        """The edges between drawn nodes, once each, with rows as their ends."""
        edges = stored.drop_duplicates(["source", "target"])
        source, target = (self.ends.get_indexer(edges[end]) for end in ("source", "target"))
        return edges.assign(source=source, target=target)[(source >= 0) & (target >= 0)]

    def route(self, numbers: pd.Series) -> list[int]:
        """The rows that a way through these optima passes."""
        return self.row_of.reindex(numbers).dropna().astype(int).tolist()


def funnel_groups(nodes: pd.DataFrame) -> pd.Categorical:
    """Whether each node can descend to a hit and, if not, in which of the largest funnels it ends."""
    trapped = nodes["funnel"].where(~nodes["in_global_funnel"].astype(bool))
    largest = trapped.value_counts().index[:_NAMED_FUNNELS]
    names = {funnel: f"Funnel {int(funnel)}" for funnel in largest}
    groups = [
        "Global funnel" if pd.isna(funnel) else names.get(funnel, "Other funnels")
        for funnel in trapped.tolist()
    ]
    return pd.Categorical(groups, ["Global funnel", *names.values(), "Other funnels"])


def algorithm_groups(nodes: pd.DataFrame, algorithms: list[str]) -> pd.Categorical:
    """Which algorithm visited each node of a trajectory network."""
    several = "Several algorithms"
    groups = [visitors[0] if len(visitors) == 1 else several for visitors in nodes["algorithms"]]
    return pd.Categorical(groups, list(dict.fromkeys([*algorithms, several])))
