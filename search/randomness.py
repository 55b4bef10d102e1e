"""Random numbers for kernels, from a state that the caller owns.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Its state is a counter, so a stream costs
nothing to start, and is the same on every machine and with every version of NumPy.
"""

import hashlib
import math

import numpy as np

from search.compiled import kernel

RandomState = np.ndarray  # one uint64, advanced in place

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_LAYERS = 256
_TAIL_START = 3.6541528853610088  # where 256 layers of equal area exactly cover the normal density


def new_state(*labels: int | str) -> RandomState:
    """The start of the stream that these labels name, such as a seed and the number of a run."""
    name = "\0".join(map(str, labels)).encode()
    return np.array([int.from_bytes(hashlib.sha256(name).digest()[:8], "little")], dtype=np.uint64)


@kernel(forceinline=True)
def _scramble(counter: np.uint64) -> np.uint64:
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel(forceinline=True)
def _fraction(bits: np.uint64) -> float:
    # Filling the mantissa of a number in [1, 2) needs no conversion, so loops over it vectorise.
    return np.uint64((bits >> np.uint64(12)) | np.uint64(0x3FF0000000000000)).view(np.float64) - 1.0


@kernel(forceinline=True)
def random_bits(state: RandomState) -> np.uint64:
    state[0] += _INCREMENT
    return _scramble(state[0])


@kernel(forceinline=True)
def uniform(state: RandomState) -> float:
    """Uniform in [0, 1)."""
    return _fraction(random_bits(state))


@kernel(forceinline=True)
def uniform_between(state: RandomState, low: float, high: float) -> float:
    return low + (high - low) * uniform(state)


@kernel(forceinline=True)
def integer_below(state: RandomState, count: int) -> int:
    """Uniform over 0 to `count` - 1."""
    return int(uniform(state) * count)


def _layer_widths() -> np.ndarray:
    density = math.exp(-0.5 * _TAIL_START**2)
    area = _TAIL_START * density + math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    widths = [area / density, _TAIL_START]
    while len(widths) < _LAYERS:
        widths.append(math.sqrt(-2 * math.log(area / widths[-1] + math.exp(-0.5 * widths[-1] ** 2))))
    return np.array([*widths, 0.0])


_WIDTHS = _layer_widths()
_DENSITIES = np.exp(-0.5 * _WIDTHS**2)


@kernel(forceinline=True)
def normal(state: RandomState) -> float:
    """Standard normal, by the ziggurat method (Marsaglia and Tsang, 2000)."""
    while True:
        bits = random_bits(state)
        layer = bits & np.uint64(_LAYERS - 1)
        above = layer + np.uint64(1)
        value = (2.0 * _fraction(bits) - 1.0) * _WIDTHS[layer]
        if abs(value) < _WIDTHS[above]:
            return value
        if layer == 0:
            return math.copysign(_normal_tail(state), value)
        if uniform_between(state, _DENSITIES[layer], _DENSITIES[above]) < math.exp(-0.5 * value * value):
            return value


@kernel
def _normal_tail(state: RandomState) -> float:
    while True:
        excess = -math.log(1.0 - uniform(state)) / _TAIL_START
        if -2.0 * math.log(1.0 - uniform(state)) > excess * excess:
            return _TAIL_START + excess
