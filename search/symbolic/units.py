"""Units, as exact exponents of the seven SI base units and a conversion to SI."""

import functools
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

import numpy as np

from search.errors import LonscapeError, require
from search.symbolic.unit_symbols import (
    BASE_UNITS,
    DIMENSIONLESS,
    SI_UNITS,
    Signature,
    is_symbol,
    meaning_of,
    usual_spelling,
)

__all__ = [
    "BASE_UNITS",
    "DIMENSIONLESS",
    "Signature",
    "Unit",
    "combine",
    "parse_unit",
    "signature_of",
    "unit_text",
]

MAX_UNIT_LENGTH = 200
MAX_UNIT_EXPONENT = 100

_NO_UNIT = re.compile(
    r"(?i)[-–—#]|none|unitless|dimensionless|ratio|fraction|arb(\.|itrary)?( ?u(\.|nits?))?"
)
_DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
_TOKEN = re.compile(
    rf"\s*(?:(?:\^|\*\*)\s*(?P<power>[-+]?{_DECIMAL}|\(\s*[-+]?{_DECIMAL}\s*(?:/\s*0*[1-9]\d*\s*)?\))"
    rf"|(?P<number>{_DECIMAL}(?:[eE][-+]?\d+)?)|(?P<symbol>[^\W\d]\w*|[%‰°])|(?P<sign>\S))"
)
Values = TypeVar("Values", float, np.ndarray)


@dataclass(frozen=True)
class Unit:
    """A number times powers of symbols, such as 1000 day or km/s."""

    powers: Mapping[str, Fraction] = field(default_factory=dict)
    scale: float = 1.0

    def __mul__(self, other: "Unit") -> "Unit":
        summed = {
            name: self.powers.get(name, 0) + other.powers.get(name, Fraction(0))
            for name in {**self.powers, **other.powers}
        }
        return Unit({name: power for name, power in summed.items() if power}, self.scale * other.scale)

    def __pow__(self, exponent: Fraction | int) -> "Unit":
        powers = {name: power * exponent for name, power in self.powers.items() if exponent}
        return Unit(powers, self.scale ** float(exponent))

    def __truediv__(self, other: "Unit") -> "Unit":
        return self * other**-1

    @property
    def signature(self) -> Signature:
        return combine((meaning_of(name).signature, power) for name, power in self.powers.items())

    @property
    def factor(self) -> float:
        return self.scale * math.prod(
            meaning_of(name).factor ** float(power) for name, power in self.powers.items()
        )

    @property
    def offset(self) -> float:
        """Only a temperature that stands alone has one: in J/degC, the degree is a difference."""
        return meaning_of(*self.powers).offset if list(self.powers.values()) == [1] else 0.0

    def to_si(self, values: Values) -> Values:
        with np.errstate(over="ignore"):
            return values * self.factor + self.offset

    def __str__(self) -> str:
        """The symbols, without the scale."""
        above = [name + _power_text(power) for name, power in self.powers.items() if power > 0]
        below = [name + _power_text(-power) for name, power in self.powers.items() if power < 0]
        divisor = f"/({'*'.join(below)})" if len(below) > 1 else "".join(f"/{part}" for part in below)
        return ("*".join(above) or "1") + divisor


def combine(factors: Iterable[tuple[Signature, Fraction | int]]) -> Signature:
    """The signature of a product of powers."""
    total = DIMENSIONLESS
    for signature, power in factors:
        total = tuple(
            own + other * power if other else own for own, other in zip(total, signature, strict=True)
        )
    return total


def si_unit(signature: Signature) -> Unit:
    """The SI unit with a name of its own if there is one, or else a product of base units."""
    named = [name for name, own in SI_UNITS.items() if own == signature]
    powers = zip(BASE_UNITS.values(), signature, strict=True)
    return Unit({named[0]: Fraction(1)} if named else {name: power for name, power in powers if power})


def unit_text(signature: Signature) -> str:
    return str(si_unit(signature))


@functools.lru_cache(maxsize=1024)
def signature_of(unit: str) -> Signature:
    return parse_unit(unit).signature


@functools.lru_cache(maxsize=1024)
def parse_unit(text: str) -> Unit:
    """Read a unit as people write it: `m/s^2`, `m s-2`, `kg·m²`, `1000 day`, `Hz^(1/2)`, `%`, `°C` or `1`."""
    require(
        len(text) <= MAX_UNIT_LENGTH,
        f"A unit has at most {MAX_UNIT_LENGTH} characters. Shorten {text[:20]!r}….",
    )
    if _NO_UNIT.fullmatch(text.strip()):
        return Unit()
    try:
        tokens = _tokens(text.strip())
        unit = _product(tokens)
        require(not tokens, "A bracket is closed that was never opened.")
        require(
            all(
                abs(power) <= MAX_UNIT_EXPONENT and power.denominator <= 10_000
                for power in unit.powers.values()
            ),
            f"Exponents are at most {MAX_UNIT_EXPONENT}, with at most four decimals.",
        )
        require(0 < unit.factor < math.inf, "Its size in SI units is zero or out of range.")
    except (OverflowError, ZeroDivisionError):
        cause = "Its size in SI units is zero or out of range."
    except LonscapeError as error:
        cause = str(error)
    else:
        return unit
    raise LonscapeError(
        f"Cannot read the unit {text!r}. {cause} Write a unit like kg*m/s^2, or 1 for a pure number."
    )


def _tokens(text: str) -> list[tuple[str, str]]:
    """Kinds and texts, the last first."""
    text = re.sub("[⁺⁻]?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text.replace("º", "°").replace("˚", "°"))
    text = usual_spelling(text.translate(str.maketrans("−–{}⋅∙×", "--()··*")))
    text = re.sub(r"^[x*] ?(?=10)", "", text)  # as in ×10³ kg
    text = re.sub(r"(?<=[^\W\d])(?<![\d.][eE])(-\d+)", r"^\1", re.sub(r"\bper\b", "/", text))
    require(not re.search(r"\bms\^\(?-", text), "It may mean m/s or 1/ms: write one of those.")
    require(
        text not in ("a", "c"), f"Write {text.upper()}, or {'year' if text == 'a' else 'speed_of_light'}."
    )
    require(text.casefold() != "a.u.", "It may mean arbitrary, atomic or astronomical units.")
    tokens = [(str(match.lastgroup), match[str(match.lastgroup)]) for match in _TOKEN.finditer(text)]
    return tokens[::-1]


def _product(tokens: list[tuple[str, str]]) -> Unit:
    divided = bool(tokens) and tokens[-1][1] == "/"
    unit = Unit() if divided else _factor(tokens)
    while tokens and tokens[-1][1] != ")":
        sign = tokens.pop()[1] if tokens[-1][1] in ("*", "/", "·", ".", "-") else " "
        require(
            sign in "*/" or not divided,
            "It is unclear what is below the line: put the whole divisor in brackets, as in J/(kg*K).",
        )
        divided = sign == "/"
        unit = unit / _factor(tokens) if divided else unit * _factor(tokens)
    return unit


def _factor(tokens: list[tuple[str, str]]) -> Unit:
    require(tokens, "It is incomplete.")
    kind, text = tokens.pop()
    if text in ("sqrt", "√"):
        return _factor(tokens) ** Fraction(1, 2)
    if text == "(":
        unit = _product(tokens)
        require(tokens, "A bracket is never closed.")
        tokens.pop()
    elif kind == "number":
        unit = Unit(scale=float(text))
    else:
        require(kind == "symbol", f"{text!r} is out of place.")
        unit = _symbol({"°": "deg"}.get(text, text))
    if tokens and tokens[-1][0] == "power":
        above, _, below = tokens.pop()[1].strip("( )").partition("/")
        is_loose_fraction = len(tokens) > 1 and tokens[-1][1] == "/" and tokens[-2][0] == "number"
        require(not is_loose_fraction, "Put a fractional exponent in brackets, as in m^(1/2).")
        unit **= Fraction(above.strip()) / Fraction(below.strip() or 1)
    return unit


def _symbol(text: str) -> Unit:
    powered = re.fullmatch(r"(\D+)([1-9])", text)
    if powered and not is_symbol(text):
        return Unit({powered[1]: Fraction(powered[2])})
    return Unit({text: Fraction(1)})


def _power_text(power: Fraction) -> str:
    if power == 1:
        return ""
    return f"^({power})" if 10**6 % power.denominator and power.denominator < 100 else f"^{float(power):g}"
