import itertools
import math

import numba
import numpy as np
import pytest

from ingest.recipes.function import plan_function
from search.errors import LonscapeError
from search.work import SERIAL


def sample(function, bounds=(-5.12, 5.12), dimension=2, **options):
    options = {"runs": 6, "patience": 30} | options
    return plan_function(function, bounds=bounds, dimension=dimension, **options).recipes[0].compute(SERIAL)


def positions(landscape):
    return np.array(landscape.optima["position"].tolist())


def rastrigin(x):
    total = 0.0
    for value in x:
        total += 10 + value * value - 10 * math.cos(2 * math.pi * value)
    return total


@pytest.fixture(scope="module")
def sampled():
    return sample(rastrigin)


def test_each_rastrigin_optimum_is_real_and_is_one_node(sampled):
    found = positions(sampled)
    slopes = 2 * found + 20 * np.pi * np.sin(2 * np.pi * found)
    assert np.abs(slopes).max() < 1e-3
    assert (np.cos(2 * np.pi * found) > 0.9).all()
    assert len(np.unique(np.round(found), axis=0)) == len(found) > 10
    assert sampled.optima["fitness"].tolist() == [rastrigin(point) for point in found]
    assert np.abs(found[sampled.optima["hit"]]).max() < 1e-6


def test_no_edge_worsens_and_runs_are_counted(sampled):
    fitness = sampled.optima["fitness"].to_numpy()
    assert (fitness[sampled.escapes["target"]] <= fitness[sampled.escapes["source"]] + 1e-8).all()
    assert sampled.optima["run_starts"].sum() == sampled.properties["samples"] == 6


def test_a_compiled_function_gives_the_same_network_without_a_call_from_python(sampled):
    compiled = numba.njit(rastrigin)
    calls = []

    class Watched(type(compiled)):
        def __call__(self, *arguments):
            calls.append(arguments)
            return super().__call__(*arguments)

    compiled.__class__ = Watched
    landscape = sample(compiled)
    assert calls == []
    assert landscape.escapes.equals(sampled.escapes)
    compiled(np.zeros(2))
    assert len(calls) == 1


def test_the_seed_decides(sampled):
    assert sample(rastrigin).optima.equals(sampled.optima)
    assert not sample(rastrigin, seed=1).optima.equals(sampled.optima)


def test_the_budget_and_the_bounds_hold_for_every_call():
    points = []

    def watched(x):
        points.append(x)
        return rastrigin(x)

    landscape = sample(watched, bounds=[(1, 4), (-300, 200)], runs=3, evaluations=900, patience=10**6)
    assert len(points) == landscape.properties["evaluations"] == 3 * 900
    assert (np.min(points, axis=0) >= [1, -300]).all()
    assert (np.max(points, axis=0) <= [4, 200]).all()
    assert "3 of 3 runs spent all" in landscape.properties["notes"][0]


def test_four_equal_minima_are_four_hits():
    """Himmelblau's function."""
    landscape = sample(
        lambda x: (x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2, runs=20, patience=5
    )
    assert landscape.optima["hit"].tolist() == [True] * 4


ONE_OPTIMUM = {
    "narrow valley": (lambda x: 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2, [1, 1]),
    "kink": (lambda x: abs(x[0] - 1) + 3 * abs(x[0] + x[1]), [1, -1]),
    "corner": (lambda x: x[0] - x[1], [-5.12, 5.12]),
    "tiny values": (lambda x: 1e-20 * ((x - 2) ** 2).sum(), [2, 2]),
    "large offset": (lambda x: 1e6 + ((x - 2) ** 2).sum(), [2, 2]),
    "undefined beyond": (lambda x: np.sqrt(x[0] - 1) + x[1] ** 2, [1, 0]),
    "one-element tuple": (lambda x: (x @ x,), [0, 0]),
}


@pytest.mark.parametrize(("function", "optimum"), ONE_OPTIMUM.values(), ids=ONE_OPTIMUM)
def test_one_optimum_is_one_node(function, optimum):
    assert positions(sample(function, runs=4, patience=5)) == pytest.approx(np.array([optimum]), abs=2e-3)


def test_maximising_mirrors_minimising(sampled):
    mirrored = sample(lambda x: -rastrigin(x), maximise=True)
    assert mirrored.optima["fitness"].tolist() == (-sampled.optima["fitness"]).tolist()


def test_the_tolerance_decides_when_two_optima_are_one():
    def twins(x):
        return abs(abs(x[0]) - 0.005)

    assert len(sample(twins, (-1, 1), 1, tolerance=1e-4).optima) == 2
    assert len(sample(twins, (-1, 1), 1, tolerance=1e-2).optima) == 1


_calls = itertools.count()


@pytest.mark.parametrize(
    ("function", "options", "cause"),
    [
        (lambda x: x[7], {}, "IndexError"),
        (numba.njit(lambda x: 1 / int(x[0] * 0)), {}, "ZeroDivisionError"),
        (lambda x: x, {}, "one real number"),
        (lambda x: None, {}, "returned None"),
        (lambda x: math.nan, {"runs": 1}, "no finite value"),
        (lambda x: x @ x + next(_calls) % 7 / 10, {}, "two values at one point"),
        (lambda x, y: x, {}, "takes other arguments"),
        (rastrigin, {"evaluations": 3}, "Raise --evaluations"),
        (rastrigin, {"bounds": "5..-5"}, "the lower one first"),
        (rastrigin, {"bounds": "0...5"}, "not a range"),
        (rastrigin, {"bounds": ["0..1"] * 3}, "3 ranges for 2 variables"),
        (rastrigin, {"dimension": None}, "--dimension"),
        (rastrigin, {"runs": 0}, "--runs cannot be 0"),
    ],
)
def test_what_cannot_be_sampled_is_explained(function, options, cause):
    with pytest.raises(LonscapeError, match=cause):
        sample(function, **options)


def test_the_command_prints_only_json_and_agrees_across_processes(lonscape, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numpy as np\nprint('loading')\ndef waves(x):\n    return np.sin(3 * x).sum() + x @ x / 9\n"
    )
    command = ["ingest", "function", f"{tmp_path}/mine.py:waves", "--bounds", "-4..4", "--dimension", "2"]
    command += ["--runs", "4", "--patience", "10", "--no-store", "--json"]
    [alone], [shared] = (lonscape(*command, "--jobs", jobs).json for jobs in (1, 2))
    assert alone["name"] == "mine:waves/2d/-4..4/runs=4/patience=10"
    assert alone | {"search_seconds": 0} == shared | {"search_seconds": 0}
