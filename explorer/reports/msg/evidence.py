"""The few kinds of test that the paper's claims need, each on one sweep of a study."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from explorer.reports.document import Claim, Verdict
from explorer.wording import number
from search.continuous.analysis.summary import resilience, summarise, trends
from search.continuous.characteristics import SWEEPS
from search.continuous.optimisers.catalogue import TITLES


class Finding(NamedTuple):
    test: str
    measured: str
    passed: Sequence[bool]  # for each part of the claim
    settled: bool = True  # False if the data can tell neither way

    def claim(self, statement: str) -> Claim:
        return Claim(
            statement, self.test, self.measured, Verdict.of(*self.passed) if self.settled else Verdict.OPEN
        )


class Evidence:
    """The runs of the paper's eight optimisers, in those sweeps that have all of them at all its values."""

    def __init__(self, runs: pd.DataFrame) -> None:
        ours = runs[runs["algorithm"].isin(TITLES)]
        self._runs = {}
        for sweep, values in SWEEPS.items():
            own = ours[(ours["sweep"] == sweep) & ours["value"].isin(values)]
            if own.groupby(["value", "algorithm"]).ngroups == len(values) * len(TITLES):
                self._runs[sweep] = own

    def covers(self, sweeps: Sequence[str]) -> bool:
        return self._runs.keys() >= set(sweeps)

    @cached_property
    def _summary(self) -> pd.DataFrame:
        return summarise(pd.concat(self._runs.values()))

    def table(self, sweep: str, measure: str) -> pd.DataFrame:
        """A row for each value of the sweep, and a column for each optimiser."""
        own = self._summary[self._summary["sweep"] == sweep]
        return own.pivot(index="value", columns="algorithm", values=measure)[list(TITLES)]

    def radar(self, measure: str) -> pd.DataFrame:
        """`resilience` or `variation`: a row for each sweep, and a column for each optimiser."""
        return resilience(self._summary).pivot(index="sweep", columns="algorithm", values=measure)

    def trend(self, sweep: str, measure: str, algorithms: Sequence[str], *, rises: bool) -> Finding:
        slopes = trends(self._runs[sweep], measure).loc[list(algorithms)]
        up, down = slopes["slope_low"] > 0, slopes["slope_high"] < 0
        subject = "error" if measure == "error" else "the success rate"
        return Finding(
            f"The 95% interval of the slope of {subject} lies {'above' if rises else 'below'} 0.",
            "; ".join(
                f"{name} {slope:+.2g} ({number(low, 2)} to {number(high, 2)})"
                for name, slope, low, high in slopes.itertuples()
            ),
            list(up if rises else down),
            (up | down).any(),
        )


def listed(values: pd.Series, style: str = ".2g") -> str:
    return ", ".join(f"{str(name).replace('_', ' ')} {value:{style}}" for name, value in values.items())


def leading(values: pd.Series, names: Sequence[str], test: str, *, lowest: bool = False) -> Finding:
    """Each of `names` must be among as many of the highest values, or of the lowest. A tie counts."""
    ranks = values.rank(method="min", ascending=lowest)
    ordered = values.sort_values(ascending=lowest)
    shown = ordered[ordered.index.isin([*ordered.index[: len(names) + 1], *names])]
    return Finding(test, listed(shown), [ranks[name] <= len(names) for name in names])


def near(values: pd.Series, quoted: Sequence[float], subject: str) -> Finding:
    """The paper's figures come from one landscape, which we do not have, so the tolerance is wide."""
    return Finding(
        f"{subject} is within a factor of 2 of the paper's figure.",
        listed(values),
        [figure / 2 <= value <= figure * 2 for value, figure in zip(values, quoted, strict=True)],
    )
