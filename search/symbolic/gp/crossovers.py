"""The five crossovers. Each writes one child within the depth limit, and leaves its parents unchanged."""

import numpy as np

from search.compiled import borrowing_kernel
from search.randomness import integer_below, uniform
from search.symbolic.gp.growth import Breeder, random_point
from search.symbolic.gp.nodes import copy_subtree, depth_at, describe, surround
from search.symbolic.tree import arity

FUNCTION_CUT_SHARE = 0.9


@borrowing_kernel
def cross(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    """Apply one of the five, drawn uniformly."""
    drawn = integer_below(breeder.random, 5)
    if drawn == 0:
        subtree(first, second, child, breeder)
    elif drawn == 1:
        one_point(first, second, child, breeder)
    elif drawn == 2:
        size_fair(first, second, child, breeder)
    elif drawn == 3:
        uniform_mix(first, second, child, breeder)
    else:
        context_preserving(first, second, child, breeder)


@borrowing_kernel
def subtree(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    cut = _cut_point(first, breeder, breeder.depth)
    donor = _cut_point(second, breeder, breeder.depth - depth_at(first, cut))
    _graft(first, cut, second, donor, child)


@borrowing_kernel
def size_fair(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    cut = _cut_point(first, breeder, breeder.depth)
    room = breeder.depth - depth_at(first, cut)
    _graft(first, cut, second, random_point(second, breeder, 1, 2 * first[cut]["size"] - 1, room), child)


@borrowing_kernel
def one_point(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    _graft_in_place(first, second, child, breeder, True)


@borrowing_kernel
def context_preserving(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    _graft_in_place(first, second, child, breeder, False)


@borrowing_kernel
def uniform_mix(first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    in_first = in_second = end = 0
    while in_first < first[0]["size"]:
        parent, point = (first, in_first) if uniform(breeder.random) < 0.5 else (second, in_second)
        ours, theirs = first[in_first], second[in_second]
        # Mixing equal subtrees gives that subtree again, so they are copied whole too.
        if arity(ours["token"]) == arity(theirs["token"]) > 0 and ours["key"] != theirs["key"]:
            child[end]["token"], child[end]["size"] = parent[point]["token"], 0
            in_first, in_second, end = in_first + 1, in_second + 1, end + 1
        else:
            end = copy_subtree(parent, point, child, end)
            in_first, in_second = in_first + ours["size"], in_second + theirs["size"]
    for point in range(end - 1, -1, -1):
        if child[point]["size"] == 0:
            describe(child, point)


@borrowing_kernel
def _cut_point(tree: np.ndarray, breeder: Breeder, height: int) -> int:
    """A subtree of at most that height: mostly a function's, if there is one."""
    if uniform(breeder.random) < FUNCTION_CUT_SHARE:
        point = random_point(tree, breeder, 2, len(tree), height)
        if point >= 0:
            return point
    return random_point(tree, breeder, 1, len(tree), 0)


@borrowing_kernel
def _graft_in_place(
    first: np.ndarray, second: np.ndarray, child: np.ndarray, breeder: Breeder, same_arities: bool
) -> None:
    """Cut at coordinates that both parents have, optionally only below nodes of equal arity."""
    pairs, found, visited = breeder.scratch, 1, 0
    pairs[0, 0] = pairs[0, 1] = 0
    while visited < found:
        in_first, in_second = pairs[visited, 0] + 1, pairs[visited, 1] + 1
        arities = arity(first[in_first - 1]["token"]), arity(second[in_second - 1]["token"])
        visited += 1
        for _ in range(0 if same_arities and arities[0] != arities[1] else min(arities)):
            pairs[found, 0], pairs[found, 1] = in_first, in_second
            found += 1
            in_first += first[in_first]["size"]
            in_second += second[in_second]["size"]
    chosen = integer_below(breeder.random, found)
    _graft(first, pairs[chosen, 0], second, pairs[chosen, 1], child)


@borrowing_kernel
def _graft(first: np.ndarray, cut: int, second: np.ndarray, donor: int, child: np.ndarray) -> None:
    surround(first, cut, child, copy_subtree(second, donor, child, cut))
