import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.errors import LonscapeError
from search.symbolic.equation import parse_equation
from search.symbolic.formula import identifiers

DECLARED = ["x [m] 1..5", "t [s] 1..2", "I [1] 1..2"]


def sample(formula, declared=DECLARED):
    return parse_equation("", formula, declared).sample(rows=5)


@pytest.mark.parametrize(
    ("formula", "expected", "unit"),
    [
        ("y = -x^2/t", lambda x, t, i: -(x**2) / t, "m^2/s"),
        ("y := x^{2}", lambda x, t, i: x**2, "m^2"),
        ("y = 2^I^2*x", lambda x, t, i: 2 ** (i**2) * x, "m"),
        ("y(x, t) = [x² + x·x]^(1/4)", lambda x, t, i: (2 * x * x) ** 0.25, "m^0.5"),
        ("y = np.pi*ln(I) − asin(1/I)", lambda x, t, i: np.pi * np.log(i) - np.arcsin(1 / i), "1"),
    ],
)
def test_a_formula_means_what_it_does_on_paper(formula, expected, unit):
    problem = sample(formula)
    np.testing.assert_allclose(problem.outputs, expected(*problem.inputs))
    assert problem.target.unit == unit


def test_rows_are_drawn_per_variable_in_order_and_in_si():
    random = np.random.default_rng(0)
    expected = [random.uniform(1000, 2000, 5), random.uniform(273.15, 373.15, 5)]
    np.testing.assert_allclose(sample("y = x*T", ["x [km] 1..2", "T [degC] 0..100"]).inputs, expected)


def test_a_range_may_end_at_a_multiple_of_pi_and_a_difference_gets_no_offset():
    equation = parse_equation("", "y = a*dT", ["a [rad] -pi/2..2*π", "dT [degC] 1..10^2"])
    assert equation.ranges == ((-np.pi / 2, 2 * np.pi), (1, 100))


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y = x**2/(x+2)", r"in x\+2: x is in m but 2 is a pure number"),
        ("y = exp(-t)", r"in exp\(-t\).*-t is in s"),
        ("y = x^I", "base of a variable power"),
        ("y = 2x", "operator is missing"),
        ("y = ½*x", "with digits"),
        ("y = x*z", "z, which is not declared"),
        ("y = x*y", "both sides"),
        ("y = sqrt(I - 3)", r"sqrt\(I - 3\) is undefined at I ="),
        ("y = 9**9**9**9", "too large"),
        ("y = open('x')", "not a known function"),
        ("y = x.real", "cannot contain"),
        ("y = x//t", "cannot contain"),
        ("y = " + "(" * 51 + "x" + ")" * 51, "50 brackets"),
        ("y = " + "-" * 1500 + "x", "200 operations"),
        ("y = " + "x+" * 1000 + "x", "2,000 characters"),
    ],
)
def test_a_faulty_formula_is_refused_naming_the_fault(formula, message):
    with pytest.raises(LonscapeError, match=message):
        sample(formula)


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        (["x 1..5"], "no unit"),
        (["x [m]"], "no range"),
        (["x [m] 5..1"], "backwards"),
        (["x [m] 1..5", "y [s]"], "y is in s but x is in m"),
    ],
)
def test_a_faulty_declaration_is_refused(declared, message):
    with pytest.raises(LonscapeError, match=message):
        sample("y = x", declared)


@given(st.lists(st.sampled_from([*"xtI+-*/^()[]., 2e²_", "**", "sqrt(", "0", "lambda", "pi"]), max_size=8))
def test_any_text_gives_finite_rows_or_a_message(tokens):
    with contextlib.suppress(LonscapeError):
        assert np.isfinite(sample("y = " + "".join(tokens)).outputs).all()


@given(
    st.lists(st.text(min_size=1, max_size=4) | st.sampled_from(["lambda", "sin", "a b", "a_b"]), unique=True)
)
def test_every_label_gets_an_identifier_of_its_own(labels):
    names = identifiers(labels)
    assert len(set(names)) == len(labels)
    assert all(name.isidentifier() and name not in ("lambda", "sin") for name in names)
