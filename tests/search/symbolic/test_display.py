import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.symbolic.display import display, latex_name
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem, make_variables
from search.symbolic.units import parse_unit


def problem_of(source, *columns, free_units=False, noise=0.0):
    """The inputs are from 1 to 5 in their own units."""
    *variables, target = make_variables([column.rstrip("]").split(" [") for column in columns])
    random = np.random.default_rng(0)
    inputs = np.array([parse_unit(each.unit).to_si(random.uniform(1, 5, 40)) for each in variables])
    outputs = evaluate(source, {each.name: values for each, values in zip(variables, inputs, strict=True)})
    outputs = outputs * (1 + noise * random.normal(size=40))
    return Problem(tuple(variables), target, inputs, outputs, True, free_units)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("3.1e-16 + 0.9999999999999999*(((b*a)*a)/a)", "y = a*b"),
        ("6.283185307179586*a**0.5*b**-0.5", "y = 2*pi*sqrt(a/b)"),
        ("a/(1 + a/b)", "y = a*b/(a + b)"),
        ("1.2345678e-30*a", "y = 1.2345678e-30*a"),
        ("a + 1e-7*b", "y = a + 1e-7*b"),
        ("0.5*a*b**2 + 0.5*a**3", "y = a*(a^2 + b^2)/2"),
        ("a*exp(-b)*(-1.0) + 1.0*a", "y = a*(1 - exp(-b))"),
        ("0.023*a**0.8*b**0.4", "y = 0.023*a^0.8*b^0.4"),
        ("a/sqrt(1 - 0.01*b**2)", "y = a/sqrt(1 - b^2/100)"),
    ],
)
def test_junk_goes_and_small_coefficients_stay(source, text):
    assert display(source, problem_of(source, "a [1]", "b [1]", "y [1]")).text == text


@pytest.mark.parametrize(
    ("source", "columns", "text"),
    [
        ("42.5*x", ["x [cm]", "F [N]"], "F = 0.425 [N/cm]*x"),
        ("7.3*exp(-0.0125*t)", ["t [min]", "m [kg]"], "m = 7.3 [kg]*exp(-0.75 [1/min]*t)"),
        ("4.4*S/(1 + 0.4*S)", ["S [mM]", "v [mol/s]"], "v = 11 [mol/s]*S/(S + 2.5 [mM])"),
        ("3.4*(1000*m)**0.71", ["m [g]", "P [W]"], "P = 3.4 [W]*(m/[g])^0.71"),
        ("1.5 + 2.5*log(p/1000)", ["p [kPa]", "U [V]"], "U = 2.5 [V]*log(p/[kPa]) + 1.5 [V]"),
    ],
)
@pytest.mark.parametrize("noise", [0, 0.01])
def test_free_coefficients_are_shown_in_the_users_units(source, columns, text, noise):
    assert display(source, problem_of(source, *columns, free_units=True, noise=noise)).text == text


_SOURCES = st.recursive(
    st.sampled_from(["a", "b", "0.37", "2.5", "1200.0"]),
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from("+*/"), parts)
        | st.builds(str.format, st.sampled_from(["sqrt({})", "tanh({})", "({})**0.83", "({})**-2"]), parts)
    ),
    max_leaves=5,
)


@given(_SOURCES)
def test_the_equation_as_shown_holds_in_the_users_units(source):
    problem = problem_of(source, "a [cm]", "b [min]", "y [kJ]", free_units=True)
    shown = display(source, problem).text.removeprefix("y = ")
    numbers_only = re.sub(r"\[.*?\]", "1", re.sub(r"(?<=\d) \[.*?\]", "", shown)).replace("^", "**")
    predicted = evaluate(numbers_only, {"a": problem.inputs[0] * 100, "b": problem.inputs[1] / 60})
    np.testing.assert_allclose(predicted, problem.outputs / 1000, rtol=1e-5)


@pytest.mark.parametrize(
    ("label", "latex"),
    [
        ("theta1", r"\theta_{1}"),
        ("v_max", r"v_{\mathrm{max}}"),
        ("Δλ", r"\Delta \lambda"),
        ("flow rate", r"\text{flow rate}"),
        (r"50% \input{x}", r"\text{50\% \textbackslash{}input\{x\}}"),
    ],
)
def test_names_in_latex_stay_text(label, latex):
    assert latex_name(label) == latex
