import numpy as np
import pytest

from ingest.readers.equation_files import read_equations
from ingest.recipes.symbolic import plan_equation_file
from search.errors import LonscapeError
from search.symbolic import catalogue
from search.symbolic.equation import parse_equation

TABLE = "Filename,Output,Formula,v1_name,v1_low,v1_high,v2_name,v2_low,v2_high\nnewton,F,m*a,m,1,5,a,0.5,2\n"
EXPONENTS = "Variable,m,s,kg\nm,0,0,1\na,1,-2,0\nF,1,-2,1\n"
TOML = '[I.1]\nformula = "F = m*a"\nvariables = ["m [kg] 1..5", "a [m/s^2] 0.5..2", "F [N]"]\n'


def equations(source, units=None):
    entries, notes = read_equations(source, units=units)
    return [parse_equation(each.name, each.formula, each.variables) for each in entries], notes


def essence(equation):
    return equation.ranges, [(each.label, each.signature) for each in (*equation.variables, equation.target)]


@pytest.mark.parametrize(
    ("file", "suite"), [("FeynmanEquations.csv", "feynman"), ("BonusEquations.csv", "bonus")]
)
def test_the_public_files_load_as_they_are_and_agree_with_the_catalogue(public_data, file, suite):
    public, notes = equations(public_data / "feynman" / file, public_data / "feynman" / "units.csv")
    assert catalogue.expand(each.name for each in public) == catalogue.suites()[suite]
    for theirs, name in zip(public, catalogue.suites()[suite], strict=True):
        ours = catalogue.equation(name)
        assert essence(ours) == essence(theirs), name
        np.testing.assert_array_equal(ours.sample().outputs, theirs.sample().outputs, name)
    assert "mu_drift" in notes[0]


@pytest.mark.parametrize("units", [EXPONENTS, "Variable;Unit\nm;kg\na;m/s²\nF;N\n"])
def test_a_table_means_the_same_as_toml(units):
    [from_table], _ = equations(("laws.csv", TABLE.encode()), ("units.csv", units.encode()))
    [from_toml], _ = equations(("laws.toml", TOML.encode()))
    assert essence(from_table) == essence(from_toml)
    assert (from_table.name, from_toml.name) == ("newton", "I.1")


def test_the_order_of_base_units_and_a_row_of_remarks_change_nothing():
    table, shuffled = (
        ("laws.csv", TABLE.encode()),
        "Variable,kg,s,m,Remark\nm,1,0,0\na,0,-2,1\nF,1,-2,1\n,,,,checked",
    )
    assert equations(table, ("units.csv", shuffled.encode())) == equations(
        table, ("units.csv", EXPONENTS.encode())
    )


@pytest.mark.parametrize(
    ("name", "content", "units", "message"),
    [
        ("laws.toml", TOML.replace('"F = m*a"', "F = m*a"), None, "not valid TOML"),
        ("laws.toml", TOML + 'titel = "x"', None, "unknown key `titel`"),
        ("laws.toml", TOML.replace("m*a", "m+a"), None, r"equation I.1: The units do not agree in m\+a"),
        ("laws.toml", "", None, "no equations"),
        ("laws.csv", TABLE, None, "--units FILE"),
        ("laws.csv", TABLE, EXPONENTS.replace("a,1,-2,0\n", ""), "line 2.*'a' has no unit in units.csv"),
        ("laws.csv", TABLE.replace("0.5", ""), EXPONENTS, "line 2.*v2_low"),
    ],
)
def test_a_fault_is_named_before_any_search(name, content, units, message):
    with pytest.raises(LonscapeError, match=message):
        plan_equation_file((name, content.encode()), units=units and ("units.csv", units.encode()))
