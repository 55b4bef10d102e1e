import functools
import pickle
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from search.errors import LonscapeError, NoLandscape
from search.symbolic import catalogue
from search.symbolic.dimensions import formula_signature
from search.symbolic.equation import parse_equation
from search.symbolic.extended.landscape import search_landscape
from search.symbolic.extended.settings import Settings
from search.symbolic.formula import evaluate, parse_formula
from search.symbolic.problem import Problem, Variable, make_variables
from search.symbolic.scoring import error_of, target_of
from search.symbolic.units import combine, signature_of

TABLES = ("optima", "members", "steps", "neighbours", "transitions", "escapes")


def solutions(landscape):
    return pd.concat([landscape.optima, landscape.members], ignore_index=True)


def error_on(problem, expression):
    prediction = evaluate(expression, dict(zip(problem.names, problem.inputs, strict=True)))
    return error_of(prediction, target_of(problem, linear=False))


def measurements(columns, outputs, unit, **options):
    *variables, target = make_variables([*((name, own) for name, own, _ in columns), ("y", unit)])
    inputs = np.array([values for _, _, values in columns], float)
    return Problem(tuple(variables), target, inputs, np.array(outputs, float), strict_hits=True, **options)


@st.composite
def noisy_problems(draw):
    """Random units, signs and row counts, and a target that nothing fits exactly."""
    bases = [signature_of(unit) for unit in ("m", "kg")]
    powers = st.sampled_from([0, 1, -1, 2, Fraction(1, 2)])
    signatures = [combine([(base, draw(powers)) for base in bases]) for _ in range(draw(st.integers(2, 4)))]
    exponents = [draw(st.integers(-1, 2)) for _ in signatures]
    random, rows = np.random.default_rng(draw(st.integers(0, 99))), draw(st.sampled_from([6, 20, 60, 200]))
    inputs = random.uniform(1, 4, (len(signatures), rows))
    inputs[0] *= random.choice([1, draw(st.sampled_from([1, -1]))], rows)
    outputs = np.prod(inputs.T**exponents, axis=1) * (2 + np.sin(inputs[0]) + 0.01 * random.normal(size=rows))
    variables = tuple(Variable(f"x{place}", f"x{place}", "", each) for place, each in enumerate(signatures))
    target = Variable("y", "y", "", combine(list(zip(signatures, exponents, strict=True))))
    return Problem(variables, target, inputs, outputs, strict_hits=True)


@settings(max_examples=12)
@given(noisy_problems(), st.booleans())
def test_solutions_keep_the_units_and_give_their_errors(problem, linear):
    landscape = search_landscape(problem, Settings(linear=linear, evaluations=40_000))
    signatures = {variable.name: variable.signature for variable in problem.variables}
    assert landscape.properties["evaluations"] <= 40_000
    assert not landscape.optima["hit"].any()
    for solution in solutions(landscape).itertuples():
        assert error_on(problem, solution.expression) == pytest.approx(solution.fitness, rel=1e-9)
        assert solution.coefficients <= problem.max_coefficients
        assert linear or solution.tree == solution.expression
        is_bare_intercept = linear and solution.size == 1 and "x" not in solution.tree
        formula = parse_formula(solution.tree, {name: name for name in signatures})
        assert is_bare_intercept or formula_signature(formula, signatures) == problem.target.signature


@functools.cache
def solved(name):
    return search_landscape(catalogue.equation(name).sample(), Settings(linear=True))


@pytest.mark.parametrize("name", ["I.13.4", "I.18.4"])
def test_the_network_is_consistent(name):
    landscape = solved(name)
    table, count = solutions(landscape), len(landscape.optima)
    errors, basins = table["fitness"].to_numpy(), np.r_[np.arange(count), landscape.members["basin"]]
    steps, pairs = landscape.steps, landscape.neighbours
    assert table["key"].is_unique
    assert not landscape.properties["sampled"]
    assert landscape.properties["evaluations_to_hit"] <= landscape.properties["evaluations"]
    assert landscape.optima["basin_size"].tolist() == np.bincount(basins).tolist()
    assert sorted(steps["source"]) == list(range(count, len(table)))
    assert (errors[steps["target"]] < errors[steps["source"]]).all()
    assert (basins[steps["target"]] == basins[steps["source"]]).all()
    from_optima = pairs[pairs["source"] < count]
    assert (errors[from_optima["target"]] >= errors[from_optima["source"]]).all()
    crossings = Counter(zip(basins[pairs["source"]], basins[pairs["target"]], strict=True))
    assert crossings == {(a, b): weight for a, b, weight in landscape.transitions.itertuples(index=False)}
    for edges in (landscape.transitions, landscape.escapes):
        assert len(edges)
        assert (edges["source"] != edges["target"]).all()
        assert edges[["source", "target"]].to_numpy().max() < count


@pytest.mark.parametrize(
    ("formula", "variables", "most_nodes"),
    [
        ("T = 2*pi*sqrt(L/g)", ["L [m] 1..5", "g [m/s^2] 1..9"], 7),
        ("k = A*exp(-E/(R*T))", ["A [1/s] 1e8..1e9", "E [kJ] 20..60", "R [J/K] 8.3", "T [K] 280..600"], 8),
        ("r = sqrt((a - b)^2 + c^2)", ["a [m] -3..3", "b [m] -3..3", "c [m] -3..3"], 20),
        ("f = L^n/(K^n + L^n)", ["L [1] 0.5..4", "K [1] 1..3", "n [1] 1..3"], 10),
        ("s = a + sqrt(b^2 + c^2)", ["a [Pa] -5..5", "b [Pa] 1..5", "c [Pa] 1..5"], 10),
        ("a = arcsin(n*sin(b))", ["n [1] 0.1..1", "b [1] 1..5"], 5),
        ("h = 0.023*k/D*R^0.83", ["k [W/m/K] 1..2", "D [m] 1..2", "R [1] 1e4..1e5"], 9),
    ],
)
def test_laws_are_recovered_in_a_short_form(formula, variables, most_nodes):
    equation = parse_equation("", formula, variables)
    best = search_landscape(equation.sample(), Settings(max_starts=1)).optima.iloc[0]
    assert best["hit"]
    assert best["size"] <= most_nodes
    assert error_on(equation.sample(rows=1000, seed=1), best["expression"]) < 1e-24


class CopyingThreads:
    """Like a cluster: every item gets its own copy of the function, and all run at once."""

    def map(self, function, items, *, holds_gil=False):
        with ThreadPoolExecutor(3) as pool:
            return pool.map(lambda item: pickle.loads(pickle.dumps(function))(item), items)


def test_the_landscape_does_not_depend_on_the_workers():
    problem, chosen = (
        catalogue.equation("I.27.6").sample(rows=30),
        Settings(evaluations=100_000, max_starts=2),
    )
    serial, parallel = search_landscape(problem, chosen), search_landscape(problem, chosen, CopyingThreads())
    assert len(serial.members)
    assert serial.properties == parallel.properties
    for table in TABLES:
        pd.testing.assert_frame_equal(getattr(serial, table), getattr(parallel, table), check_exact=True)


def test_a_spent_budget_marks_the_landscape_as_sampled():
    problem = catalogue.equation("test_2").sample()
    landscape = search_landscape(problem, Settings(evaluations=5_000))
    assert landscape.properties["sampled"]
    assert landscape.properties["evaluations"] <= 5_000
    assert len(landscape.steps) == len(landscape.members)
    with pytest.raises(NoLandscape, match="Raise --evaluations"):
        search_landscape(problem, Settings(evaluations=1))


def test_many_rows_are_all_judged():
    problem = catalogue.equation("I.27.6").sample(rows=20_000)
    outputs = problem.outputs.copy()
    outputs[np.argsort(outputs)[10_000]] *= 1.5
    problem = replace(problem, outputs=outputs, strict_hits=True)
    best = search_landscape(problem, Settings(evaluations=200_000)).optima.iloc[0]
    assert not best["hit"]
    assert best["fitness"] == pytest.approx(error_on(problem, best["expression"]))
    assert 1e-6 < best["fitness"] < 1e-3


def test_a_law_must_hold_on_the_small_rows_too():
    x = np.geomspace(1e-6, 1e6, 40)
    problem = measurements([("x", "m", x), ("a", "m", np.full(40, 1e-3))], x**2 + 1e-3 * x, "m^2")
    landscape = search_landscape(problem, Settings(linear=True, max_starts=1))
    hits = landscape.optima["expression"][landscape.optima["hit"]]
    assert len(hits)
    for expression in hits:
        assert evaluate(expression, {"x": x, "a": problem.inputs[1]}) == pytest.approx(
            problem.outputs, rel=1e-3
        )


def test_free_units_reach_what_units_forbid():
    x = np.linspace(1, 9, 12)
    problem = measurements([("x", "kPa", x)], 3 * x / (1 + 0.4 * x), "mol")
    with pytest.raises(NoLandscape, match="--free-units"):
        search_landscape(problem, Settings())
    best = search_landscape(
        replace(problem, free_units=True), Settings(linear=True, max_starts=1)
    ).optima.iloc[0]
    assert best["hit"]
    assert best["coefficients"] == 2


@pytest.mark.parametrize("options", [{"seed": -1}, {"max_starts": 0}, {"evaluations": 0}])
def test_bad_settings_are_refused(options):
    with pytest.raises(LonscapeError, match="must be"):
        Settings(**options)
