"""A user's function as kernels see it: a cost to minimise over the unit cube, within a budget.

Kernels call the function through a C pointer. So they are compiled once for every function, whether the
pointer leads to more compiled code or back into Python.
"""

import ctypes
import functools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core.errors import NumbaError
from numba.extending import intrinsic, is_jitted

from search.compiled import kernel
from search.errors import LonscapeError

Function = Callable[[np.ndarray], Any]

# Places in `Objective.counts`
_SPENT, _ALLOWED, _FAILED, _FINITE = range(4)


class Objective(NamedTuple):
    address: int  # of `void call(double *cells, int64 dimension)`
    # The point, then its value, then a 1 that says the call returned: no exception crosses a C pointer.
    cells: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    sign: float
    counts: np.ndarray

    @property
    def evaluations(self) -> int:
        return int(self.counts[_SPENT])

    @property
    def has_value(self) -> bool:
        """Whether any evaluation so far was finite."""
        return bool(self.counts[_FINITE])


@intrinsic
def _call(_typing: Any, address: Any, cells: Any, dimension: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        prototype = ir.FunctionType(ir.VoidType(), [ir.IntType(64)] * 2)
        builder.call(builder.inttoptr(arguments[0], prototype.as_pointer()), arguments[1:])

    return numba.void(numba.int64, numba.int64, numba.int64), generate


@kernel
def place(objective: Objective, point: np.ndarray, position: np.ndarray) -> None:
    """Write where a point of the unit cube lies within the bounds."""
    for axis in range(len(point)):
        lower, upper = objective.lower[axis], objective.upper[axis]
        position[axis] = min(max(lower * (1.0 - point[axis]) + upper * point[axis], lower), upper)


@kernel
def cost(objective: Objective, point: np.ndarray) -> float:
    """Infinite where the function is not finite, and everywhere once the run is out of evaluations."""
    counts, cells, dimension = objective.counts, objective.cells, len(point)
    if is_spent(objective):
        return math.inf
    place(objective, point, cells)
    cells[dimension + 1] = 0.0
    counts[_SPENT] += 1
    _call(objective.address, np.int64(cells.ctypes.data), dimension)
    if cells[dimension + 1] == 0.0:
        counts[_FAILED] = 1
        return math.inf
    if not math.isfinite(cells[dimension]):
        return math.inf
    counts[_FINITE] = 1
    return objective.sign * cells[dimension]


@kernel
def is_spent(objective: Objective) -> bool:
    return objective.counts[_SPENT] >= objective.counts[_ALLOWED] or objective.counts[_FAILED] == 1


@contextmanager
def open_objective(
    function: Function, lower: np.ndarray, upper: np.ndarray, *, maximise: bool, evaluations: int
) -> Iterator[Objective]:
    """An objective for one thread. What the function raises is raised when the block ends."""
    cells = np.zeros(len(lower) + 2)
    raised: list[BaseException] = []
    compiled = compiled_call(function)
    call = compiled.ctypes if compiled else _python_call(function, cells, raised)
    address = ctypes.cast(call, ctypes.c_void_p).value or 0
    counts = np.array([0, evaluations, 0, 0], dtype=np.int64)
    yield Objective(address, cells, lower, upper, -1.0 if maximise else 1.0, counts)
    if not counts[_FAILED]:
        return
    if compiled:
        function(cells[:-2].copy())  # raises what compiled code could only notice
        raise LonscapeError("The function failed at a point where it works on a second try. Make it pure.")
    # Ctrl-C is the only exception that can arrive before the callback's `try`.
    raise raised[0] if raised else KeyboardInterrupt


def _python_call(function: Function, cells: np.ndarray, raised: list[BaseException]) -> Any:
    copy_point, slots = cells[:-2].copy, cells.data

    def call(_cells: int, _dimension: int) -> None:
        try:
            value = function(copy_point())
            slots[-2] = value if isinstance(value, float) else _real_number(value)  # type: ignore[call-overload]
            slots[-1] = 1.0  # type: ignore[call-overload]
        except BaseException as error:
            raised.append(error)

    return ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)(call)


def _real_number(value: Any) -> float:
    if isinstance(value, list | tuple | np.ndarray) and np.size(value) == 1:
        value = np.ravel(value)[0]  # as DEAP's functions, and array code in one variable, return it
    if not hasattr(value, "__float__") or np.ndim(value) or np.iscomplexobj(value):
        raise LonscapeError(
            f"The function returned {repr(value)[:80]}. Make it return one real number, "
            "or NaN where it has none."
        )
    return float(value)


def compiled_call(function: Function) -> Any:
    """The C function that calls a Numba function, or None if only Python can call this function."""
    return _compile_call(function) if is_jitted(function) else None


@functools.lru_cache(maxsize=16)
def _compile_call(function: Any) -> Any:
    def call(cells_address: Any, dimension: int) -> None:
        cells = numba.carray(cells_address, dimension + 2)
        try:
            cells[dimension] = function(cells[:dimension].copy())
        except Exception:
            return
        cells[dimension + 1] = 1.0

    try:
        return numba.cfunc(numba.void(numba.types.CPointer(numba.float64), numba.int64))(call)
    except (NumbaError, TypeError):
        return None  # Called from Python, it either works or says what is wrong in its own terms.
