"""The five mutations. Each writes a child within the depth limit: a copy, where it has nothing to change."""

import numpy as np

from search.compiled import borrowing_kernel
from search.randomness import integer_below
from search.symbolic.gp.growth import Breeder, grow, random_point
from search.symbolic.gp.nodes import copy_subtree, depth_at, describe, describe_ancestors, surround
from search.symbolic.tree import arity


@borrowing_kernel
def mutate(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    """Apply one of the five, drawn uniformly."""
    drawn = integer_below(breeder.random, 5)
    if drawn == 0:
        subtree(parent, child, breeder)
    elif drawn == 1:
        hoist(parent, child, breeder)
    elif drawn == 2:
        node_replacement(parent, child, breeder)
    elif drawn == 3:
        permutation(parent, child, breeder)
    else:
        shrink(parent, child, breeder)


@borrowing_kernel
def subtree(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    cut = integer_below(breeder.random, parent[0]["size"])
    surround(parent, cut, child, grow(child, cut, breeder.depth - depth_at(parent, cut), 0, breeder))


@borrowing_kernel
def hoist(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    below_root = parent[0]["size"] - 1
    copy_subtree(parent, 1 + integer_below(breeder.random, below_root) if below_root else 0, child, 0)


@borrowing_kernel
def node_replacement(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    point = integer_below(breeder.random, copy_subtree(parent, 0, child, 0))
    token, primitives = parent[point]["token"], breeder.primitives
    bounds = (len(primitives), breeder.first_terminal, breeder.first_unary, 0)
    stop, first = bounds[arity(token)], bounds[arity(token) + 1]
    if stop - first > 1:
        # Drawing among all but the last, and taking the last in place of its own, leaves the token out.
        other = primitives[first + integer_below(breeder.random, stop - first - 1)]
        child[point]["token"] = primitives[stop - 1] if other == token else other
        describe(child, point)
        describe_ancestors(child, point)


@borrowing_kernel
def permutation(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    binary_points, count = breeder.scratch, 0
    for point in range(copy_subtree(parent, 0, child, 0)):
        binary_points[count, 0] = point
        count += arity(parent[point]["token"]) == 2
    if count:
        left = binary_points[integer_below(breeder.random, count), 0] + 1
        right = left + parent[left]["size"]
        copy_subtree(parent, left, child, copy_subtree(parent, right, child, left))
        describe_ancestors(child, left)


@borrowing_kernel
def shrink(parent: np.ndarray, child: np.ndarray, breeder: Breeder) -> None:
    cut = random_point(parent, breeder, 2, len(parent), breeder.depth)
    if cut < 0:
        copy_subtree(parent, 0, child, 0)
    else:
        surround(parent, cut, child, grow(child, cut, 0, 0, breeder))
