"""The functions that a factor may apply to a dimensionless argument, and the links around a solution."""

import math
from typing import NamedTuple

import numpy as np

from search.compiled import kernel


class Function(NamedTuple):
    template: str
    weight: int
    scales: tuple[float, ...]  # the exact multiples of an argument that it is tried on
    trial_scales: tuple[float, ...]  # where a fitted multiple starts, for an argument of typical size 1
    powers: tuple[float, ...]


def _either_sign(*values: float) -> tuple[float, ...]:
    return tuple(sign * value for value in values for sign in (1, -1))


_ANGLES = (1, 2, 1 / 2, math.pi, 2 * math.pi, 1 / (2 * math.pi))
_RATES = (1, 2, 1 / 2, 1 / (2 * math.pi))
_RATIOS = _either_sign(1, 2, 1 / 2, 3, 1 / 3, 4, 1 / 4)
_SIZES = (0.3, 1.0, 3.0)
_FREQUENCIES = tuple(1.5 * step for step in range(1, 25))

FUNCTIONS = (
    Function("(1 + {})", 2, _RATIOS, (*_SIZES, 10.0, -0.3), (1, -1, 0.5, -0.5, 2, -2, 1.5, -1.5)),
    Function("sin({})", 2, _ANGLES, _FREQUENCIES, (1, 2, -1, -2)),
    Function("cos({})", 2, _ANGLES, _FREQUENCIES, (1, 2, -1, -2)),
    Function("exp({})", 2, _either_sign(*_RATES), _either_sign(*_SIZES), (1,)),
    Function("log({})", 2, (1,), (), (1, -1, 2, 0.5)),
    Function("(exp({}) - 1)", 3, _either_sign(*_RATES), _either_sign(*_SIZES), (1, -1, 2, -2)),
    Function("(exp({}) + 1)", 3, _either_sign(*_RATES), _either_sign(*_SIZES), (-1,)),
    Function("log(1 + {})", 3, _either_sign(1, 2), _SIZES, (1, -1)),
    Function("tanh({})", 3, _RATES, _SIZES, (1, -1, 0.5)),
    Function("cosh({})", 4, _RATES, _SIZES, (1, -1, -2)),
    Function("sinh({})", 4, _RATES, _SIZES, (1, -1)),
    Function("tan({})", 3, (1, 1 / 2), (), (1, -1, 2)),
    Function("arcsin({})", 4, (1, 1 / 2), (), (1,)),
    Function("arccos({})", 4, (1,), (), (1,)),
    Function("arctan({})", 4, (1, 2, 1 / 2), _SIZES, (1,)),
)
ONE_PLUS, SIN, COS, EXP, LOG, EXP_LESS_ONE, EXP_PLUS_ONE, LOG_ONE_PLUS = range(8)
TANH, COSH, SINH, TAN, ARCSIN, ARCCOS, ARCTAN = range(8, len(FUNCTIONS))
# Past this, a sine is noise on any ordinary number of rows, and an exponential nears overflow.
_LARGEST_ARGUMENT = 300.0
# A fit to nearly dependent terms can give an exponent of billions.
_MOST_MULTIPLICATIONS = 64


class Link(NamedTuple):
    template: str
    weight: int
    power: float  # of the target's units, which the terms under the link have


LINKS = (
    Link("{}", 0, 1),
    Link("1/({})", 1, -1),
    Link("sqrt({})", 2, 2),
    Link("1/sqrt({})", 2, -2),
    Link("({})**2", 4, 0.5),
    Link("exp({})", 2, 0),
    Link("arcsin({})", 3, 0),
    Link("arccos({})", 3, 0),
    Link("arctan({})", 3, 0),
)
PLAIN, RECIPROCAL, ROOT, RECIPROCAL_ROOT, SQUARE, EXPONENTIAL, ARC_SINE, ARC_COSINE, ARC_TANGENT = range(9)


@kernel
def apply_function(function: int, argument: float) -> float:
    if function == ONE_PLUS:
        return 1 + argument
    if function == LOG:
        return np.log(argument)
    if function == LOG_ONE_PLUS:
        return np.log(1 + argument)
    if function == TANH:
        return np.tanh(argument)
    if function == ARCSIN:
        return np.arcsin(argument)
    if function == ARCCOS:
        return np.arccos(argument)
    if function == ARCTAN:
        return np.arctan(argument)
    if function == EXP:
        return np.exp(argument)
    if function == EXP_LESS_ONE:
        return np.exp(argument) - 1
    if function == EXP_PLUS_ONE:
        return np.exp(argument) + 1
    if abs(argument) > _LARGEST_ARGUMENT:
        return np.nan
    if function == SIN:
        return np.sin(argument)
    if function == COS:
        return np.cos(argument)
    if function == TAN:
        return np.tan(argument)
    return np.cosh(argument) if function == COSH else np.sinh(argument)


@kernel
def apply_link(link: int, inner: float) -> tuple[float, float]:
    """The link's value and slope."""
    if link == PLAIN:
        return inner, 1.0
    if link == RECIPROCAL:
        return 1 / inner, -1 / inner / inner
    if link == ROOT:
        return np.sqrt(inner), 0.5 / np.sqrt(inner)
    if link == RECIPROCAL_ROOT:
        return 1 / np.sqrt(inner), -0.5 / np.sqrt(inner) / inner
    if link == SQUARE:
        return inner * inner, 2 * inner
    if link == EXPONENTIAL:
        return np.exp(inner), np.exp(inner)
    if link == ARC_TANGENT:
        return np.arctan(inner), 1 / (1 + inner * inner)
    slope = 1 / np.sqrt(1 - inner * inner)
    return (np.arcsin(inner), slope) if link == ARC_SINE else (np.arccos(inner), -slope)


@kernel
def undo_link(link: int, value: float) -> float:
    """What the link turns into `value`, or NaN if nothing does."""
    if link == PLAIN:
        return value
    if link == RECIPROCAL:
        return 1 / value
    if link == ARC_SINE:
        return np.sin(value) if abs(value) <= np.pi / 2 else np.nan
    if link == ARC_TANGENT:
        return np.tan(value) if abs(value) < np.pi / 2 else np.nan
    if value < 0:
        return np.nan
    if link == ARC_COSINE:
        return np.cos(value) if value <= np.pi else np.nan
    if link == ROOT:
        return value * value
    if link == RECIPROCAL_ROOT:
        return 1 / (value * value)
    return np.sqrt(value) if link == SQUARE else np.log(value)


@kernel
def multiply_by_power(values: np.ndarray, base: np.ndarray, power: float) -> None:
    """values *= base**power, without the slow general case for small whole and half powers."""
    if not abs(power) <= _MOST_MULTIPLICATIONS or 2 * power != int(2 * power):
        for row in range(len(values)):
            values[row] *= base[row] ** power
        return
    for _ in range(int(abs(power))):
        for row in range(len(values)):
            values[row] = values[row] * base[row] if power > 0 else values[row] / base[row]
    if power != int(power):
        for row in range(len(values)):
            values[row] = values[row] * np.sqrt(base[row]) if power > 0 else values[row] / np.sqrt(base[row])


@kernel
def monomial_values(exponents: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """One row of values for each row of exponents."""
    values = np.ones((len(exponents), inputs.shape[1]))
    for monomial in range(len(exponents)):
        for variable in range(len(inputs)):
            multiply_by_power(values[monomial], inputs[variable], exponents[monomial, variable])
    return values


@kernel
def factor_values(functions: np.ndarray, scales: np.ndarray, arguments: np.ndarray) -> np.ndarray:
    """One row of values for each function, scale and row of arguments."""
    values = np.empty(arguments.shape)
    for factor in range(len(functions)):
        for row in range(arguments.shape[1]):
            values[factor, row] = apply_function(functions[factor], scales[factor] * arguments[factor, row])
    return values
