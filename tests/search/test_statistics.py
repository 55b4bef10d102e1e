import numpy as np
import pytest
from scipy.stats import binomtest, quantile_test, wilcoxon

from search.statistics import FEWEST_TO_TEST, median_interval, sign_test, signed_rank_p_value


@pytest.mark.parametrize("count", [6, 9, 10, 30, 101])
def test_the_interval_is_scipys(count):
    values = np.random.default_rng(count).exponential(size=count)
    interval = median_interval(values)
    assert (interval.low, interval.high) == tuple(quantile_test(values).confidence_interval(0.95))
    assert interval.median == np.median(values)
    assert interval.confidence >= 0.95


def test_a_few_repeats_give_their_range_with_its_lower_confidence():
    assert median_interval(np.array([3, np.nan, 1, np.inf])) == (3, 1, np.inf, 0.75)
    assert median_interval(np.arange(FEWEST_TO_TEST - 1.0)).confidence < 0.95
    assert np.isnan(median_interval(np.array([np.nan])).median)


def test_the_sign_test_leaves_out_ties_even_infinite_ones():
    first = np.array([1, 1, 1, 1, 1, 1, 1, 1, 5, 2, np.inf])
    second = np.array([2, 2, 2, 2, 2, 2, 2, np.inf, 1, 2, np.inf])
    assert sign_test(first, second) == (8, 1, pytest.approx(binomtest(8, 9).pvalue))
    assert sign_test(first, second).significant
    assert sign_test(first, first) == (0, 0, 1)


@pytest.mark.parametrize("changes", [[1, 1, -1, 2, 2, 5, 0], [-3, -1, -4, -9, 2, -6, -7, -8], [1, -1], [4]])
def test_the_signed_rank_test_is_scipys(changes):
    assert signed_rank_p_value(np.array(changes)) == pytest.approx(wilcoxon(changes).pvalue)


def test_no_change_is_no_evidence():
    assert signed_rank_p_value(np.zeros(9)) == 1
