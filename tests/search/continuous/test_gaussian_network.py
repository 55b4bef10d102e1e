import numpy as np
import pytest
from scipy import integrate, optimize, stats

from search.continuous.basins import basins_of, visible_peaks
from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.network import Sampling, gaussian_network
from tests.search.continuous.gaussian_examples import log_heights, round_peaks


def walk_in_small_steps(gaussians, points, step):
    points = points.copy()
    for _ in range(round(3 * gaussians.boundary / step)):
        leaders = log_heights(gaussians, points).argmax(axis=1)
        headings = gaussians.means[leaders] - points
        points += headings * step / np.maximum(np.linalg.norm(headings, axis=1, keepdims=True), step)
    return leaders


@pytest.mark.parametrize("dimension", [1, 2, 5])
def test_basins_are_those_of_a_walk_in_small_steps(dimension):
    gaussians = generate(Characteristics(9, 0.9, dimension, boundary=10, smoothness=3), seed=2)
    points = np.random.default_rng(0).uniform(0, 10, (200, dimension))
    basins = basins_of(gaussians, points)
    assert (basins == walk_in_small_steps(gaussians, points, 0.02)).mean() >= 0.99
    assert (basins != log_heights(gaussians, points).argmax(axis=1)).any(), "no walk had to turn"
    assert set(basins) <= set(visible_peaks(gaussians))


def test_basins_are_found_where_every_peak_underflows():
    gaussians = round_peaks(1e4, [[1000], [9000]], [0.05, 0.05], [1, 0.5])
    assert basins_of(gaussians, np.array([[4000.0], [6000.0]])).tolist() == [0, 1]


def test_a_covered_peak_is_no_optimum():
    gaussians = round_peaks(30, [[10, 10], [10.5, 10], [25, 25], [3, 25]], [2, 1, 1, 1], [1, 0.3, 0.2, 0.4])
    landscape = gaussian_network(gaussians, Sampling())
    assert landscape.optima["key"].tolist() == ["peak-0", "peak-3", "peak-2"]
    assert landscape.optima["fitness"].tolist() == pytest.approx([0, 0.6, 0.8])
    assert landscape.optima["basin_size"].sum() == pytest.approx(1)
    assert landscape.properties["hidden_optima"] == 1
    assert landscape.properties["realised_ratio"] == pytest.approx(0.3)


def test_basin_sizes_and_transitions_are_those_of_the_integrals():
    gaussians = round_peaks(10, [[2], [7]], [1, 1], [1, 0.5])
    border = optimize.brentq(lambda x: np.diff(log_heights(gaussians, [[x]])).item(), 2, 7)
    landscape = gaussian_network(gaussians, Sampling(2**15, transition_step=0.1))
    assert landscape.optima["basin_size"].tolist() == pytest.approx([border / 10, 1 - border / 10], abs=1e-4)
    expected = [integrate.quad(stats.norm.sf, 0, width)[0] / width for width in (border, 10 - border)]
    edges = landscape.transitions.sort_values("source")
    assert edges[["source", "target"]].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert edges["weight"].tolist() == pytest.approx(expected, rel=0.02)
