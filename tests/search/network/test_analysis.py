import itertools
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr

from search.network.analysis import analyse
from search.network.completeness import completeness
from search.network.correlation import correlation
from search.network.definitions import METRICS, OPTIMUM_METRICS
from search.network.ties import fitness_levels
from tests.search.network.networks import fitness_and_edges, network, random_pairs


@pytest.mark.parametrize(
    ("fitness", "options", "levels"),
    [
        ([0.3, 0.1 + 0.2, 0.2], {}, [1, 1, 0]),
        ([0.3, 0.1 + 0.2, 0.2], {"maximise": True}, [0, 0, 1]),
        ([2**52, 2**52 + 1], {}, [0, 1]),
        ([1e9 + 0.0001, 1e9 + 0.0002], {}, [0, 1]),
        ([1e-300, 2e-300, 0.0, -0.0], {}, [1, 2, 0, 0]),
        ([np.nan, 1, np.inf, -np.inf, -np.inf], {}, [2, 1, 2, 0, 0]),
        ([0.0, 0.06, 0.12, 0.18, 0.24], {"absolute": 0.1}, [0, 0, 1, 1, 2]),
    ],
)
def test_only_rounding_or_a_given_tolerance_makes_a_tie(fitness, options, levels):
    assert fitness_levels(np.array(fitness), **{"maximise": False} | options).tolist() == levels


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 4)), min_size=1, max_size=9), st.booleans())
def test_basin_size_and_fitness_have_spearmans_correlation(optima, maximise):
    fitness, sizes = zip(*optima, strict=True)
    measured = analyse(network(fitness, maximise=maximise, basin_size=sizes)).properties
    defined = len(set(fitness)) > 1 < len(set(sizes))
    expected = pytest.approx(spearmanr(sizes, fitness).statistic) if defined else None
    assert measured["basin_fitness_correlation"] == expected


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_correlation_survives_extreme_magnitudes(scale):
    assert correlation(np.array([1.0, 2, 4]) * scale, np.array([2, 4, 8])) == pytest.approx(1)


def test_the_discovery_curve_is_the_mean_over_every_order_of_the_runs():
    runs = [{0, 1}, {0}, {0, 2}, {3}, {0, 1, 4}]
    measured = completeness(np.array([4, 2, 1, 1, 1]), len(runs))
    assert measured["discovery_samples"] == [1, 2, 3, 4, 5]
    found = [mean(len(set().union(*some)) for some in itertools.combinations(runs, n)) for n in range(1, 6)]
    assert measured["discovery_optima"] == pytest.approx(found)
    assert measured["unseen_optima"] == pytest.approx(4 / 5 * 3**2 / (2 * 1))
    assert measured["sample_coverage"] == pytest.approx(1 - 3 / 9)


@pytest.mark.parametrize("finite", [False, True])
def test_unseen_optima_are_estimated_well_where_basins_are_equal(finite):
    basin_of_start = np.arange(6000) // 3
    drawn = np.random.default_rng(0).choice(basin_of_start, 3000, replace=not finite)
    sightings = np.bincount(drawn, minlength=2000)
    estimate = completeness(sightings, 3000, 6000 if finite else None)["unseen_optima"]
    missed = np.sum(sightings == 0)
    # It is a lower bound, and looser for a finite population.
    assert (0.9 if not finite else 0.75) * missed < estimate < 1.15 * missed


def test_nothing_is_unseen_once_every_start_is_drawn():
    measured = completeness(np.array([1, 1, 2]), 4, 4)
    assert (measured["unseen_optima"], measured["sample_coverage"]) == (0, 1)


def test_a_sampled_network_says_what_it_has_missed():
    sampled = network(range(6), properties={"samples": 8}, sightings=[2, 2, 1, 1, 1, 1])
    measured = analyse(sampled).properties
    assert measured["success_rate"] == 2 / 8
    assert measured["notes"] == ["The sample has probably missed 3 or more optima."]


def test_starts_are_counted_in_the_basins_that_they_descend_to():
    landscape = network([0, 1], properties={"sampled": True}, start=[False, True], basin_size=[4, 1])
    landscape.members = pd.DataFrame({"basin": [0, 0, 0], "start": [True, True, False]})
    measured = analyse(landscape).properties
    assert (measured["samples"], measured["success_rate"]) == (3, 2 / 3)


@given(fitness_and_edges())
def test_every_metric_is_defined_and_storable_and_no_optima_coincide(drawn):
    fitness, edges = drawn
    measured = analyse(network(fitness, edges, sightings=2))
    json.dumps(measured.properties, allow_nan=False)
    assert set(measured.properties) - {"notes"} <= set(METRICS)
    assert set(measured.optima) - {"key", "label", "fitness", "x", "y", "x_1d"} <= set(OPTIMUM_METRICS)
    position = measured.optima[["x", "y"]].to_numpy()
    assert (np.abs(position) <= [1.5, 1]).all()
    assert (pdist(position) > 0.02).all()
    assert measured.optima["x_1d"].is_unique


def test_the_manual_names_every_metric():
    manual = (Path(__file__).parents[3] / "docs" / "metrics.md").read_text(encoding="utf-8")
    names = [name.removesuffix("_spread") for name in [*METRICS, *OPTIMUM_METRICS]]
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_threads_do_not_disturb_the_result():
    landscape = network(range(30), random_pairs(30, 70))
    alone = analyse(landscape)
    with ThreadPoolExecutor(4) as threads:
        for other in threads.map(analyse, [landscape] * 4):
            assert other.properties == alone.properties
            assert other.optima.equals(alone.optima)


def test_a_landscape_without_optima_has_only_counts():
    assert analyse(network([])).properties == {"nodes": 0, "edges": 0, "hits": 0}


@pytest.mark.parametrize("side", [8, 20], ids=["exact forces", "tiled forces"])
def test_a_grid_is_drawn_unfolded(side):
    cells = np.array(list(itertools.product(range(side), repeat=2)))
    pairs = np.column_stack(np.triu_indices(side**2, 1))[pdist(cells) == 1]
    position = analyse(network(range(side**2), pairs)).optima[["x", "y"]]
    assert np.corrcoef(pdist(position), pdist(cells))[0, 1] > 0.9


def test_components_are_drawn_apart():
    sizes = [30, 9, 9, 4, 3, 3, 3, 2, 1, 1]
    firsts = np.cumsum([0, *sizes])
    paths = [(node, node + 1) for node in range(firsts[-1]) if node + 1 not in firsts]
    drawn = analyse(network(range(firsts[-1]), paths)).optima.groupby("component")[["x", "y"]]
    low, high = drawn.min().to_numpy(), drawn.max().to_numpy()
    assert drawn.size().tolist() == sizes
    for one, other in itertools.combinations(range(len(sizes)), 2):
        assert (high[one] < low[other]).any() or (high[other] < low[one]).any()
