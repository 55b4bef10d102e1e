"""Random choices: primitives, points of a tree, and new trees."""

from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel
from search.randomness import RandomState, integer_below
from search.symbolic.gp.nodes import describe_all, largest_size
from search.symbolic.gp.settings import FUNCTIONS, Settings
from search.symbolic.tree import FIRST_VARIABLE, arity

_SHALLOWEST_RAMP = 2


class Breeder(NamedTuple):
    """What every operator draws on."""

    random: RandomState
    primitives: np.ndarray  # tokens in rising order: binary functions, unary ones, then variables
    first_unary: int
    first_terminal: int
    depth: int
    scratch: np.ndarray  # room for two numbers per node


def breeder_for(variables: int, settings: Settings, random: RandomState) -> Breeder:
    functions = [FUNCTIONS.index(name) for name in settings.functions]
    return Breeder(
        random,
        np.array([*functions, *range(FIRST_VARIABLE, FIRST_VARIABLE + variables)]),
        sum(arity(token) == 2 for token in functions),
        len(functions),
        settings.depth,
        np.empty((largest_size(settings.depth) + 1, 2), np.int64),
    )


@borrowing_kernel
def random_point(tree: np.ndarray, breeder: Breeder, least: int, most: int, height: int) -> int:
    """A uniform choice among the subtrees of `least` to `most` nodes and at most that height, or -1."""
    candidates, count = breeder.scratch, 0
    for point in range(tree[0]["size"]):
        # Written for every point and kept for some, as a branch here would be mispredicted.
        candidates[np.uintp(count), 0] = point
        count += (
            (least <= tree[point]["size"]) & (tree[point]["size"] <= most) & (tree[point]["height"] <= height)
        )
    return candidates[integer_below(breeder.random, count), 0] if count else -1


@borrowing_kernel
def grow(tree: np.ndarray, start: int, height: int, functions_until: int, breeder: Breeder) -> int:
    """Write a random subtree of at most that height from `start` on, and return its end.

    Nodes less than `functions_until` deep in it are functions; the others are any primitive.
    """
    open_depths, waiting, end = breeder.scratch, 1, start
    open_depths[0, 0] = 0
    while waiting:
        waiting -= 1
        depth = open_depths[waiting, 0]
        first = breeder.first_terminal if depth == height else 0
        stop = breeder.first_terminal if depth < functions_until else len(breeder.primitives)
        token = breeder.primitives[first + integer_below(breeder.random, stop - first)]
        tree[end]["token"] = token
        end += 1
        open_depths[waiting, 0] = open_depths[waiting + 1, 0] = depth + 1
        waiting += arity(token)
    describe_all(tree, start, end)
    return end


@borrowing_kernel
def ramped_tree(tree: np.ndarray, member: int, breeder: Breeder) -> None:
    """Ramped half-and-half: members take the heights in turn, one full and one grown for each."""
    height = _SHALLOWEST_RAMP + member // 2 % (breeder.depth - _SHALLOWEST_RAMP + 1)
    start = int(np.int64(0))  # a literal would have `grow` compiled once more
    grow(tree, start, height, height if member % 2 else 1, breeder)
