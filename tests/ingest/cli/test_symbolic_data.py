"""`ingest data` on files with known answers, each after a fault of other tools."""

from pathlib import Path

import numpy as np
import pytest

from ingest.readers.measurements import read_measurements
from search.symbolic.formula import evaluate

INPUTS = Path(__file__).parents[2] / "inputs"
BOTH = pytest.mark.parametrize("operators", ["paper", "extended"])
# Noisy data use up whatever budget they are given.
QUICK = ("--evaluations", 2_000_000)


@pytest.fixture
def data(lonscape):
    def run(file, *options):
        return lonscape("ingest", "data", INPUTS / file, "--no-store", "--jobs", 1, *options)

    return run


@BOTH
@pytest.mark.parametrize(
    ("file", "law"),
    [
        ("reserved_names.csv", "S = N*E"),
        ("spaces_in_names.csv", "volume = flow rate*run time"),
        ("celsius.csv", "U = C*T"),
        ("fractional_units.csv", "y = a*b"),
        ("tiny_values.csv", "lam = h/p"),
        ("tiny_divisor.csv", "I = Q/t"),
        ("missing_cells.csv", "F = m*a"),
        ("constant_target.csv", "y = 4"),
        ("zeros_and_signs.csv", "d = x - x0"),
        ("mixed_prefixes.csv", "total = a + b"),
    ],
)
def test_the_law_is_found_and_its_expression_predicts_the_target(data, file, law, operators):
    [landscape] = data(file, "--operators", operators, "--json").json
    assert landscape["law"] == law
    assert landscape["hits"] > 0
    problem, _ = read_measurements(INPUTS / file)
    predicted = evaluate(landscape["best_expression"], problem.dataset())
    np.testing.assert_allclose(predicted, problem.outputs, atol=1e-12 * np.abs(problem.outputs).max())


@BOTH
def test_names_that_libraries_reserve_are_plain_variables(data, tmp_path, operators):
    rows = np.random.default_rng(0).uniform(1, 5, (12, 4))
    table = np.column_stack([rows, rows[:, 0] * rows[:, 1] * rows[:, 2] / rows[:, 3]])
    header = "I [A],gamma [s],beta [m],lambda [kg],pi [A*s*m/kg]"
    np.savetxt(tmp_path / "names.csv", table, delimiter=",", header=header, comments="")
    [landscape] = data(tmp_path / "names.csv", "--operators", operators, "--json").json
    assert landscape["law"] == "pi = I*gamma*beta/lambda"
    assert landscape["law_latex"] == r"\pi = \frac{I\,\gamma\,\beta}{\lambda}"
    assert landscape["columns"] == ["I", "gamma", "beta", "lambda_", "pi_"]


def test_a_square_root_is_found_by_the_extended_operators_and_asked_for_by_the_papers(data):
    assert "T = 2*pi*sqrt(L/g)" in data("pendulum.csv").output
    refused = data("pendulum.csv", "--operators", "paper")
    assert refused.code == 1
    assert "square root" in refused.messages
    assert "--operators extended" in refused.messages


def test_the_messages_name_what_was_left_out_or_converted(data):
    assert "lines 3 and 5" in data("missing_cells.csv").messages
    assert "y is constant" in data("constant_target.csv").messages
    assert "T in kelvin" in data("celsius.csv").messages


def test_a_constant_column_is_kept(data):
    assert data("tiny_values.csv", "--json").json[0]["columns"] == ["h", "p", "lam"]


def test_units_that_prune_nothing_still_give_the_law(data):
    assert data("all_dimensionless.csv", "--json").json[0]["law"] == "y = a*b/(a + b)"


@BOTH
def test_pure_noise_has_no_hit_and_no_law_but_its_mean(data, operators):
    [landscape] = data("pure_noise.csv", "--operators", operators, "--max-starts", 12, *QUICK, "--json").json
    assert landscape["hits"] == 0
    assert landscape["evaluations_to_hit"] is None
    assert landscape["law"] == "y = 6.079 [m]"
    assert max(landscape["front_coefficients"]) <= 3


@BOTH
def test_an_unreachable_unit_is_named_with_the_ways_on(data, operators):
    refused = data("unreachable_unit.csv", "--operators", operators)
    assert refused.code == 1
    for words in ("the unit A", "current", "--constant", "--free-units"):
        assert words in refused.messages
    [landscape] = data("unreachable_unit.csv", "--operators", operators, "--free-units", "--json").json
    assert landscape["law"] == "I = 0.02 [A/V]*(V1 - V2)"
    assert landscape["law_units"] == ["A/V"]


def test_a_constant_completes_the_units(data, tmp_path):
    rows = [(mass, mass * 299_792_458**2 / 1000) for mass in (1, 2, 3, 5, 8, 13)]
    file = tmp_path / "energy.csv"
    np.savetxt(file, rows, delimiter=",", header="m (g),E (J)", comments="")
    assert "c would fit" in data(file).messages
    assert "E = m*c^2" in data(file, "--constant", "c").output


def test_a_law_saved_with_six_digits_is_a_hit_with_nothing_added(data, tmp_path):
    rows = np.random.default_rng(0).uniform([1, 1, 5], [500, 50, 80], (20, 3))
    table = np.column_stack([rows, 0.66743 * rows[:, 0] * rows[:, 1] / rows[:, 2] ** 2])
    file = tmp_path / "gravity.csv"
    np.savetxt(file, table, "%.6g", delimiter=",", header="m1 (kg),m2 (g),r (cm),F (nN)", comments="")
    [landscape] = data(file, "--constant", "G", "--json").json
    assert landscape["hits"] > 0
    assert landscape["law"] == "F = G*m1*m2/r^2"


@pytest.fixture
def published(data, public_data):
    def run(file, units, *options):
        given = [part for unit in units for part in ("--unit", unit)]
        return data(public_data / "measurements" / file, *given, "--free-units", "--json", *options).json[0]

    return run


def test_hubble(published):
    landscape = published("hubble.csv", ["D=Mpc", "v=km/s"], *QUICK)
    slope, rest = landscape["law"].removeprefix("v = ").split(" ")
    assert rest == "[km/(s*Mpc)]*D"
    assert 450 < float(slope) < 500
    assert len(landscape["front_held_out_errors"]) == len(landscape["front_laws"])


def test_kepler(published):
    units = ["p=1000 day", "m1=solar_mass", "m2=earth_mass", "d=au"]
    landscape = published("KEPLER_solar_system.dat", units, "--target", "p", *QUICK)
    year, rest = landscape["law"].removeprefix("p = ").split(" ")
    assert rest == "[day/au^1.5]*d^(3/2)"
    assert float(year) == pytest.approx(365, rel=0.01)
    assert landscape["law_error"] < 1e-5
    assert landscape["hits"] == 0


def test_langmuir(published):
    landscape = published("langmuir_sun_et_al.dat", ["p=kPa", "q=mol/kg"], *QUICK)
    loading = evaluate(landscape["law_expression"], {"p": np.geomspace(70, 86_170, 500)})
    assert (np.diff(loading) > 0).all()
    assert landscape["front_coefficients"][landscape["front_laws"].index(landscape["law"])] <= 4
    assert landscape["law_error"] < 0.02
