"""An individual: the prefix tokens of `tree.py`, each with a summary of the subtree that it starts.

A subtree is a slice that describes itself, so an edit has to refresh only the nodes above it. Arrays are
as long as the largest tree could be; the root's size says how much of one is in use.
"""

from collections.abc import Sequence

import numpy as np

from search.compiled import borrowing_kernel
from search.symbolic.tree import arity

# `key` is a hash of the subtree, and a terminal has height 0.
NODE = np.dtype([("key", "u8"), ("token", "i2"), ("size", "i2"), ("height", "i2")], align=True)

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def largest_size(depth: int) -> int:
    return 2 ** (depth + 1) - 1


def tree_of(tokens: Sequence[int] | np.ndarray, depth: int) -> np.ndarray:
    tree = np.zeros(largest_size(depth), NODE)
    tree["token"][: len(tokens)] = tokens
    describe_all(tree, 0, len(tokens))
    return tree


def tokens_of(tree: np.ndarray) -> np.ndarray:
    return tree["token"][: tree["size"][0]].copy()


@borrowing_kernel
def _mix(key: np.uint64) -> np.uint64:
    key *= _ODD_MULTIPLIER
    return key ^ (key >> np.uint64(32))


@borrowing_kernel
def describe(tree: np.ndarray, point: int) -> None:
    """Summarise the subtree at `point` from its token and the summaries of its arguments."""
    node = tree[point]
    key, size, height = _mix(np.uint64(node["token"] + 1)), 1, 0
    for _ in range(arity(node["token"])):
        argument = tree[point + size]
        key = _mix(_mix(key) + argument["key"])
        size += argument["size"]
        height = max(height, argument["height"] + 1)
    node["key"], node["size"], node["height"] = key, size, height


@borrowing_kernel
def describe_all(tree: np.ndarray, start: int, end: int) -> None:
    for point in range(end - 1, start - 1, -1):
        describe(tree, point)


@borrowing_kernel
def describe_ancestors(tree: np.ndarray, point: int) -> None:
    """Refresh the nodes above an edit at `point`. Their old sizes still tell which they are."""
    for before in range(point - 1, -1, -1):
        if before + tree[before]["size"] > point:
            describe(tree, before)


@borrowing_kernel
def depth_at(tree: np.ndarray, point: int) -> int:
    depth = 0
    for before in range(point):
        depth += before + tree[before]["size"] > point
    return depth


@borrowing_kernel
def copy_nodes(source: np.ndarray, start: int, end: int, child: np.ndarray, at: int) -> int:
    """Write source[start:end] into the child from `at` on, and return the position after it."""
    for offset in range(end - start):
        child[np.uintp(at + offset)] = source[np.uintp(start + offset)]
    return at + end - start


@borrowing_kernel
def copy_subtree(source: np.ndarray, root: int, child: np.ndarray, at: int) -> int:
    return copy_nodes(source, root, root + source[root]["size"], child, at)


@borrowing_kernel
def surround(parent: np.ndarray, cut: int, child: np.ndarray, end: int) -> None:
    """Complete a child that holds a new subtree from `cut` to `end` with the rest of its parent."""
    copy_nodes(parent, 0, cut, child, 0)
    copy_nodes(parent, cut + parent[cut]["size"], parent[0]["size"], child, end)
    describe_ancestors(child, cut)
