from hypothesis import given
from hypothesis import strategies as st

from search.randomness import new_state
from search.symbolic.gp import mutations
from search.symbolic.gp.growth import breeder_for, ramped_tree
from search.symbolic.gp.nodes import tokens_of, tree_of
from search.symbolic.gp.settings import Settings
from search.symbolic.tree import ADD, COS, DIVIDE, MULTIPLY, SIN, SUBTRACT
from tests.search.symbolic.gp.trees import (
    DEPTH,
    TERMINALS,
    VARIABLES,
    children,
    flatten,
    height,
    nest,
    nested_trees,
    replaced,
    subtrees,
)

X, Y, Z = ((token,) for token in TERMINALS)
parents = given(nested_trees(), st.integers(0, 999))
SAME_ARITY = {1: TERMINALS, 2: [SIN, COS], 3: [ADD, SUBTRACT, MULTIPLY, DIVIDE]}


def edits(parent, alternatives):
    found = {
        replaced(parent, path, new) for path, old in subtrees(parent).items() for new in alternatives(old)
    }
    return found or {parent}


@parents
def test_subtree_regrows_within_the_depth_limit(parent, seed):
    assert set(children(mutations.subtree, parent, seed=seed)) != {parent}


def test_subtree_regrows_one_uniform_point_and_keeps_the_rest():
    parent = (ADD, (SIN, (SIN, (SIN, X))), (COS, (COS, (COS, Y))))
    made = children(mutations.subtree, parent, count=900)
    kept = [[child[:2] == parent[:2], child[::2] == parent[::2]] for child in made]
    # The root is one point in nine; any other leaves one side as it was.
    assert 70 < kept.count([False, False]) < 130
    assert min(kept.count([True, False]), kept.count([False, True])) > 300
    assert max(height(child) for child in children(mutations.subtree, X, count=50)) == DEPTH


@parents
def test_hoist_makes_a_smaller_subtree_the_whole_tree(parent, seed):
    possible = {subtree for path, subtree in subtrees(parent).items() if path} or {parent}
    assert set(children(mutations.hoist, parent, seed=seed)) <= possible


@parents
def test_node_replacement_swaps_one_node_for_another_of_its_arity(parent, seed):
    possible = edits(parent, lambda old: [(new, *old[1:]) for new in SAME_ARITY[len(old)] if new != old[0]])
    assert set(children(mutations.node_replacement, parent, seed=seed)) <= possible


@parents
def test_permutation_swaps_the_arguments_of_one_node(parent, seed):
    possible = edits(parent, lambda old: [(old[0], old[2], old[1])] if len(old) == 3 else [])
    assert set(children(mutations.permutation, parent, seed=seed)) <= possible


@parents
def test_shrink_replaces_a_function_by_a_terminal(parent, seed):
    possible = edits(parent, lambda old: [X, Y, Z] if len(old) > 1 else [])
    assert set(children(mutations.shrink, parent, seed=seed)) <= possible


def test_every_possible_edit_occurs():
    parent = (ADD, (SIN, X), (DIVIDE, Y, Z))
    counts = {
        mutations.hoist: 5,
        mutations.node_replacement: 13,
        mutations.permutation: 2,
        mutations.shrink: 9,
    }
    made = {mutation: set(children(mutation, parent, count=300)) for mutation in counts}
    assert {mutation: len(found) for mutation, found in made.items()} == counts
    assert set(children(mutations.mutate, parent, count=2000)) > set().union(*made.values())


def test_the_first_population_is_ramped_half_and_half():
    breeder = breeder_for(VARIABLES, Settings(depth=DEPTH, functions=("mul", "sin")), new_state(0))
    tree, ragged = tree_of([], DEPTH), 0
    for member in range(60):
        ramped_tree(tree, member, breeder)
        made, limit = nest(tokens_of(tree)), 2 + member // 2 % 3
        leaf_depths = {len(path) for path, subtree in subtrees(made).items() if len(subtree) == 1}
        assert set(flatten(made)) <= {MULTIPLY, SIN, *TERMINALS}
        assert leaf_depths <= ({limit} if member % 2 else set(range(1, limit + 1)))
        ragged += leaf_depths != {limit}
    assert ragged > 15
