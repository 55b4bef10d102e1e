"""The DAGP paper's two tables, over whatever is stored, with repeats over seeds as their median."""

import numpy as np
import pandas as pd

from explorer.comparison import family_medians
from explorer.reports.dagp.tables import METRIC_HEADINGS
from search.symbolic import catalogue


def evaluations_table(table: pd.DataFrame) -> pd.DataFrame:
    """Evaluations to a hit, by problem and method: infinite for no hit, and missing for no search.

    Where a method has run with several settings, the one with the shortest name counts: the default.
    """
    fitted = table[table["kind"].isin(["symbolic", "gp"])]
    gp = fitted["kind"] == "gp"
    methods = ("DAGP, " + fitted["condition"]).mask(gp, fitted["condition"])
    families = (
        fitted.assign(method=methods)
        .groupby(["problem", "method", "family"])
        .agg(cost=("evaluations_to_hit", "median"), sampled=("sampled", "any"), repeats=("name", "size"))
        .reset_index()
        .sort_values("family", key=lambda names: names.str.len(), kind="stable")
        .drop_duplicates(["problem", "method"])
    )
    wide = families.pivot(index="problem", columns="method", values="cost")
    order = sorted(wide, key=lambda method: (method[:2], "extended" in method, "linear" in method))
    by_problem = families.groupby("problem")
    wide = wide[order].assign(repeats=by_problem["repeats"].max(), sampled=by_problem["sampled"].any())
    return wide.sort_index(key=_places, kind="stable").rename_axis(columns=None).reset_index()


def metrics_table(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each family of symbolic landscapes. `connected` is the share of its repeats that are."""
    networks = table[table["kind"] == "symbolic"].sort_values("problem", key=_places, kind="stable")
    metrics = networks.reindex(columns=list(METRIC_HEADINGS)).astype(float)
    rows = family_medians(networks.assign(**metrics), list(metrics))
    connected = metrics["connected"].groupby([networks["family"], networks["footing"]]).mean()
    return rows.assign(
        connected=connected.loc[list(zip(rows["family"], rows["footing"], strict=True))].to_numpy()
    )


def _places(problems: pd.Index | pd.Series) -> pd.Index:
    """The catalogue's order, and users' problems after it."""
    known = {name: place for place, name in enumerate(catalogue.expand(["feynman", "bonus"]))}
    return pd.Index([known.get(problem, np.inf) for problem in problems])
