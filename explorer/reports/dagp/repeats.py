"""Medians and intervals over landscapes that differ only in their seed."""

import numpy as np
import pandas as pd

from explorer.reports.dagp.results import Results
from explorer.reports.dagp.tables import COUNTS, IDENTITY, METRIC_HEADINGS
from explorer.reports.document import Table, cell_text
from search.statistics import CONFIDENCE, FEWEST_TO_TEST, MedianInterval, median_interval

REPEATED = {"evaluations_to_hit": "Evaluations to a hit"} | {
    name: METRIC_HEADINGS[name]
    for name in ("nodes", "edges", "clustering", "path_length", "components", "hits")
}
# A path length or a count of evaluations may be missing on one side of a difference.
_COMPARED = ["nodes", "edges", "clustering", "components", "hits"]
_INTERVALS = (
    f"The interval holds the true median with at least {CONFIDENCE:.0%} confidence, whatever the "
    f"distribution; with fewer than {FEWEST_TO_TEST} repeats it is only their range. None is shown where it "
    "is one value."
)


def repeated_networks(results: Results) -> pd.DataFrame:
    networks = results.networks
    return networks[networks.groupby("family")["seed"].transform("size") > 1]


def medians_table(networks: pd.DataFrame) -> Table:
    rows = []
    networks = networks.fillna({"evaluations_to_hit": np.inf})
    for (equation, scaling, rule), repeats in networks.groupby(IDENTITY[:3], sort=False):
        row = {"equation": equation, "scaling": scaling, "edge_rule": rule, "repeats": len(repeats)}
        row |= {"solved": (repeats["hits"] > 0).sum(), "connected": repeats["connected"].sum()}
        row |= {"sampled": repeats["sampled"].any()}
        for metric in REPEATED:
            row |= _columns(metric, median_interval(repeats[metric].to_numpy(float)))
        rows.append(row)
    counts = ["equation", "scaling", "edge_rule", "repeats", "solved", "connected"]
    return Table(
        "repeats",
        "Medians and intervals",
        pd.DataFrame(rows),
        f"{_INTERVALS} A repeat with no hit counts as ∞ evaluations, and ℓ is over the connected repeats.",
        {name: name.replace("_", " ").capitalize() for name in counts} | REPEATED | {"sampled": "Sampled"},
    )


def effects_table(networks: pd.DataFrame) -> Table:
    rows = []
    for (equation, rule), repeats in networks.groupby(["equation", "edge_rule"], sort=False):
        none, linear = (
            repeats[repeats["scaling"] == scaling].set_index("seed")[_COMPARED]
            for scaling in ("none", "linear")
        )
        changes = (linear - none).dropna()
        if len(changes) < 2:
            continue
        row = {"equation": equation, "edge_rule": rule, "repeats": len(changes)}
        beyond_luck = []
        for metric in _COMPARED:
            change = median_interval(changes[metric].to_numpy(float).round(12))
            row |= _columns(metric, change)
            if change.confidence >= CONFIDENCE and not change.low <= 0 <= change.high:
                beyond_luck.append(metric)
        rows.append(
            row | {"beyond_luck": ", ".join(beyond_luck) or None, "sampled": repeats["sampled"].any()}
        )
    headings = {"equation": "Equation", "edge_rule": "Edge rule", "repeats": "Repeats"}
    headings |= {name: REPEATED[name] for name in _COMPARED} | {
        "beyond_luck": "Beyond luck",
        "sampled": "Sampled",
    }
    return Table(
        "scaling-effects",
        "What linear scaling changes",
        pd.DataFrame(rows) if rows else pd.DataFrame(columns=list(headings)),
        "The value with scaling less the value without, on the same rows. A change is beyond luck when its "
        f"interval excludes 0; each is judged alone, so expect up to 1 in 20 by chance. {_INTERVALS}",
        headings,
    )


def every_repeat_table(networks: pd.DataFrame) -> Table:
    rows = networks[[*IDENTITY, *COUNTS, *METRIC_HEADINGS, "sampled", "edge_coverage", "name"]]
    headings = (
        {name: name.replace("_", " ").capitalize() for name in IDENTITY} | REPEATED | {"sampled": "Sampled"}
    )
    return Table("every-repeat", "Every repeat", rows, headings=headings, folded=True)


def _columns(metric: str, interval: MedianInterval) -> dict[str, object]:
    median, low, high = map(cell_text, interval[:3])
    text = median if low == high else f"{median} ({low} to {high})"
    return {metric: text} | {f"{metric}_{part}": value for part, value in interval._asdict().items()}
