"""Whole arrays of uniform numbers, several times as fast as drawing them one by one."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from search.compiled import borrowing_kernel
from search.lanes import LANES, LANES_TYPE, broadcast, lane, multiply_add, store
from search.randomness import RandomState, random_bits

_AT_ONCE = 2 * LANES
_WORDS = ir.VectorType(ir.IntType(32), _AT_ONCE)
_STRIDE = 0x9E3779B9


@intrinsic
def _hashes(_: Any, key: Any, first: Any) -> Any:
    """Signed 32-bit hashes of eight indices from `first`, with the constants of Wellons's lowbias32.

    AVX2 cannot multiply 64-bit integers, and Numba widens all arithmetic to them. So this is LLVM's code.
    """
    pair = types.UniTuple(LANES_TYPE, 2)

    def code(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        def words(value: ir.Value) -> ir.Value:
            return broadcast(builder, builder.trunc(value, _WORDS.element), _WORDS)

        def folded(bits: ir.Value, shift: int) -> ir.Value:
            return builder.xor(bits, builder.lshr(bits, _WORDS([shift] * _AT_ONCE)))

        key, first = values
        start = words(builder.add(key, builder.mul(first, first.type(_STRIDE))))
        bits = builder.add(start, _WORDS([index * _STRIDE % 2**32 for index in range(_AT_ONCE)]))
        bits = builder.mul(folded(bits, 16), _WORDS([0x7FEB352D] * _AT_ONCE))
        bits = builder.xor(bits, words(builder.lshr(key, key.type(32))))
        bits = folded(builder.mul(folded(bits, 15), _WORDS([0x846CA68B] * _AT_ONCE)), 16)
        places = ir.VectorType(_WORDS.element, LANES)
        halves = [
            builder.shuffle_vector(bits, bits, places(list(range(at, at + LANES)))) for at in (0, LANES)
        ]
        floats = context.get_value_type(LANES_TYPE)
        return context.make_tuple(builder, pair, [builder.sitofp(half, floats) for half in halves])

    return pair(types.uint64, types.int64), code


@borrowing_kernel
def fill_uniform(state: RandomState, values: np.ndarray, low: float, high: float) -> None:
    """Fill a contiguous array from one draw, which keys a hash of each index. A value has 32 random bits."""
    key, spacing = random_bits(state), (high - low) / 2**32
    middle = (low + high + spacing) / 2  # Half a spacing keeps the values off both ends.
    whole = values.size - values.size % _AT_ONCE
    for first in range(0, whole, _AT_ONCE):
        one, other = _hashes(key, first)
        store(values, first, multiply_add(one, spacing, middle))
        store(values, first + LANES, multiply_add(other, spacing, middle))
    for index in range(whole, values.size):
        values.flat[index] = lane(multiply_add(_hashes(key, index)[0], spacing, middle), 0)
