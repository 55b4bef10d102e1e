"""The quick local search: BFGS within the bounds, on finite differences."""

import math

import numpy as np

from search.compiled import kernel
from search.continuous.hopping.objective import Objective, cost

# Lengths are shares of each variable's range.
_FIRST_STEP = 0.01  # short, so that the descent stays in the basin where it starts
_LONGEST_STEP = 0.1
_SHORTEST_STEP = 1e-9
_FORWARD_DIFFERENCE = 1e-8
_CENTRAL_DIFFERENCE = 1e-6
_NEAR_THE_BOTTOM = 1e-3


@kernel
def distance(first: np.ndarray, second: np.ndarray) -> float:
    """The largest difference in any variable."""
    largest = 0.0
    for axis in range(len(first)):
        largest = max(largest, abs(first[axis] - second[axis]))
    return largest


@kernel
def descend(
    objective: Objective, point: np.ndarray, home: np.ndarray, to_match: float, tolerance: float
) -> tuple[float, bool]:
    """Move `point` downhill. Return its cost, and whether the basin may hold a cost as low as `to_match`.

    It stops early within `tolerance` of `home`, an optimum that is known. It stalls at kinks and at the
    edge of an undefined region, so where it ends is only a candidate.
    """
    dimension = len(point)
    value = cost(objective, point)
    if value == math.inf:
        return value, False
    slope, direction, step, change, trial = np.zeros((5, dimension))
    inverse_hessian = np.zeros((dimension, dimension))
    central = has_curvature = False
    _measure_slope(objective, point, value, central, slope)
    for _ in range(50 + 20 * dimension):
        _choose_direction(point, slope, inverse_hessian, has_curvature, direction)
        before = value
        value = _search_line(objective, point, value, slope, direction, trial, step)
        length = 0.0
        for axis in range(dimension):
            length = max(length, abs(step[axis]))
            change[axis] = slope[axis]
        if distance(point, home) <= tolerance:
            break
        if value == before or length < 10 * _SHORTEST_STEP:
            if central:
                break
            # Forward differences are biased, by far in a narrow valley.
            central = True
            _measure_slope(objective, point, value, central, slope)
            continue
        _measure_slope(objective, point, value, central, slope)
        for axis in range(dimension):
            change[axis] = 0.0 if _is_held(point[axis], slope[axis]) else slope[axis] - change[axis]
        curves_up = _learn_curvature(inverse_hessian, has_curvature, step, change, trial)
        has_curvature |= curves_up
        if curves_up and length < _NEAR_THE_BOTTOM and value - _greatest_fall(point, slope) > to_match:
            return value, False
    return value, True


@kernel
def _measure_slope(
    objective: Objective, point: np.ndarray, value: float, central: bool, slope: np.ndarray
) -> None:
    spacing = _CENTRAL_DIFFERENCE if central else _FORWARD_DIFFERENCE
    for axis in range(len(point)):
        above = cost_beside(objective, point, axis, spacing)
        below = cost_beside(objective, point, axis, -spacing) if central or above == math.inf else math.inf
        if above < math.inf and below < math.inf:
            slope[axis] = (above - below) / (2 * spacing)
        elif above < math.inf:
            slope[axis] = (above - value) / spacing
        else:
            slope[axis] = (value - below) / spacing if below < math.inf else 0.0


@kernel
def cost_beside(objective: Objective, point: np.ndarray, axis: int, offset: float) -> float:
    """The cost with one variable moved; infinite, without an evaluation, outside the bounds."""
    original = point[axis]
    point[axis] += offset
    value = cost(objective, point) if 0.0 <= point[axis] <= 1.0 else math.inf
    point[axis] = original
    return value


@kernel
def _is_held(coordinate: float, slope: float) -> bool:
    return (coordinate == 0.0 and slope > 0.0) or (coordinate == 1.0 and slope < 0.0)


@kernel
def _choose_direction(
    point: np.ndarray,
    slope: np.ndarray,
    inverse_hessian: np.ndarray,
    has_curvature: bool,
    direction: np.ndarray,
) -> None:
    length = 0.0
    for axis in range(len(point)):
        direction[axis] = 0.0 if has_curvature else -slope[axis]
        for other in range(len(point) if has_curvature else 0):
            if not _is_held(point[other], slope[other]):
                direction[axis] -= inverse_hessian[axis, other] * slope[other]
        if _is_held(point[axis], slope[axis]) or _is_held(point[axis], -direction[axis]):
            direction[axis] = 0.0
        length = max(length, abs(direction[axis]))
    wanted = min(length, _LONGEST_STEP) if has_curvature else _FIRST_STEP
    for axis in range(len(point) if length > 0.0 else 0):
        direction[axis] = direction[axis] / length * wanted


@kernel
def _search_line(
    objective: Objective,
    point: np.ndarray,
    value: float,
    slope: np.ndarray,
    direction: np.ndarray,
    trial: np.ndarray,
    step: np.ndarray,
) -> float:
    """Move to the lowest point found along the direction, guided by parabolas. Return its cost."""
    rate = length = 0.0
    for axis in range(len(point)):
        rate += slope[axis] * direction[axis]
        length = max(length, abs(direction[axis]))
    best, best_stride, stride = value, 0.0, 1.0
    while rate < 0.0 and stride > 0.0:
        for axis in range(len(point)):
            trial[axis] = min(max(point[axis] + stride * direction[axis], 0.0), 1.0)
        found = cost(objective, trial)
        bend = found - value - rate * stride
        vertex = -0.5 * rate * stride * stride / bend if bend > 0.0 else math.inf
        if found < best:
            best, best_stride = found, stride
            stride = min(vertex, 4.0 * stride, _LONGEST_STEP / length)
            if 0.75 * best_stride < stride < 1.25 * best_stride:
                break
        elif best_stride > 0.0 or stride * length < _SHORTEST_STEP:
            break
        else:
            stride = min(max(vertex, 0.1 * stride), 0.5 * stride)
    for axis in range(len(point)):
        moved = (
            min(max(point[axis] + best_stride * direction[axis], 0.0), 1.0) if best < value else point[axis]
        )
        step[axis] = moved - point[axis]
        point[axis] = moved
    return best


@kernel
def _learn_curvature(
    inverse_hessian: np.ndarray, has_curvature: bool, step: np.ndarray, change: np.ndarray, image: np.ndarray
) -> bool:
    """The BFGS update, if the cost curves upwards along the step. Return whether it does."""
    dimension = len(step)
    curvature = steps = 0.0
    for axis in range(dimension):
        curvature += step[axis] * change[axis]
        steps += step[axis] * step[axis]
    if not 0.0 < curvature < math.inf:
        return False
    for axis in range(0 if has_curvature else dimension):
        inverse_hessian[axis, axis] = steps / curvature
    stretch = 1.0
    for axis in range(dimension):
        image[axis] = 0.0
        for other in range(dimension):
            image[axis] += inverse_hessian[axis, other] * change[other]
        stretch += image[axis] * change[axis] / curvature
    for axis in range(dimension):
        for other in range(dimension):
            crossed = step[axis] * image[other] + image[axis] * step[other]
            inverse_hessian[axis, other] += (stretch * step[axis] * step[other] - crossed) / curvature
    return True


@kernel
def _greatest_fall(point: np.ndarray, slope: np.ndarray) -> float:
    """How far the tangent plane falls within the bounds. A convex basin lies above that plane."""
    fall = 0.0
    for axis in range(len(point)):
        fall += slope[axis] * (point[axis] if slope[axis] > 0.0 else point[axis] - 1.0)
    return fall
