"""Units, as exact exponents of the seven SI base units."""

import functools
from fractions import Fraction

import pint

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
DIMENSIONLESS: Signature = (Fraction(0),) * len(BASE_UNITS)


@functools.cache
def _registry() -> pint.UnitRegistry:
    return pint.UnitRegistry(non_int_type=Fraction)


@functools.cache
def signature_of(unit: str) -> Signature:
    dimensions = _registry().parse_units(unit).dimensionality
    return tuple(Fraction(dimensions.get(dimension, 0)) for dimension in BASE_UNITS)
