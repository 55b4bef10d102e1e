"""Physical constants that a user can add to a problem as inputs."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from search.errors import LonscapeError, require
from search.symbolic.unit_symbols import meaning_of
from search.symbolic.units import parse_unit

# By symbol: Pint's name, which gives the value, and the SI unit to show.
KNOWN_CONSTANTS = {
    "G": ("gravitational_constant", "m^3/(kg*s^2)"),
    "g": ("standard_gravity", "m/s^2"),
    "c": ("speed_of_light", "m/s"),
    "h": ("planck_constant", "J*s"),
    "hbar": ("dirac_constant", "J*s"),
    "k_B": ("boltzmann_constant", "J/K"),
    "e": ("elementary_charge", "C"),
    "epsilon_0": ("vacuum_permittivity", "F/m"),
    "mu_0": ("vacuum_permeability", "N/A^2"),
    "k_e": ("coulomb_constant", "N*m^2/C^2"),
    "N_A": ("avogadro_constant", "1/mol"),
    "R": ("molar_gas_constant", "J/(mol*K)"),
    "F": ("faraday_constant", "C/mol"),
    "sigma": ("stefan_boltzmann_constant", "W/(m^2*K^4)"),
    "m_e": ("electron_mass", "kg"),
    "m_p": ("proton_mass", "kg"),
    "M_sun": ("solar_mass", "kg"),
}
_BY_SPELLING = {"k": "k_B", "kb": "k_B", "g_0": "g", "eps0": "epsilon_0"} | {
    spelling: symbol
    for symbol, (name, _) in KNOWN_CONSTANTS.items()
    for spelling in (symbol, symbol.replace("_", ""), name)
}


class Constant(NamedTuple):
    label: str
    unit: str
    value: float  # in that unit


def parse_constants(requests: Sequence[str]) -> list[Constant]:
    """Each is a known symbol (`G`), one under another name (`kB=k_B`), or a user's own (`rho=997 kg/m^3`)."""
    return [_parse_constant(request.strip()) for request in dict.fromkeys(requests)]


def _parse_constant(request: str) -> Constant:
    label, equals, definition = (part.strip() for part in request.partition("="))
    if symbol := _BY_SPELLING.get(definition if equals else label):
        name, unit = KNOWN_CONSTANTS[symbol]
        return Constant(label or symbol, unit, meaning_of(name).factor)
    own = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*\[?(.*?)\]?", definition)
    if not (own and label):
        raise LonscapeError(
            f"{request[:60]!r} is not a known constant. Choose from {', '.join(KNOWN_CONSTANTS)}, "
            'or give your own, as in --constant "rho=997 kg/m^3".'
        )
    require(
        own[2], f'The constant {label} has no unit. Add one, as in "{label}={own[1]} [m]", or [1] for none.'
    )
    require(
        math.isfinite(parse_unit(own[2]).to_si(float(own[1]))),
        f"The constant {label} is too large. Check it.",
    )
    return Constant(label, own[2], float(own[1]))
