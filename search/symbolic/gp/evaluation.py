"""The values of a tree on every row, computing only the subtrees that were not met lately.

A child shares most subtrees with its parents. Their values wait in a ring of rows, found by the subtree's
key, so a child usually costs only the few nodes above its cuts.
"""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel
from search.symbolic.gp.nodes import largest_size
from search.symbolic.gp.trigonometry import sine
from search.symbolic.tree import ADD, COS, DIVIDE, FIRST_VARIABLE, MULTIPLY, SUBTRACT

_RING_BYTES = 2**17
_MOST_REMEMBERED = 4096
_ENTRY = np.dtype([("key", "u8"), ("serial", "i8")])
_VECTOR = 8


class Evaluator(NamedTuple):
    values: np.ndarray  # a row for each variable, then the ring
    rows: int  # the rest of each row of values is padding
    variables: int
    ring: int  # a power of two
    lifetime: int  # how many of the newest rows are safe from being overwritten by the next tree
    recent: np.ndarray  # by a key's low bits, the last such subtree and its serial number
    computed: np.ndarray  # one number: the serial number of the next subtree
    places: np.ndarray  # the row of values of each node in the current tree
    pending: np.ndarray


def evaluator_for(inputs: np.ndarray, depth: int) -> Evaluator:
    variables, rows = inputs.shape
    most_functions = largest_size(depth - 1)
    # Whole vectors leave the loops no remainder.
    padded = np.pad(inputs, [(0, 0), (0, -rows % _VECTOR)], mode="edge")
    wanted = most_functions + min(_RING_BYTES // padded[0].nbytes, _MOST_REMEMBERED)
    ring = 1 << wanted.bit_length()
    memory = np.empty((variables + ring) * padded.shape[1] + _VECTOR)
    aligned = memory[-memory.ctypes.data // memory.itemsize % _VECTOR :][: len(memory) - _VECTOR]
    values = aligned.reshape(variables + ring, -1)
    values[:variables] = padded
    recent = np.zeros(4 * ring, _ENTRY)
    places, pending = np.empty((2, largest_size(depth)), np.int64)
    # Serial numbers start so high that the empty entries of `recent` have expired.
    return Evaluator(
        values, rows, variables, ring, ring - most_functions, recent, np.array([ring]), places, pending
    )


@borrowing_kernel
def predict(tree: np.ndarray, evaluator: Evaluator) -> int:
    """Which row of `values` now holds the tree's. Where a subtree is not finite, neither is the tree."""
    values, recent, places, pending = evaluator.values, evaluator.recent, evaluator.places, evaluator.pending
    serial, slot_mask, ring_mask = evaluator.computed[0], np.uint64(len(recent) - 1), evaluator.ring - 1
    point = waiting = 0
    while point < tree[0]["size"]:
        node = tree[point]
        entry = recent[node["key"] & slot_mask]
        if node["size"] == 1:
            places[point] = node["token"] - FIRST_VARIABLE
            point += 1
        elif entry["key"] == node["key"] and serial - entry["serial"] <= evaluator.lifetime:
            places[point] = evaluator.variables + (entry["serial"] & ring_mask)
            point += node["size"]
        else:
            pending[waiting] = point
            waiting += 1
            point += 1
    for position in range(waiting - 1, -1, -1):
        point = pending[position]
        node, left = tree[point], values[places[point + 1]]
        places[point] = evaluator.variables + (serial & ring_mask)
        if node["token"] > DIVIDE:
            sine(left, values[places[point]], node["token"] == COS)
        else:
            right = values[places[point + 1 + tree[point + 1]["size"]]]
            _combine(node["token"], left, right, values[places[point]])
        entry = recent[node["key"] & slot_mask]
        entry["key"], entry["serial"] = node["key"], serial
        serial += 1
    evaluator.computed[0] = serial
    return places[0]


@borrowing_kernel
def _combine(token: int, left: np.ndarray, right: np.ndarray, results: np.ndarray) -> None:
    if token == ADD:
        for row in range(len(results)):
            results[row] = left[row] + right[row]
    elif token == SUBTRACT:
        for row in range(len(results)):
            results[row] = left[row] - right[row]
    elif token == MULTIPLY:
        for row in range(len(results)):
            results[row] = left[row] * right[row]
    else:
        for row in range(len(results)):
            # Only a division could turn an infinity back into a number; the second term makes it NaN.
            results[row] = left[row] / right[row] + (right[row] - right[row])
