"""Which landscapes belong together, and which cannot be compared."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from explorer.wording import MEASURES, kind_title
from search.network.correlation import rank_correlation
from search.network.model import Properties

_SAME_ROWS = ["problem", "scaling", "seed", "rows"]
_REPEAT = re.compile(r"/(seed|instance)=\d+(?=/|$)")


def family(name: str) -> str:
    """The name that a landscape shares with its repeats over seeds."""
    return _REPEAT.sub("", name)


def condition(landscape: Properties) -> str:
    """How a landscape was searched, apart from its problem and seed."""
    if "scaling" not in landscape:
        return kind_title(landscape["kind"])
    scaling = "linear scaling" if landscape.get("scaling") == "linear" else "no scaling"
    if landscape["kind"] == "gp":
        return f"GP, {scaling}"
    return scaling + (", extended operators" if landscape.get("operators") == "extended" else "")


def footing(landscape: Properties) -> str:
    """Structure metrics are comparable only between landscapes with the same footing."""
    edges = landscape.get("edge_rule") or landscape.get("structure_edges")
    return f"{'sampled' if landscape.get('sampled') else 'whole'}, {edges} edges"


def caveats(landscapes: Sequence[Properties]) -> list[str]:
    """Why the structure of these landscapes cannot be compared as it stands."""

    def values(key: str) -> list[str]:
        return sorted({each[key] for each in landscapes if each.get(key)})

    found = []
    sampled = sum(bool(each.get("sampled")) for each in landscapes)
    if 0 < sampled < len(landscapes):
        verb = "is" if sampled == 1 else "are"
        found.append(
            f"{sampled:,} of these {verb} sampled, and a sampled network is sparser than a whole one."
        )
    if len(rules := values("edge_rule")) > 1:
        found.append(
            f"The edge rules differ ({', '.join(rules)}): descended finds edges that visited misses."
        )
    if len(values("structure_edges")) > 1:
        found.append("Some are measured on transitions and others on escape edges.")
    if len(kinds := values("kind")) > 1:
        found.append(f"They are of different kinds ({', '.join(kinds)}), with different moves.")
    return found


def relatives(landscape: Properties, library: Sequence[Properties]) -> list[str]:
    """The names of the same problem's other landscapes, one of each family, those that compare best first."""
    by_family = {family(landscape["name"]): landscape}
    for other in library:
        if other.get("nodes") and landscape.get("problem") and other.get("problem") == landscape["problem"]:
            by_family.setdefault(family(other["name"]), other)

    def distance(other: Properties) -> tuple[bool, bool, int]:
        return (
            footing(other) != footing(landscape),
            condition(other) == condition(landscape),
            len(other["name"]),
        )

    return [other["name"] for other in sorted(list(by_family.values())[1:], key=distance)]


def most_telling(library: Sequence[Properties]) -> Properties:
    """The landscape to open on: one with both hits and traps, and with as many edges as stay legible."""

    def appeal(landscape: Properties) -> tuple[int, ...]:
        nodes, edges = landscape.get("nodes", 0), landscape.get("edges", 0)
        plain = landscape["kind"] == "symbolic" and "=" not in landscape["name"]
        return nodes > 0, 1 < nodes <= 300, 0 < landscape.get("hits", 0) < nodes, plain, edges

    return max(library, key=appeal)


def comparison_table(landscapes: Sequence[Properties]) -> pd.DataFrame:
    """Every property, with each landscape's family, condition and footing."""
    return pd.DataFrame(landscapes).assign(
        family=[family(each["name"]) for each in landscapes],
        condition=[condition(each) for each in landscapes],
        footing=[footing(each) for each in landscapes],
    )


def with_difficulty(table: pd.DataFrame, run_success: Mapping[str, float]) -> pd.DataFrame:
    """A search without a hit costs infinitely many evaluations. An equation gets GP's success on its rows."""
    table = table.reindex(columns=table.columns.union([*_SAME_ROWS, "evaluations_to_hit"], sort=False))
    fitted, gp = table["kind"].isin(["symbolic", "gp"]), table["kind"] == "gp"
    cost, own = table["evaluations_to_hit"], table["name"].map(run_success).astype(float)
    rows = [table[column] for column in _SAME_ROWS]
    of_gp = own.where(gp).groupby(rows, dropna=False).transform("mean").where(fitted)
    return table.assign(
        evaluations_to_hit=cost.mask(fitted & cost.isna(), np.inf), run_success=own.fillna(of_gp)
    )


def numeric_metrics(table: pd.DataFrame) -> list[str]:
    return [
        name for name in MEASURES if name in table and pd.api.types.is_any_real_numeric_dtype(table[name])
    ]


def family_medians(table: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """One row for all the repeats of a landscape, so that none counts more than another."""
    groups = table.groupby(["family", "condition", "footing"], sort=False)
    medians = groups[list(dict.fromkeys(columns))].median()
    return medians.assign(name=groups["name"].first(), repeats=groups.size()).reset_index()


def correlations(table: pd.DataFrame, metric: str, difficulty: str) -> pd.DataFrame:
    """Spearman's ρ over family medians, for each footing apart. Infinite difficulty ties for hardest."""
    families = family_medians(table.dropna(subset=[metric, difficulty]), [metric, difficulty])
    rows = [
        (name, len(group), rank_correlation(_ranks(group[metric]), _ranks(group[difficulty])))
        for name, group in families.groupby("footing")
    ]
    return pd.DataFrame(rows, columns=["footing", "families", "correlation"])


def _ranks(values: pd.Series) -> np.ndarray:
    return values.rank().to_numpy()
