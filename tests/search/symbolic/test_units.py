import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.errors import LonscapeError
from search.symbolic.constants import KNOWN_CONSTANTS, parse_constants
from search.symbolic.unit_symbols import BASE_UNITS, SI_UNITS, meaning_of, registry
from search.symbolic.units import parse_unit, signature_of, unit_text


@pytest.mark.parametrize(
    ("text", "value", "si"),
    [
        ("km/h", 1 / 3.6, "m/s"),
        ("kg·m²", 1, "kg*m^2"),
        ("mol dm-3", 1000, "mol/m^3"),
        ("g/cm3", 1000, "kg/m^3"),
        ("J/mol/K", 1, "J/(mol*K)"),
        ("lux", 1, "cd/m^2"),
        ("nV/sqrt(Hz)", 1e-9, "V*s^(1/2)"),
        ("Nm", 1, "J"),
        ("amps", 1, "A"),
        ("G", 1e-4, "T"),
        ("1000 day", 8.64e7, "s"),
        ("×10⁻³ m", 1e-3, "m"),
        ("%", 0.01, "1"),
        ("mol%", 0.01, "1"),
        ("%RH", 0.01, "1"),
        ("°", math.pi / 180, "1"),
        ("deg C", 274.15, "K"),
        ("Deg_C", 274.15, "K"),
        ("Cal", 4184, "J"),
        ("°F", 255.9278, "K"),
        ("delta_degC", 1, "K"),
        ("J/°C", 1, "J/K"),
        ("Mpc", 3.0857e22, "m"),
        ("solar_mass", 1.9884e30, "kg"),
        ("earth_mass", 5.9722e24, "kg"),
    ],
)
def test_one_of_a_unit_in_si(text, value, si):
    assert parse_unit(text).to_si(1.0) == pytest.approx(value, rel=1e-4)
    assert signature_of(text) == signature_of(si)


def test_exponents_are_exact():
    assert signature_of("m^0.1*m^0.2") == signature_of("m^0.3")
    assert signature_of("m^(1/3)")[0] == Fraction(1, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("J/mol K", "below the line"),
        ("ms^-1", "m/s or 1/ms"),
        ("m^1/2", "brackets"),
        ("pa", "Pa"),
        ("k", "K"),
        ("ton", "tonne or short_ton"),
        ("J/kg°C", "below the line"),
        ("dB", "logarithmic"),
        ("m^9999", "at most 100"),
        ("km^100*Mpc^100", "out of range"),
        ("m" * 201, "200 characters"),
    ],
)
def test_an_unclear_unit_is_refused(text, cause):
    with pytest.raises(LonscapeError, match=cause):
        parse_unit(text)


@pytest.mark.parametrize("symbol", SI_UNITS)
def test_the_units_listed_for_speed_agree_with_pint(symbol):
    one = registry().Quantity(1.0, symbol).to_base_units()
    assert one.magnitude == pytest.approx(1)
    assert SI_UNITS[symbol] == tuple(one.dimensionality.get(dimension, 0) for dimension in BASE_UNITS)


def test_known_constants_have_their_units_and_values():
    assert all(meaning_of(name).signature == signature_of(unit) for name, unit in KNOWN_CONSTANTS.values())
    values = [each.value for each in parse_constants(["G", "kB=k_B", "rho=997 kg/m^3"])]
    assert values == pytest.approx([6.6743e-11, 1.380649e-23, 997], rel=1e-6, abs=0)


@given(st.tuples(*[st.fractions(-5, 5, max_denominator=12)] * 7))
def test_a_signature_survives_being_written(signature):
    assert signature_of(unit_text(signature)) == signature
