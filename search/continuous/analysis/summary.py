"""The paper's measures of an optimiser, with intervals, and its expected running time."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from search.continuous.analysis.units import critical_value, unit_of

SETTING = ("sweep", "value", "algorithm")


def summarise(runs: pd.DataFrame, by: Sequence[str] = SETTING) -> pd.DataFrame:
    """A row for each group of runs. Columns that end in `_low` and `_high` bound an interval."""
    by = list(by)
    runs = runs.assign(cost=runs["evaluations_to_hit"].fillna(runs["evaluations"]).astype(float))
    groups = runs.groupby(by, sort=False)
    table = groups["error"].agg(runs="size", mean_error="mean", error_deviation="std", median_error="median")
    unit_means = runs.groupby([*by, unit_of(runs)], sort=False)[["error", "success", "cost"]].mean()
    units = unit_means.groupby(level=by, sort=False)
    means, standard_errors, t = units.mean(), units.sem(), critical_value(units.size())

    margin = t * standard_errors["error"]
    table["mean_error_low"] = (table["mean_error"] - margin).clip(lower=0)
    table["mean_error_high"] = (table["mean_error"] + margin).clip(upper=1)

    table["success_rate"] = rate = groups["success"].mean()
    # As many independent runs as would give the variance seen between units. If all runs agree, the
    # data cannot show how alike a unit's runs are, so each unit counts once.
    effective = np.minimum(rate * (1 - rate) / standard_errors["success"] ** 2, table["runs"])
    table["success_rate_low"], table["success_rate_high"] = _wilson(rate, effective.fillna(units.size()), t)

    table["expected_running_time"] = expected = means["cost"] / means["success"]
    # The delta method, on the logarithm of that ratio.
    shares = unit_means / units.transform("mean")
    factor = np.exp(t * (shares["cost"] - shares["success"]).groupby(level=by, sort=False).sem())
    table["expected_running_time_low"], table["expected_running_time_high"] = (
        expected / factor,
        expected * factor,
    )
    return table.reset_index()


def _wilson(rate: pd.Series, count: pd.Series, t: np.ndarray) -> tuple[pd.Series, pd.Series]:
    pull = t**2 / count
    centre = (rate + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return (centre - margin).clip(0, rate), (centre + margin).clip(rate, 1)


def resilience(summary: pd.DataFrame) -> pd.DataFrame:
    """For each sweep of several values: how far each optimiser's mean error varies along it.

    `resilience` is 0 for the most affected optimiser, and 1 for one that the sweep does not affect.
    """
    table = summary.groupby(["sweep", "algorithm"], sort=False)["mean_error"].std().dropna()
    most = table.groupby(level="sweep", sort=False).transform("max")
    return pd.DataFrame({"variation": table, "resilience": (1 - table / most).fillna(1.0)}).reset_index()


def trends(runs: pd.DataFrame, measure: str) -> pd.DataFrame:
    """By algorithm, the least-squares slope of `error` or `success` along one sweep, with its interval."""
    means = runs.pivot_table(measure, index=["algorithm", unit_of(runs)], columns="value").dropna()
    centred = means.columns.to_numpy(float) - means.columns.to_numpy(float).mean()
    # Subtracting the first value leaves the slope as it is, and makes a flat line's exactly zero.
    rises = means.sub(means.iloc[:, 0], axis=0)
    slopes = (rises @ centred / (centred @ centred)).groupby(level="algorithm")
    slope, margin = slopes.mean(), critical_value(slopes.size()) * slopes.sem()
    return pd.DataFrame({"slope": slope, "slope_low": slope - margin, "slope_high": slope + margin})
