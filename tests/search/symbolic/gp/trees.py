"""Slow, obvious trees as nested tuples, against which the flat ones are checked."""

import numpy as np
from hypothesis import strategies as st

from search.randomness import new_state
from search.symbolic.gp.growth import breeder_for
from search.symbolic.gp.nodes import tokens_of, tree_of
from search.symbolic.gp.settings import Settings
from search.symbolic.tree import COS, DIVIDE, FIRST_VARIABLE, SIN

DEPTH = 4
VARIABLES = 3
TERMINALS = range(FIRST_VARIABLE, FIRST_VARIABLE + VARIABLES)


def nested_trees(depth=DEPTH):
    terminals = st.tuples(st.sampled_from(TERMINALS))
    if depth == 0:
        return terminals
    below = nested_trees(depth - 1)
    binary = st.tuples(st.integers(0, DIVIDE), below, below)
    return st.one_of(terminals, st.tuples(st.sampled_from([SIN, COS]), below), binary, binary.map(tuple))


def flatten(tree):
    return [tree[0], *(token for argument in tree[1:] for token in flatten(argument))]


def nest(tokens):
    remaining = iter(tokens)

    def read():
        token = int(next(remaining))
        assert token <= COS or token in TERMINALS
        return (token, *[read() for _ in range(2 if token <= DIVIDE else 1 if token <= COS else 0)])

    tree = read()
    assert next(remaining, None) is None
    return tree


def size(tree):
    return len(flatten(tree))


def height(tree):
    return max((1 + height(argument) for argument in tree[1:]), default=0)


def subtrees(tree, path=()):
    """Every subtree by its coordinates, in pre-order."""
    found = {path: tree}
    for place in range(1, len(tree)):
        found |= subtrees(tree[place], (*path, place))
    return found


def replaced(tree, path, new):
    if not path:
        return new
    return (*tree[: path[0]], replaced(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])


def children(operator, *parents, seed=0, count=20):
    """Apply an operator many times, and check that each child is a sound tree within the depth limit."""
    breeder = breeder_for(VARIABLES, Settings(depth=DEPTH), new_state(seed))
    flat = [tree_of(flatten(parent), DEPTH) for parent in parents]
    untouched = [parent.copy() for parent in flat]
    child, made = tree_of([], DEPTH), []
    for _ in range(count):
        operator(*flat, child, breeder)
        tokens = tokens_of(child)
        made.append(nest(tokens))
        assert height(made[-1]) <= DEPTH
        summaries = [(size(each), height(each)) for each in subtrees(made[-1]).values()]
        assert child[["size", "height"]][: len(tokens)].tolist() == summaries
        assert np.array_equal(child["key"][: len(tokens)], tree_of(tokens, DEPTH)["key"][: len(tokens)])
    assert all(map(np.array_equal, flat, untouched))
    return made
