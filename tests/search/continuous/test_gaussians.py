from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.slices import slice_through
from tests.search.continuous.gaussian_examples import log_heights, reference_landscape


def test_the_reference_check_points_are_reproduced(reference):
    gaussians, checks = reference_landscape(reference)
    errors = gaussians.errors([check["x"] for check in checks])
    np.testing.assert_allclose(errors, [check["error"] for check in checks], rtol=0, atol=1e-14)


@pytest.mark.parametrize("dimension", [*range(1, 13), 31])
@pytest.mark.parametrize("local_optima", [0, 3, 4, 9])
def test_errors_are_those_of_the_formula(dimension, local_optima):
    gaussians = generate(Characteristics(local_optima, dimension=dimension), seed=dimension)
    noise = np.random.default_rng(0).normal(size=(7, *gaussians.means.shape))
    points = (gaussians.means + noise * np.geomspace(0.01, 10, 7)[:, None, None]).reshape(-1, dimension)
    expected = 1 - np.exp(log_heights(gaussians, points).max(axis=1))
    np.testing.assert_allclose(gaussians.errors(points), expected, rtol=0, atol=1e-12)


def test_the_error_is_exactly_zero_at_the_global_optimum_and_one_on_the_plateau():
    gaussians = generate(Characteristics(0, boundary=1e4, smoothness=1e4), seed=1)
    assert gaussians.errors([gaussians.means[0], gaussians.means[0] + 100]).tolist() == [0.0, 1.0]


def test_peaks_are_drawn_from_the_stated_distributions():
    gaussians = generate(Characteristics(999, ratio=0.7, boundary=40, smoothness=20), seed=0)
    variances, axes = np.linalg.eigh(np.linalg.inv(gaussians.precisions))
    # An ellipse has an axis in every quarter turn, so its angle is known up to one.
    angles = (np.arctan2(axes[:, 1, 0], axes[:, 0, 0]) + np.pi / 4) % (np.pi / 2)
    assert gaussians.heights[0] == 1
    for values, low, width in [
        (gaussians.heights[1:], 0, 0.7),
        (gaussians.means, 0, 40),
        (variances, 0.05, 2),
        (angles, 0, np.pi / 2),
    ]:
        assert low <= values.min() and values.max() <= low + width
        assert stats.kstest(values.ravel(), stats.uniform(low, width).cdf).pvalue > 0.001


def test_a_sweep_changes_only_its_own_characteristic():
    usual = Characteristics(dimension=3)
    base = generate(usual, 5)

    def changed(**change):
        return generate(replace(usual, **change), 5)

    more, higher, wider = changed(local_optima=9), changed(ratio=0.9), changed(boundary=60, smoothness=30)
    for part in ("means", "precisions", "heights"):
        np.testing.assert_array_equal(getattr(more, part)[:4], getattr(base, part))
    np.testing.assert_allclose(higher.heights[1:], base.heights[1:] * 1.8)
    np.testing.assert_array_equal(higher.precisions, base.precisions)
    np.testing.assert_allclose(wider.means, base.means * 2)
    np.testing.assert_allclose(wider.precisions, base.precisions)
    np.testing.assert_array_equal(changed(dimension=7).means[:, :3], base.means)
    assert not np.isin(generate(usual, 6).means, base.means).any()


def test_a_slice_holds_the_other_coordinates_still():
    gaussians = generate(Characteristics(dimension=4, boundary=5, smoothness=2), 0)
    cut = slice_through(gaussians, gaussians.means[0], (3, 1))
    point = gaussians.means[0].copy()
    point[[3, 1]] = cut.ticks[[20, 150]]
    assert cut.errors[150, 20] == gaussians.errors([point])[0] < 1
    assert cut.basins.flat[cut.errors.argmin()] == 0
