"""Which of two optimisers does better, and whether chance could explain it."""

import itertools

import numpy as np
import pandas as pd
from scipy.special import stdtr
from scipy.stats import rankdata

from search.continuous.analysis.units import CONFIDENCE, unit_of

# Lower errors count as equal: beyond it, optimisers would be ranked by their rounding.
FINEST_ERROR = 1e-8

_COLUMNS = ["first", "second", "superiority", "units", "p_value"]


def compare_pairs(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair of algorithms, with Holm's correction across the rows.

    `superiority` is the chance that a run of the first beats a run of the second on the same landscape,
    with ties as half (Vargha and Delaney's A). Its mean in each unit is tested against a half.
    """
    unit, algorithms = unit_of(runs), list(runs["algorithm"].unique())
    cell = list(dict.fromkeys([unit, "instance", "sweep", "value"]))
    wide = runs.pivot(
        index=cell, columns="algorithm" if unit == "seed" else ["algorithm", "seed"], values="error"
    )
    errors = {
        name: np.maximum(wide[name].to_numpy().reshape(len(wide), -1), FINEST_ERROR) for name in algorithms
    }
    rows = []
    for first, second in itertools.combinations(algorithms, 2):
        count = errors[first].shape[1]
        ranks = rankdata(np.hstack([errors[first], errors[second]]), axis=1)
        wins = (ranks[:, count:].mean(axis=1) - (count + 1) / 2) / count
        by_unit = pd.Series(wins, wide.index).groupby(level=unit).mean()
        # Units that happen to agree exactly must not pass for certainty, so the variance is at least
        # what chance alone gives in a rank-sum test.
        by_chance = (2 * count + 1) / (12 * count**2) * len(by_unit) / len(wide)
        t = abs(by_unit.mean() - 0.5) / np.sqrt(np.maximum(by_unit.var(), by_chance) / len(by_unit))
        rows.append((first, second, by_unit.mean(), len(by_unit), 2 * stdtr(len(by_unit) - 1, -t)))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table["adjusted_p_value"] = holm(table["p_value"].to_numpy(float))
    table["significant"] = table["adjusted_p_value"] < 1 - CONFIDENCE
    return table


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)
