import csv
import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from search.errors import LonscapeError, NoLandscape
from search.network.analysis import analyse
from search.symbolic import catalogue
from search.symbolic.classes import function_classes
from search.symbolic.dagp.landscape import search_landscape
from search.symbolic.dagp.settings import MOVES, Settings
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem, Variable
from search.symbolic.units import signature_of
from tests.search.symbolic.dagp.obvious_search import ObviousSearch, text, with_tolerance


def searched(equation, scaling="none", **options):
    return search_landscape(
        catalogue.equation(equation).sample(), Settings(linear=scaling == "linear", **options)
    )


def solutions(landscape):
    return pd.concat([landscape.optima, landscape.members], ignore_index=True)


def by_trees(landscape, edges, column):
    trees = solutions(landscape)["tree"].tolist()
    return {
        (trees[a], trees[b]): value for a, b, value in edges[["source", "target", column]].itertuples(False)
    }


def basins(landscape):
    optima = landscape.optima["tree"].tolist()
    members = zip(landscape.members["tree"], landscape.members["basin"], strict=True)
    return {tree: tree for tree in optima} | {tree: optima[basin] for tree, basin in members}


def problem_of(units, inputs, outputs, **options):
    *variables, target = (Variable(name, name, unit, signature_of(unit)) for name, unit in units.items())
    return Problem(tuple(variables), target, np.array(inputs, float), np.array(outputs, float), **options)


@st.composite
def cases(draw, max_size=15):
    """Small problems with awkward data: zeros, signs, huge scales, and values that barely vary."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    units = dict(
        zip(
            "abc",
            draw(st.lists(st.sampled_from(["m", "m", "s", "m/s", "1"]), min_size=2, max_size=3)),
            strict=False,
        )
    )
    shape = len(units), draw(st.sampled_from([9, 30, 101, 600]))
    inputs = random.uniform(1, 5, shape)
    match draw(st.sampled_from(["plain", "signs", "zeros", "scales", "offsets"])):
        case "signs":
            inputs -= 2.5
        case "zeros":
            inputs[0, 2] = 0
        case "scales":
            inputs *= 1e-20 ** np.array([[("m" in unit) - ("s" in unit)] for unit in units.values()])
        case "offsets":
            inputs += 300
    a, b, c = inputs[0], inputs[1], inputs[-1]
    law = draw(
        st.sampled_from([lambda: a + 2 * b, lambda: a * b / (b + c), lambda: a * np.sin(b / c) + a * b / c])
    )
    outputs = law() * (1 + draw(st.sampled_from([0, 0.05])) * random.normal(size=shape[1]))
    options = Settings(
        linear=draw(st.booleans()),
        max_exponent=draw(st.integers(1, 2)),
        max_size=draw(st.integers(5, max_size)),
        integers=draw(st.sampled_from([(-3, -2, -1, 2, 3), (2,), (1, 5), ()])),
        moves=draw(st.sampled_from([MOVES, MOVES, MOVES[1:], ("replace", "divide", "subtract")])),
        replace_root=draw(st.booleans()),
    )
    return problem_of(units | {"y": units["a"]}, inputs, outputs), options


@given(cases())
@settings(max_examples=60)
def test_matches_the_obvious_search(case):
    problem, options = case
    landscape, obvious = search_landscape(problem, options), ObviousSearch(problem, options).run()
    # Rounding decides between trees that are exact but for it, and the two round differently.
    assume(not any(1e-22 < obvious.error(tree) < 1e-14 for tree in obvious.basins))

    assert basins(landscape) == {text(tree): text(optimum) for tree, optimum in obvious.basins.items()}
    assert by_trees(landscape, landscape.steps, "move") == {
        (text(tree), text(taken[1])): taken[0] for tree, taken in obvious.steps.items() if taken
    }
    assert by_trees(landscape, landscape.neighbours, "move") == {
        (text(a), text(b)): move for (a, b), move in obvious.pairs.items()
    }
    assert by_trees(landscape, landscape.transitions, "weight") == obvious.transitions()
    assert landscape.properties["evaluations"] == len(obvious.evaluated)
    assert landscape.properties["evaluations_to_hit"] == obvious.first_hit()

    assert {obvious.units(tree) for tree in obvious.evaluated} == {problem.target.signature}
    for optimum in set(obvious.basins.values()):
        for _, neighbour in obvious.neighbours(optimum):
            assert with_tolerance(obvious.error(neighbour)) >= obvious.error(optimum)


@given(cases(max_size=7))
@settings(max_examples=15)
def test_descended_edges_match_the_obvious_search(case):
    problem, options = case[0], replace(case[1], edge_rule="descended")
    landscape = search_landscape(problem, options)
    assert (
        by_trees(landscape, landscape.transitions, "weight")
        == ObviousSearch(problem, options).run().transitions()
    )
    assert landscape.properties["edge_coverage"] == 1


@pytest.mark.parametrize("name", ["I.12.1_none", "I.13.4_none", "I.24.6_linear", "I.27.6_linear"])
def test_reference_networks(reference, name):
    expected = json.loads((reference / f"dagp_{name}.json").read_text())
    landscape = searched(*name.split("_"))
    assert basins(landscape) == expected["basins"]
    assert by_trees(landscape, landscape.transitions, "weight") == {
        (a, b): w for a, b, w in expected["transitions"]
    }
    errors = dict(zip(landscape.optima["tree"], landscape.optima["fitness"], strict=True))
    assert errors == pytest.approx(expected["optima"], rel=1e-9, abs=1e-18)


def test_reference_descended_edges(reference):
    with (reference / "dagp_descended_edges.csv").open() as file:
        for row in csv.DictReader(file):
            found = analyse(
                searched(row.pop("equation"), row.pop("scaling"), edge_rule="descended")
            ).properties
            assert not found["sampled"]
            expected = {key: float(value) if value else None for key, value in row.items()}
            assert {key: found[key] for key in row} == pytest.approx(expected, abs=1e-6)


def test_descended_edges_past_the_budget_are_a_marked_sample_that_keeps_the_visited_ones():
    visited, sample = searched("I.13.4"), searched("I.13.4", edge_rule="descended", evaluations=2_000_000)
    assert sample.properties["sampled"]
    assert 0 < sample.properties["edge_coverage"] < 0.05
    assert sample.properties["edge_evaluations"] == pytest.approx(2_000_000, rel=0.1)
    assert (
        by_trees(visited, visited.transitions, "weight").keys()
        <= by_trees(sample, sample.transitions, "weight").keys()
    )


@pytest.mark.parametrize("scaling", ["none", "linear"])
def test_expressions_give_their_stored_errors(scaling):
    problem, found = catalogue.equation("I.18.4").sample(), solutions(searched("I.18.4", scaling))
    columns = dict(zip(problem.names, problem.inputs, strict=True))
    mse = [
        np.mean((evaluate(expression, columns) - problem.outputs) ** 2) for expression in found["expression"]
    ]
    np.testing.assert_allclose(found["mse"], mse, rtol=1e-9)
    np.testing.assert_allclose(found["fitness"], mse / problem.outputs.var(), rtol=1e-9)


def test_a_sample_of_starts_is_seeded_and_said():
    first, again, other = (searched("I.13.4", max_starts=10, seed=seed) for seed in (0, 0, 1))
    assert basins(first) == basins(again) != basins(other)
    assert (first.properties["starts"], first.properties["sampled"]) == (10, True)
    assert "10 of the 33 starts" in first.properties["notes"][0]


def test_work_that_is_pickled_and_done_backwards_gives_the_same_landscape(monkeypatch):
    class Remote:
        def map(self, function, items):
            return reversed([pickle.loads(pickle.dumps(function))(item) for item in reversed(items)])

    expected = searched("I.27.6")
    monkeypatch.setattr("search.symbolic.dagp.descents._MOST_TREES_IN_A_PIECE", 3)
    monkeypatch.setattr("search.symbolic.dagp.tables._MOST_HELD", 300)
    found = search_landscape(catalogue.equation("I.27.6").sample(), Settings(), Remote())
    pd.testing.assert_frame_equal(solutions(found), solutions(expected), check_exact=True)
    assert found.properties == expected.properties


def test_the_exponent_range_widens_until_the_units_are_reached():
    assert searched("III.19.51", "linear").properties["max_exponent_used"] == 4


def test_no_start_names_the_square_root():
    with pytest.raises(NoLandscape, match="square root"):
        searched("I.47.23")


def test_a_coefficient_with_units_frees_the_starts():
    volts = np.random.default_rng(0).uniform(1, 5, (2, 12))
    problem = problem_of({"a": "V", "b": "V", "y": "A"}, volts, 0.02 * (volts[0] - volts[1]), free_units=True)
    best = search_landscape(problem, Settings(linear=True)).optima.iloc[0]
    assert best["hit"]
    assert best["tree"] in ("(a-b)", "(b-a)")


def test_too_many_monomials_are_refused():
    inputs = np.random.default_rng(0).uniform(1, 5, (12, 20))
    with pytest.raises(LonscapeError, match="too many monomials"):
        search_landscape(problem_of(dict.fromkeys("abcdefghijkly", "1"), inputs, inputs[0]), Settings())


@pytest.mark.parametrize(
    "wrong",
    [{"max_exponent": 7}, {"max_size": 0}, {"integers": (0,)}, {"moves": ("swap",)}, {"edge_rule": "all"}],
)
def test_nonsense_settings_are_refused(wrong):
    with pytest.raises(LonscapeError):
        Settings(**wrong)


def test_trees_of_one_law_share_a_class():
    optima = searched("II.34.29b", "linear").optima
    assert optima["hit"].sum() == 31
    assert set(function_classes(optima, catalogue.equation("II.34.29b").sample())) == {0}


def test_different_functions_with_one_error_do_not_share_a_class():
    optima = pd.DataFrame(
        {"fitness": [0.5] * 3 + [0.1], "expression": ["mu*Nn", "mu+Nn", "Nn*mu*mu/mu", "2"]}
    )
    assert function_classes(optima, catalogue.equation("I.12.1").sample()).tolist() == [1, 2, 1, 0]
