"""The law that is drawn from a landscape. The landscapes here are just lists of expressions."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sympy

from search.network.model import Landscape
from search.symbolic.formula import evaluate
from search.symbolic.law import law_from_front, law_from_hits
from search.symbolic.problem import Problem, make_variables
from search.symbolic.regression import Regression


def problem_of(x, y):
    variable, target = make_variables([("x", "m"), ("y", "N")])
    return Problem((variable,), target, x[None], y, True, True)


def landscape_of(problem, *expressions):
    dataset = problem.dataset()
    errors = [
        np.mean((evaluate(each, dataset) - dataset["y"]) ** 2) / problem.outputs.var() for each in expressions
    ]
    optima = pd.DataFrame({"expression": expressions, "fitness": errors, "size": map(len, expressions)})
    return Landscape(
        "symbolic", False, {"evaluations_to_hit": 1}, optima.assign(hit=optima["fitness"] < 1e-9)
    )


def law_of(problem, *expressions, search=None):
    return law_from_front(landscape_of(problem, *expressions), problem, linear=True, seed=0, search=search)


def noise(rows):
    return np.random.default_rng(1).normal(size=rows)


def test_the_simple_law_is_pruned_out_of_an_overfit_and_given_its_standard_error():
    x = np.linspace(1, 9, 20)
    y = 2.5 * x + 0.3 * noise(20)
    found = law_of(problem_of(x, y), "2.4*x + 0.1*sin(3.1*x) + 0.01*x**2 + 0.2")
    slope = x @ y / (x @ x)
    assert found["law"] == f"y = {slope:.4g} [N/m]*x"
    standard_error = np.sqrt(((y - slope * x) ** 2).sum() / 19 / (x @ x))
    assert found["law_coefficients"] == [f"{slope:.4g} ± {standard_error:.2g} N/m"]
    assert found["front_sizes"] == sorted(set(found["front_sizes"]))
    for expression, error in zip(found["front_expressions"], found["front_errors"], strict=True):
        assert np.mean((evaluate(expression, {"x": x}) - y) ** 2) / y.var() == pytest.approx(error)
    assert found["notes"] == []


def test_a_term_that_only_the_small_rows_show_is_kept_and_fitted_to_them():
    x = np.geomspace(0.01, 1000, 25)
    found = law_of(problem_of(x, (3 * x + x**2) * (1 + 0.02 * noise(25))), "9.0*x + 1.1*x**2 + 50.0")
    small = evaluate(found["law_expression"], {"x": x[:3]})
    np.testing.assert_allclose(small, 3 * x[:3], rtol=0.05)
    assert "scatter grows" in found["notes"][0]


def test_an_exponent_is_fitted_where_no_simple_one_will_do():
    x = np.geomspace(0.02, 4000, 25)
    found = law_of(problem_of(x, 3.4 * x**0.61 * (1 + 0.02 * noise(25))), "3.0*sqrt(x)")
    assert float(found["law"].rpartition("(x/[m])^")[2]) == pytest.approx(0.61, abs=0.005)


def test_an_exponential_replaces_the_steep_power_that_mimics_it():
    x = np.linspace(290, 390, 11)
    found = law_of(problem_of(x, 3e9 * np.exp(-7500 / x) * (1 + 0.02 * noise(11))), "1e-56*x**22")
    assert re.fullmatch(r"y = \S+ \[N\]\*exp\(-7[45]\S+ \[m\]/x\)", found["law"])


def test_a_parabola_replaces_the_wave_that_mimics_it():
    x = np.linspace(1, 9, 30)
    found = law_of(problem_of(x, 5 + 0.2 * (x - 2) ** 2 + 0.05 * noise(30)), "45.0 - 40.0*cos(0.1*x - 0.2)")
    assert re.fullmatch(r"y = \S+ \[N/m\^2\]\*\(x - \S+ \[m\]\)\^2 \+ \S+ \[N\]", found["law"])


def test_a_factor_a_hair_from_one_needs_more_evidence():
    x = np.linspace(1, 9, 20)
    problem = replace(problem_of(x, 1.001 * x + 0.008 * noise(20)), free_units=False)
    assert len(law_of(problem, "1.001*x")["law_coefficients"]) == 0


def test_standard_errors_cover_the_distance_to_the_best_fit():
    x = np.linspace(1, 9, 20)
    regression, slope = Regression(problem_of(x, 2 * x + 1e-6 * noise(20))), sympy.Symbol("slope")
    [share] = regression.relative_errors(slope * sympy.Symbol("x"), {"slope": 2.5})
    assert share * 2.5 == pytest.approx(0.5, rel=1e-4)


def test_coefficients_that_agree_are_shared():
    x = np.linspace(1, 9, 20)
    y = 0.3 * (np.sin(x) - np.cos(x)) + 0.01 * noise(20)
    found = law_of(replace(problem_of(x, y), free_units=False), "0.31*sin(x) - 0.29*cos(x)")
    assert found["front_coefficients"][found["front_laws"].index(found["law"])] == 1


def test_held_out_rows_are_unseen_by_the_search_and_by_the_coefficients():
    x = np.linspace(1, 9, 40)
    y = 2.5 * x + noise(40)
    searched = []

    def search(training):
        searched.append(training)
        return landscape_of(training, "2.0*x")

    found = law_of(problem_of(x, y), "1.0*x**2", search=search)
    seen = np.isin(x, searched[0].inputs)
    slope = x[seen] @ y[seen] / (x[seen] @ x[seen])
    assert found["held_out_rows"] == (~seen).sum() == 10
    held_out_error = found["front_held_out_errors"][found["front_laws"].index(found["law"])]
    assert held_out_error == pytest.approx(np.mean((slope * x - y)[~seen] ** 2) / y.var())


def test_a_slip_in_one_row_is_pointed_out():
    x = np.linspace(1, 9, 25)
    y = 2.5 * x + 0.01 * noise(25)
    y[12] = 15.25
    assert "y = 15.25" in law_of(problem_of(x, y), "2.0*x")["notes"][0]


def test_a_hit_that_only_bends_to_the_noise_does_not_stand():
    x = np.arange(1.0, 9)
    bent = "2.5*x + 0.004*sin(7.3*exp(1.5/x))*tanh(x)"
    problem = problem_of(x, evaluate(bent, {"x": x}) + 1e-6 * noise(8))
    lucky = landscape_of(problem, bent)
    assert lucky.optima["hit"].all()
    assert law_from_hits(lucky, problem, linear=True) is None


def test_one_coarsely_rounded_row_does_not_buy_a_term():
    x = np.array([56, *np.linspace(300, 9000, 39)])
    problem = problem_of(x, np.array([float(f"{y:.5g}") for y in 1013.25 * np.exp(-x / 8434)]))
    found = law_of(problem, "1013.25*exp(-0.000118568*x) - 19.5*x**-1.5")
    assert re.fullmatch(r"y = \S+ \[N\]\*exp\(\S+ \[1/m\]\*x\)", found["law"])


def test_a_hit_on_rounded_data_loses_the_terms_that_fit_the_rounding():
    x = np.linspace(1, 9, 15)
    problem = problem_of(x, np.round(np.pi * x**2 / 7, 6))
    landscape = landscape_of(problem, "448.79895*x*tanh(0.001*x) + 1e-7*sin(1.6*x)", "0.44879895*x**2 + 2e-7")
    assert law_from_hits(landscape, problem, linear=True)["law"] == "y = 0.44879895 [N/m^2]*x^2"
