"""Sine and cosine of whole rows. Numba would call the C library once per value, which does not vectorise."""

import math

import numpy as np

from search.compiled import borrowing_kernel

# Pi in three parts. The first two have 25 bits each, so their products with a count of turns are exact.
_PI_HIGH = math.floor(math.pi * 2**23) / 2**23
_PI_MIDDLE = math.pi - _PI_HIGH
_PI_LOW = math.sin(math.pi)
_LARGEST_REDUCED = 2.0**26
# Taylor's series from the 21st power down to the 3rd. Within a quarter turn, the next term is below 2e-18.
_SERIES = tuple((-1) ** term / math.factorial(2 * term + 1) for term in range(10, 0, -1))


@borrowing_kernel(fastmath={"contract"})
def sine(angles: np.ndarray, results: np.ndarray, cosine: bool) -> None:
    """Write the sines, or the cosines, within 5e-16 of the true values."""
    shift = 0.5 if cosine else 0.0
    any_large = False
    for row in range(len(angles)):
        angle = angles[row]
        any_large |= abs(angle) > _LARGEST_REDUCED
        half_turns = np.rint(angle * (1 / math.pi) + shift)
        multiple = half_turns - shift
        rest = angle - multiple * _PI_HIGH - multiple * _PI_MIDDLE - multiple * _PI_LOW
        square = rest * rest
        series = _SERIES[0]
        for coefficient in _SERIES[1:]:
            series = series * square + coefficient
        value = rest + rest * square * series
        results[row] = value if np.rint(0.5 * half_turns) == 0.5 * half_turns else -value
    if any_large:
        for row in range(len(angles)):
            if abs(angles[row]) > _LARGEST_REDUCED:
                results[row] = math.cos(angles[row]) if cosine else math.sin(angles[row])
