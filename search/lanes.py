"""Four floats that kernels handle as one value, in one vector register.

LLVM vectorises only long, plain loops, and never `exp`. It vectorises a sum only if it may reorder it, and
then each caller's copy can add in another order: a process that compiled a kernel and one that loaded it
would disagree. With lanes, the code says what to vectorise. Every operation is exactly rounded, so results
do not depend on the processor either. The functions here can be called from kernels only.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from search.compiled import kernel

LANES = 4
Lanes = Any

_FLOATS = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(64), LANES)


class _LanesType(types.Type):
    pass


LANES_TYPE = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def padded(count: int) -> int:
    """The least multiple of LANES that holds `count` values."""
    return -(-count // LANES) * LANES


def aligned(values: np.ndarray) -> np.ndarray:
    """A flat copy in which no four lanes straddle two cache lines."""
    room = np.empty(values.size + LANES)
    start = -room.ctypes.data // room.itemsize % LANES
    room[start : start + values.size] = values.ravel()
    return room[start : start + values.size]


def broadcast(builder: ir.IRBuilder, value: ir.Value, vector: ir.VectorType = _FLOATS) -> ir.Value:
    """LLVM's code for a value in every lane."""
    if value.type == vector:
        return value
    lanes = ir.Constant(vector, ir.Undefined)
    for lane in range(vector.count):
        lanes = builder.insert_element(lanes, value, ir.IntType(32)(lane))
    return lanes


def _lanewise(build: Callable[..., ir.Value], *operands: Any) -> tuple[Any, Callable[..., ir.Value]]:
    """An intrinsic's signature and code. An operand that is one number counts for every lane."""
    signature = LANES_TYPE(*(each if each == LANES_TYPE else types.float64 for each in operands))
    return signature, lambda _, builder, __, values: build(builder, *(broadcast(builder, v) for v in values))


def _define(symbol: Callable[..., Any], build: Callable[..., ir.Value]) -> None:
    apply = intrinsic(lambda _, left, right: _lanewise(build, left, right))

    @overload(symbol, jit_options={"forceinline": True})
    def implementation(left, right):  # type: ignore[no-untyped-def]
        return (lambda left, right: apply(left, right)) if LANES_TYPE in (left, right) else None


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)


@intrinsic
def spread(_: Any, value: Any) -> Any:
    """One number in every lane."""
    return _lanewise(lambda _, lanes: lanes, value)


def _address(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    first = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(first, [values[1]]), _FLOATS.as_pointer())


def _holds_floats(array: Any) -> bool:
    return array.layout == "C" and array.dtype == types.float64


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """Four neighbouring values of a contiguous float array, from a flat index that is not checked."""

    def code(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return builder.load(_address(context, builder, signature, values), align=8)

    return (LANES_TYPE(array, types.intp), code) if _holds_floats(array) else None


@intrinsic
def _with_lane(_: Any, lanes: Any, index: Any, value: Any) -> Any:
    def code(_: Any, builder: ir.IRBuilder, __: Any, values: Any) -> ir.Value:
        return builder.insert_element(values[0], values[2], values[1])

    return LANES_TYPE(lanes, types.intp, types.float64), code


@kernel(forceinline=True, _nrt=False)
def load_padded(array: np.ndarray, start: int, padding: float) -> Lanes:
    """As `load`, with `padding` in the lanes past the array's end."""
    if start + LANES <= len(array):
        return load(array, start)
    lanes = spread(padding)
    for index in range(LANES - 1):
        if start + index < len(array):
            lanes = _with_lane(lanes, index, array[start + index])
    return lanes


@intrinsic
def store(_: Any, array: Any, start: Any, lanes: Any) -> Any:
    def code(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=8)

    return (types.void(array, types.intp, LANES_TYPE), code) if _holds_floats(array) else None


@intrinsic
def multiply_add(_: Any, left: Any, right: Any, addend: Any) -> Any:
    def build(builder: ir.IRBuilder, *values: ir.Value) -> ir.Value:
        signature = ir.FunctionType(_FLOATS, [_FLOATS] * 3)
        fused = cgutils.get_or_insert_function(builder.module, signature, f"llvm.fma.v{LANES}f64")
        return builder.call(fused, values)

    return _lanewise(build, left, right, addend)


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    return _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), left, right)


@intrinsic
def lane(_: Any, lanes: Any, index: Any) -> Any:
    return types.float64(lanes, types.intp), lambda _, builder, __, values: builder.extract_element(*values)


@kernel(forceinline=True)
def total(lanes: Lanes) -> float:
    return (lane(lanes, 0) + lane(lanes, 2)) + (lane(lanes, 1) + lane(lanes, 3))


@kernel(forceinline=True)
def largest(lanes: Lanes) -> float:
    return max(max(lane(lanes, 0), lane(lanes, 2)), max(lane(lanes, 1), lane(lanes, 3)))


@intrinsic
def _low_bits_as_exponent(_: Any, lanes: Any) -> Any:
    def build(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        shifted = builder.shl(builder.bitcast(value, _INTEGERS), _INTEGERS([52] * LANES))
        return builder.bitcast(shifted, _FLOATS)

    return _lanewise(build, lanes)


# Adding this rounds to a whole number, and leaves it in the low bits with the exponent's bias of 1023.
_ROUNDER = 1.5 * 2**52 + 1023
_LOG2_E = 1 / math.log(2)
_LN2_HIGH, _LN2_LOW = math.log(2), 2.3190468138462996e-17
_SERIES = tuple(1 / math.factorial(power) for power in range(14))
_LOWEST_POWER = -500.0  # far above the subnormal numbers, which are slow


@kernel(forceinline=True)
def exp(power: Lanes) -> Lanes:
    """e to a power of at most 0, to within two units in the last place; never below e⁻⁵⁰⁰."""
    power = larger(power, _LOWEST_POWER)
    rounded = multiply_add(power, _LOG2_E, _ROUNDER)
    doublings = rounded - _ROUNDER
    rest = multiply_add(doublings, -_LN2_LOW, multiply_add(doublings, -_LN2_HIGH, power))
    square = rest * rest
    # Pairs of terms are independent of each other, which halves the chain that the processor waits on.
    series = multiply_add(rest, _SERIES[13], _SERIES[12])
    for term in range(10, 0, -2):
        series = multiply_add(series, square, multiply_add(rest, _SERIES[term + 1], _SERIES[term]))
    return (multiply_add(series, square, rest) + 1.0) * _low_bits_as_exponent(rounded)
