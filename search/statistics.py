"""Summaries and tests of repeats that assume no distribution, and so take infinite values too."""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

CONFIDENCE = 0.95
# With fewer pairs or repeats, no outcome is rare enough to count at that confidence.
FEWEST_TO_TEST = 6


class MedianInterval(NamedTuple):
    median: float
    low: float
    high: float
    confidence: float  # the least chance that such an interval holds the true median


def median_interval(values: np.ndarray) -> MedianInterval:
    """The narrowest pair of order statistics with that confidence, or else the range. NaN is left out."""
    ordered = np.sort(values[~np.isnan(values)])
    count = len(ordered)
    if not count:
        return MedianInterval(np.nan, np.nan, np.nan, np.nan)
    coverage = 1 - 2 * bdtr(np.arange((count + 1) // 2), count, 0.5)
    trimmed = max(int((coverage >= CONFIDENCE).sum()) - 1, 0)
    return MedianInterval(np.median(ordered), ordered[trimmed], ordered[-1 - trimmed], coverage[trimmed])


class SignTest(NamedTuple):
    lower: int  # pairs in which the first value is the lower
    higher: int
    p_value: float  # two-sided

    @property
    def significant(self) -> bool:
        return self.p_value < 1 - CONFIDENCE


def sign_test(first: np.ndarray, second: np.ndarray) -> SignTest:
    lower, higher = int((first < second).sum()), int((first > second).sum())
    return SignTest(lower, higher, min(2 * float(bdtr(min(lower, higher), lower + higher, 0.5)), 1.0))


def signed_rank_p_value(changes: np.ndarray) -> float:
    """Wilcoxon's two-sided test, exact with ties too. For those SciPy takes seconds, trying every sign."""
    from scipy.stats import rankdata  # slow to import, and the explorer needs only the intervals

    changes = changes[changes != 0]
    doubled_ranks = (2 * rankdata(np.abs(changes))).astype(int)
    smaller_sum = min(doubled_ranks[changes > 0].sum(), doubled_ranks[changes < 0].sum())
    chances = np.zeros(smaller_sum + 1)  # of each sum up to that, under random signs
    chances[0] = 1
    for rank in doubled_ranks:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return min(2 * float(chances.sum()), 1.0)
