"""Why runs fail: where each one ended."""

import numpy as np
import pandas as pd

from search.continuous.network import GLOBAL_OPTIMUM

# A run that ends above this has seen only the faint tails of peaks.
PLATEAU_ERROR = 0.999
OUTCOMES = {
    "succeeded": "Succeeded",
    "imprecise": "In the global basin, short of the target",
    "trapped": "Trapped in a local basin",
    "lost": "Never left the plateau",
}


def outcome_of(runs: pd.DataFrame) -> pd.Series:
    """One of OUTCOMES. A run that saw only the plateau is in some basin by chance, and no trap holds it."""
    cases = [runs["success"], runs["error"] >= PLATEAU_ERROR, runs["optimum"] == GLOBAL_OPTIMUM]
    return pd.Series(np.select(cases, ["succeeded", "lost", "imprecise"], "trapped"), runs.index)


def outcome_shares(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each algorithm, with its share of runs for each of OUTCOMES."""
    shares = outcome_of(runs).groupby(runs["algorithm"]).value_counts(normalize=True).unstack(fill_value=0.0)
    shares = shares.reindex(index=runs["algorithm"].unique(), columns=list(OUTCOMES), fill_value=0.0)
    return shares.rename_axis(index="algorithm", columns=None).reset_index()


def worst_traps(runs: pd.DataFrame) -> pd.DataFrame:
    """For each algorithm that was ever trapped, the local optimum that holds most of its runs.

    Of several that hold as many, it is the one with the smallest basin, which chance explains least.
    """
    trap = ["algorithm", "landscape", "optimum", "optimum_error", "basin_size"]
    counts = runs[outcome_of(runs) == "trapped"].groupby(trap).size().rename("runs_trapped").reset_index()
    worst = counts.sort_values(["runs_trapped", "basin_size"], ascending=[False, True])
    order = pd.DataFrame({"algorithm": runs["algorithm"].unique()})
    return order.merge(worst.drop_duplicates("algorithm"))


def endings(runs: pd.DataFrame) -> pd.DataFrame:
    """Of one landscape's runs, how many of each algorithm (rows) ended at each optimum, best first.

    Those that never left the plateau have a last column of their own, `lost`.
    """
    found = runs[outcome_of(runs) != "lost"]
    optima = found.sort_values(["optimum_error", "optimum"])["optimum"].unique()
    places = found["optimum"].reindex(runs.index, fill_value="lost")
    columns = [*optima, *(["lost"] if len(found) < len(runs) else [])]
    return pd.crosstab(runs["algorithm"], places).loc[runs["algorithm"].unique(), columns]
