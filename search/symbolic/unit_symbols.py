"""What one unit symbol means. Pint knows them; it is slow to start, so the plain SI ones are listed here."""

import functools
import re
from fractions import Fraction
from typing import Any, NamedTuple

from search.errors import LonscapeError, require

# Exact exponents of the base units.
Signature = tuple[Fraction, ...]

BASE_UNITS = {
    "[length]": "m",
    "[mass]": "kg",
    "[time]": "s",
    "[current]": "A",
    "[temperature]": "K",
    "[substance]": "mol",
    "[luminosity]": "cd",
}


def _signature(**exponents: int) -> Signature:
    return tuple(Fraction(exponents.get(symbol, 0)) for symbol in BASE_UNITS.values())


DIMENSIONLESS = _signature()
SI_UNITS = {symbol: _signature(**{symbol: 1}) for symbol in BASE_UNITS.values()} | {
    "N": _signature(kg=1, m=1, s=-2),
    "Pa": _signature(kg=1, m=-1, s=-2),
    "J": _signature(kg=1, m=2, s=-2),
    "W": _signature(kg=1, m=2, s=-3),
    "C": _signature(A=1, s=1),
    "V": _signature(kg=1, m=2, s=-3, A=-1),
    "F": _signature(kg=-1, m=-2, s=4, A=2),
    "ohm": _signature(kg=1, m=2, s=-3, A=-2),
    "T": _signature(kg=1, s=-2, A=-1),
    "H": _signature(kg=1, m=2, s=-2, A=-2),
}

_DEFINITIONS = (
    # The IAU's nominal values of 2015, which are defined as products with G
    "solar_mass = 1.3271244e20 * m**3 / s**2 / gravitational_constant = M_sun = Msun",
    "earth_mass = 3.986004e14 * m**3 / s**2 / gravitational_constant = M_earth = Mearth",
    "jupiter_mass = 1.2668653e17 * m**3 / s**2 / gravitational_constant = M_jup = Mjup",
    "solar_radius = 6.957e8 * m = R_sun = Rsun",
    "earth_radius = 6.3781e6 * m = R_earth = Rearth",
    "solar_luminosity = 3.828e26 * W = L_sun = Lsun",
    # Pint gives these Gaussian dimensions, which no other column would share.
    "gauss = 1e-4 * tesla = G",
    "oersted = 250 / pi * ampere / meter = Oe",
    "maxwell = 1e-8 * weber = Mx",
)
_SPELLINGS = {
    "AU": "au", "Ohm": "ohm", "Ohms": "ohm", "Kg": "kg", "Torr": "torr", "ppb": "nanocount", "y": "year",
    "amps": "A", "Amps": "A", "Amp": "A", "Volt": "V", "Watt": "W", "rev": "revolution", "oC": "degC",
    "cells": "count", "Cal": "kcal", "wk": "week",
}  # fmt: skip
# Pint would take these for units that nobody means, such as pa for picoyears. By symbol: what to write.
_TRAPS = {
    "k": "K", "pa": "Pa or pA", "ma": "mA", "ua": "uA", "μa": "μA", "na": "nA", "mil": "thou or mrad",
    "ppt": "1e-3 or 1e-12", "px": "1, or the size of a pixel", "kms": "km or km/s", "pcs": "1 or pc",
    "gr": "g or grain", "ton": "tonne or short_ton", "tons": "tonne or short_ton", "kt": "kilotonne or knot",
    "fps": "1/s or ft/s", "pt": "point or pint", "ct": "count or carat",
}  # fmt: skip


class Meaning(NamedTuple):
    signature: Signature
    factor: float = 1.0  # the size of a step of one, in SI units
    offset: float = 0.0  # where its zero lies, in SI units


@functools.cache
def registry() -> Any:
    import pint

    units: Any = pint.UnitRegistry(None, on_redefinition="ignore")
    units.load_definitions(pint.__path__[0] + "/default_en.txt")
    for definition in _DEFINITIONS:
        units.define(definition)
    units.default_system = "mks"
    return units


def _pint_name(symbol: str) -> str | None:
    """Letter case matters in symbols, but not in words such as Kelvin."""
    spellings = [_SPELLINGS.get(symbol, symbol), *([symbol.lower()] if len(symbol) > 4 else [])]
    return next((spelling for spelling in spellings if registry().parse_unit_name(spelling)), None)


def is_symbol(symbol: str) -> bool:
    return symbol in SI_UNITS or _pint_name(symbol) is not None


@functools.lru_cache(maxsize=1024)
def meaning_of(symbol: str) -> Meaning:
    if symbol in SI_UNITS:
        return Meaning(SI_UNITS[symbol])
    require(symbol != "pH", "pH is a logarithmic scale, not a unit.")
    require(symbol not in _TRAPS, f"{symbol!r} is unclear: did you mean {_TRAPS.get(symbol)}?")
    units = registry()
    if not is_symbol(symbol):
        close = {units.get_symbol(prefix + name) for prefix, name, _ in units.parse_unit_name(symbol, False)}
        hint = f" Letter case matters: did you mean {' or '.join(sorted(close))}?" if close else ""
        hint = hint or " Letter case matters." * symbol.isupper()
        raise LonscapeError(f"{symbol!r} is not a known unit.{hint}")
    try:
        zero, one, two = (
            units.Quantity(value, _pint_name(symbol)).to_base_units() for value in (0.0, 1.0, 2.0)
        )
    except (AttributeError, TypeError):  # such as a prefix on degC
        raise LonscapeError(f"{symbol!r} is not a known unit.") from None
    factor = one.magnitude - zero.magnitude
    require(
        abs((two.magnitude - one.magnitude) / factor - 1) < 1e-9,
        f"{symbol} is a logarithmic scale, not a unit.",
    )
    require(set(one.dimensionality) <= set(BASE_UNITS), f"{symbol} cannot be expressed in SI units.")
    if zero.magnitude:  # the difference above has lost digits to the offset
        factor = float(Fraction(factor).limit_denominator(1000))
    signature = tuple(Fraction(one.dimensionality.get(dimension, 0)) for dimension in BASE_UNITS)
    return Meaning(signature, float(factor), float(zero.magnitude))


def usual_spelling(text: str) -> str:
    """Rewrites what Pint would misread: `deg C` as angle times charge, `Nm` as yarn, `mol%` as moles."""
    degrees = r"(?:\b[dD]eg(?:rees?)?|°)[\s_]*"
    text = re.sub(r"(?<=[^\W_])°", " °", text)
    text = re.sub(rf"{degrees}(?:(C)(?:elsius)?|(F)(?:ahrenheit)?)\b", r"deg\1\2", text)
    text = re.sub(rf"{degrees}K\b", "K", text).replace("delta_degC", "K")
    kinds = r"(?i:wt|w/w|vol|v/v|mol|at|RH)\.?"
    text = re.sub(rf"^(?:{kinds}[ -]?%|% ?{kinds})(?!\w)", "%", text)
    return re.sub(r"\b([mkM]?(?:N|Pa|J|V|A|W))(m|s)(?![^\W\d])", r"\1·\2", text)
