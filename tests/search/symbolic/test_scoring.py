from dataclasses import replace

import numpy as np
import pytest

from search.symbolic.problem import Problem, make_variables
from search.symbolic.scoring import is_hit, score, target_of


def problem_of(outputs, inputs=None):
    variable, target = make_variables([("x", "1"), ("y", "1")])
    inputs = np.arange(len(outputs), dtype=float) if inputs is None else inputs
    return Problem((variable,), target, inputs[None], outputs, strict_hits=True)


def hits(prediction, problem, linear=False):
    target = target_of(problem, linear=linear)
    return is_hit(prediction, target, *score(prediction, target))


@pytest.mark.parametrize("size", [1e-100, 1, 1e100])
def test_linear_scaling_is_least_squares_at_any_size(size):
    prediction, outputs = np.random.default_rng(0).normal(size=(2, 50))
    slope, intercept = np.polyfit(prediction, outputs, 1)
    error = np.mean((intercept + slope * prediction - outputs) ** 2) / outputs.var()
    found = score(prediction, target_of(problem_of(size * outputs), linear=True))
    assert found == pytest.approx((error, size * intercept, size * slope), rel=1e-12, abs=0)


def test_predicting_zero_for_tiny_values_is_no_hit():
    assert not hits(np.zeros(20), problem_of(np.linspace(1e-10, 3e-10, 20)))


def test_being_far_off_on_the_small_rows_is_no_hit_on_a_users_data():
    outputs = np.geomspace(1e-6, 1e6, 40)
    assert not hits(outputs + 1e-5, problem_of(outputs))
    assert hits(outputs + 1e-5, replace(problem_of(outputs), strict_hits=False))


def test_rounding_on_the_large_rows_does_not_cost_a_true_law_its_hit():
    exact = np.geomspace(1e-6, 1e6, 40) * np.pi
    assert hits(exact, problem_of(np.array([float(f"{value:.7g}") for value in exact])), linear=True)


@pytest.mark.parametrize(("rows", "expected"), [(4, False), (40, True)])
def test_few_rows_must_be_met_more_closely(rows, expected):
    outputs = np.linspace(1, 9, rows)
    assert hits(outputs * (1 + 1e-6), problem_of(outputs)) == expected


def test_repeated_rows_vouch_for_no_more_coefficients():
    assert problem_of(np.arange(12.0), np.tile([1.0, 2, 3, 4], 3)).max_coefficients == 2
