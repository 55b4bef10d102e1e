from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from search.errors import LonscapeError
from search.randomness import new_state
from search.symbolic import catalogue
from search.symbolic.gp import landscape
from search.symbolic.gp.evolution import tournament
from search.symbolic.gp.landscape import run_batch
from search.symbolic.gp.settings import Settings, parse_functions

SMALL = Settings(runs=4, evaluations=3000, population=100)


def problem(name):
    return catalogue.equation(name).sample()


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("name", ["I.8.14", "I.14.4", "I.18.4"])
def test_the_printed_expression_has_the_stored_error(name, linear):
    result = run_batch(problem(name), replace(SMALL, linear=linear))
    *_, target = result.dataset
    outputs = result.dataset[target]
    for run in result.runs.itertuples():
        prediction = eval(run.expression, {"sin": np.sin, "cos": np.cos}, dict(result.dataset))
        assert run.mse == pytest.approx(((prediction - outputs) ** 2).mean(), rel=1e-9, abs=1e-40)
        assert run.error == pytest.approx(run.mse / outputs.var(ddof=0), rel=1e-9)
        assert run.error == pytest.approx(run.curve[-1], rel=1e-6, abs=1e-18)
        assert run.curve == sorted(run.curve, reverse=True)
        assert len(run.curve) == len(result.properties["curve_evaluations"])
        assert run.success == (run.error < 1e-9)


def test_a_run_ends_at_its_first_hit_or_its_budget():
    settings = replace(SMALL, runs=12, evaluations=1500)
    result = run_batch(problem("I.34.8"), settings)
    runs = result.runs
    hits = runs[runs["success"]]
    assert 0 < len(hits) < 12
    assert (runs["evaluations"][~runs["success"]] == 1500).all()
    assert runs["evaluations_to_hit"].dropna().tolist() == hits["evaluations"].tolist()
    assert result.properties["evaluations_to_hit"] == runs["evaluations"].sum() / len(hits)
    last = hits.nlargest(1, "evaluations").iloc[0]
    shorter = run_batch(problem("I.34.8"), replace(settings, evaluations=int(last["evaluations"]) - 1))
    assert not shorter.runs["success"][last["seed"]]


def test_scaling_supplies_a_constant_factor():
    plain, scaled = (run_batch(problem("I.12.4"), replace(SMALL, linear=on)) for on in (False, True))
    assert plain.properties["successes"] == 0
    assert plain.properties["evaluations_to_hit"] is None
    assert scaled.properties["successes"] > 0


def test_a_run_depends_on_neither_its_batch_nor_its_pauses(monkeypatch):
    whole = run_batch(problem("I.8.14"), SMALL).runs
    assert whole["tree"].nunique() == 4
    monkeypatch.setattr(landscape, "_PIECE", 70 * 100)
    pd.testing.assert_frame_equal(run_batch(problem("I.8.14"), replace(SMALL, runs=2)).runs, whole[:2])


def test_only_the_chosen_functions_appear():
    trees = "".join(run_batch(problem("I.8.14"), replace(SMALL, functions="+ cos")).runs["tree"])
    assert [sign for sign in ["+", "-", "*", "/", "sin", "cos"] if sign in trees] == ["+", "cos"]


def test_a_tournament_removes_the_worst_of_three_different_members():
    errors, random = np.array([3.0, np.inf, 1.0, 2.0]), new_state(0)
    drawn = [tournament(errors, random) for _ in range(2000)]
    assert all(len(set(three)) == 3 and errors[three[0]] == errors[list(three)].max() for three in drawn)
    orders = Counter(drawn)
    assert len(orders) == 8
    assert all(count == pytest.approx(250, abs=50) for count in orders.values())


@pytest.mark.parametrize("text", ["+-*/", "ADD, sub;mul div", "÷ × − + +", ["add", "sub,mul", "/"]])
def test_functions_as_users_type_them(text):
    assert parse_functions(text) == ("add", "sub", "mul", "div")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"functions": "add,tan"}, "no function 'tan'"),
        ({"functions": " "}, "at least one function"),
        ({"runs": 0}, "runs must be"),
        ({"depth": 30}, "from 2 to 9"),
        ({"evaluations": 499}, "first population of 500"),
        ({"mutation_rate": float("nan")}, "from 0 to 1"),
    ],
)
def test_nonsense_settings_are_refused(setting, message):
    with pytest.raises(LonscapeError, match=message):
        Settings(**setting)
