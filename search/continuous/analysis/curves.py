"""How optimisers progress through their budget."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from search.continuous.analysis.units import critical_value, unit_of

# Five to a decade, from 1e-8 to just below the plateau at 1, which every run starts by reaching.
TARGETS = 10.0 ** (np.arange(-40, 0) / 5)


def progress(runs: pd.DataFrame, evaluations: Sequence[int]) -> pd.DataFrame:
    """For each algorithm after each count of evaluations: the quartiles of its best error, and the ECDF.

    `targets_reached` is the share of the pairs of a run and a target in which the error is below the target.
    """
    unit, tables = unit_of(runs), []
    for algorithm, own in runs.groupby("algorithm", sort=False):
        curves = np.array(own["curve"].tolist())
        reached = pd.DataFrame(1 - np.searchsorted(TARGETS, curves, side="right") / len(TARGETS))
        by_unit = reached.groupby(own[unit].to_numpy()).mean()
        share, margin = reached.mean(), critical_value(len(by_unit)) * by_unit.sem()
        lower, median, upper = np.quantile(curves, [0.25, 0.5, 0.75], axis=0)
        columns = {
            "algorithm": algorithm,
            "evaluations": evaluations,
            "median_error": median,
            "lower_quartile": lower,
            "upper_quartile": upper,
            "targets_reached": share,
            "targets_reached_low": (share - margin).clip(lower=0),
            "targets_reached_high": (share + margin).clip(upper=1),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
