import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from search.continuous.analysis.comparison import compare_pairs, holm
from search.continuous.analysis.curves import progress
from search.continuous.analysis.summary import resilience, summarise, trends
from search.continuous.analysis.traps import endings, outcome_shares, worst_traps


def table(errors, sweep="ratio"):
    """Runs from a mapping of each algorithm to its errors by value, instance and seed."""
    frames = []
    for algorithm, own in errors.items():
        own = np.array(own, float)
        value, instance, seed = np.indices(own.shape).reshape(3, -1)
        place = {"sweep": sweep, "value": value, "instance": instance, "seed": seed}
        frames.append(pd.DataFrame(place | {"algorithm": algorithm, "error": own.ravel()}))
    runs = pd.concat(frames, ignore_index=True)
    runs["success"] = runs["error"] < 1e-4
    return runs.assign(evaluations=1000, evaluations_to_hit=np.where(runs["success"], 200, np.nan))


def test_the_papers_measures_and_the_expected_running_time():
    errors = [0, 0.5, 0, 0.1, 0, 0.3]
    row, never = summarise(table({"a": np.reshape(errors, (1, 3, 2)), "b": np.ones((1, 3, 2))})).itertuples()
    assert (row.runs, row.success_rate) == (6, 0.5)
    assert (row.mean_error, row.error_deviation) == pytest.approx((0.15, np.std(errors, ddof=1)))
    assert row.expected_running_time == (3 * 200 + 3 * 1000) / 3
    assert row.mean_error_high == pytest.approx(
        stats.ttest_1samp([0.25, 0.05, 0.15], 0).confidence_interval().high
    )
    assert never.expected_running_time == np.inf
    assert never.success_rate_low == 0 < never.success_rate_high


def test_repeating_runs_on_the_same_instances_does_not_narrow_an_interval():
    by_instance = np.random.default_rng(0).uniform(0.3, 0.6, (1, 8, 1))
    few, many = (summarise(table({"a": by_instance.repeat(count, axis=2)})) for count in (2, 50))
    for column in ("mean_error_low", "mean_error_high", "success_rate_high"):
        assert many[column][0] == pytest.approx(few[column][0])


def test_with_one_instance_the_runs_are_the_units():
    errors = np.random.default_rng(0).uniform(0.3, 0.6, 30)
    [row] = summarise(table({"a": [[errors]]})).itertuples()
    assert (row.mean_error_low, row.mean_error_high) == pytest.approx(
        stats.ttest_1samp(errors, 0).confidence_interval()
    )


def test_intervals_cover_the_truth_when_instances_differ():
    random = np.random.default_rng(1)
    rates = random.beta(1, 1, (1000, 10, 1))  # a thousand studies, whose true success rate is a half
    summary = summarise(table({"a": np.where(random.random((1000, 10, 10)) < rates, 0, 0.8)}))
    for measure, truth in [("success_rate", 0.5), ("mean_error", 0.4), ("expected_running_time", 1200)]:
        covered = (summary[f"{measure}_low"] <= truth) & (truth <= summary[f"{measure}_high"])
        assert 0.93 <= covered.mean() <= 0.99, measure


def test_pairs_are_not_fooled_by_lucky_instances():
    random, ours, naive = np.random.default_rng(2), [], []
    for _ in range(100):
        # Neither is better, but each suits some instances.
        a, b = random.uniform(0, 0.8, (2, 1, 10, 1)) + random.uniform(0, 0.2, (2, 1, 10, 10))
        ours.append(compare_pairs(table({"a": a, "b": b}))["significant"][0])
        naive.append(stats.mannwhitneyu(a.ravel(), b.ravel()).pvalue < 0.05)
    assert np.mean(ours) <= 0.1 and np.mean(naive) > 0.3


@pytest.mark.parametrize("shape", [(2, 10, 5), (2, 1, 50)])
def test_pairs_find_a_real_difference_and_only_that(shape):
    errors = np.random.default_rng(3).uniform(0.1, 0.5, (3, *shape))
    pairs = compare_pairs(table({"a": errors[0], "b": errors[1] + 0.2, "c": errors[2]}))
    assert pairs["significant"].tolist() == [True, False, True]
    assert pairs["superiority"].tolist() == pytest.approx([0.875, 0.5, 0.125], abs=0.1)


def test_superiority_counts_ties_as_half_and_rounding_as_a_tie():
    a, b = [1e-12, 0.2, 0.3], [0, 0.3, 0.9]
    wins = [(x < y) + (x == y) / 2 for x, y in itertools.product([0, 0.2, 0.3], b)]
    assert compare_pairs(table({"a": [[a, a]], "b": [[b, b]]}))["superiority"][0] == pytest.approx(
        np.mean(wins)
    )


def test_holms_correction():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6, 0.005])).tolist() == pytest.approx(
        [0.09, 0.04, 0.09, 0.6, 0.025]
    )


def test_the_most_affected_optimiser_has_no_resilience():
    along = np.array([0.0, 0.2, 0.4]).reshape(3, 1, 1)
    runs = pd.concat(
        [table({"a": along, "b": along / 4, "c": along * 0}), table({"a": along[:1]}, "boundary")]
    )
    found = resilience(summarise(runs))
    assert found["variation"].tolist() == pytest.approx([0.2, 0.05, 0])
    assert found["resilience"].tolist() == pytest.approx([0, 0.75, 1])


def test_a_trend_is_measured_within_each_instance():
    offsets, slopes = np.array([0.1, 0.7, 0.4]), np.array([0.01, 0.012, 0.011])
    errors = (offsets + slopes * np.arange(4)[:, None])[..., None]
    found = trends(table({"a": errors}), "error").loc["a"]
    assert found.tolist() == pytest.approx([0.011, *stats.ttest_1samp(slopes, 0).confidence_interval()])


def test_the_ecdf_counts_pairs_of_a_run_and_a_target():
    runs = table({"a": [[[0], [0]]]}).assign(curve=[[1.0, 1.1e-4, 0.0], [1.0, 1.0, 0.9e-4]])
    found = progress(runs, [1, 10, 100])
    assert found["targets_reached"].tolist() == pytest.approx([0, 19 / 80, 60 / 80])
    assert found["median_error"].tolist() == pytest.approx([1, 0.500055, 0.45e-4])


def test_a_run_on_the_plateau_is_not_trapped():
    runs = table({"a": [[[0, 0.01, 0.6, 0.6, 0.8, 1, 1, 1]]], "b": [[[0] * 8]]}).assign(landscape="one")
    peaks = pd.Series([0, 0, 2, 2, 1, 1, 1, 1] + [0] * 8)
    runs = runs.assign(
        optimum="peak-" + peaks.astype(str), optimum_error=peaks.map([0, 0.8, 0.6].__getitem__)
    )
    assert outcome_shares(runs).iloc[0].tolist() == ["a", 1 / 8, 1 / 8, 3 / 8, 3 / 8]
    traps = worst_traps(runs.assign(basin_size=0.3))
    assert traps[["algorithm", "optimum", "runs_trapped"]].to_numpy().tolist() == [["a", "peak-2", 2]]
    assert endings(runs).loc["a"].to_dict() == {"peak-0": 2, "peak-2": 2, "peak-1": 1, "lost": 3}
