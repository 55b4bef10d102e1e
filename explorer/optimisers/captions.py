"""How to read each of the study's figures and tables, on the page and in the report."""

import pandas as pd

from search.continuous.analysis.traps import PLATEAU_ERROR
from search.continuous.analysis.units import unit_of
from search.continuous.optimisers.trial import SUCCESS_ERROR

SWEEP = (
    f"A run succeeds when its error falls below {SUCCESS_ERROR}. The expected running time is all the "
    "evaluations spent before success or giving up, per success; it has a gap where no run succeeded. "
    "Where all runs fail or all succeed, the interval is wide, as an untried instance might differ."
)
RADAR = (
    "Each axis shows how little an optimiser's mean error varies along one sweep. The most affected is at "
    "the centre, so a larger area is a more robust optimiser. One that is always bad looks robust too."
)
PROGRESS = (
    "Left: the band holds the middle half of the runs, and errors below 1e-8 are drawn at 1e-8. Right: "
    "the share of 40 targets, from 0.63 to 1e-8 on a log scale, that the average run has reached."
)
PAIRS = (
    "The chance that a run of the row's optimiser ends lower than one of the column's on the same landscape, "
    "with ties as half. A star and a colour mark p < 0.05 after Holm's correction for all the pairs."
)
OUTCOMES = (
    "A run ends in the basin of its best point. A trapped run needed more exploration, and one that "
    "stopped short in the global basin needed finer steps. "
    f"One whose error stayed at {PLATEAU_ERROR} or more never left the plateau."
)
TRAPS = (
    "The local optimum that holds most of each optimiser's runs. Of several that hold as many, "
    "the one with the smallest basin."
)

SUMMARY_HEADINGS = {
    "algorithm": "optimiser",
    "runs": "runs",
    "mean_error": "mean error",
    "mean_error_low": "from",
    "mean_error_high": "to",
    "error_deviation": "deviation",
    "median_error": "median",
    "success_rate": "success",
    "success_rate_low": "from ",
    "success_rate_high": "to ",
    "expected_running_time": "ERT",
}
TRAP_HEADINGS = {
    "algorithm": "optimiser",
    "landscape": "landscape",
    "optimum": "optimum",
    "optimum_error": "its error",
    "basin_size": "its share of the box",
    "runs_trapped": "runs trapped",
}


def intervals(runs: pd.DataFrame) -> str:
    """What the intervals and tests on these runs rest on."""
    if unit_of(runs) == "instance":
        return (
            f"Intervals are 95%. They and the tests take the {runs['instance'].nunique()} instances as "
            "the independent units, since runs on one landscape are alike."
        )
    return "Intervals are 95%. With one instance, they and the tests hold for its landscapes alone."
