from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.symbolic.gp import crossovers
from search.symbolic.tree import ADD, COS, MULTIPLY, SIN
from tests.search.symbolic.gp.trees import (
    TERMINALS,
    children,
    nested_trees,
    replaced,
    size,
    subtrees,
)

X, Y, Z = ((token,) for token in TERMINALS)
parents = given(nested_trees(), nested_trees(), st.integers(0, 999))


def grafts(first, second, allowed):
    return {
        replaced(first, cut, donor)
        for cut, removed in subtrees(first).items()
        for source, donor in subtrees(second).items()
        if allowed(cut, removed, source, donor)
    }


def in_common_region(first, second, path):
    ours, theirs = subtrees(first), subtrees(second)
    return all(len(ours[path[:depth]]) == len(theirs[path[:depth]]) for depth in range(len(path)))


def is_mix(child, first, second):
    if len(first) != len(second):
        return child in (first, second)
    return child[0] in (first[0], second[0]) and all(map(is_mix, child[1:], first[1:], second[1:]))


@parents
def test_subtree_puts_a_subtree_of_the_second_into_the_first(first, second, seed):
    possible = grafts(first, second, lambda *_: True)
    assert set(children(crossovers.subtree, first, second, seed=seed)) <= possible


def test_subtree_cuts_at_functions_nine_times_in_ten():
    made = Counter(children(crossovers.subtree, (SIN, X), (COS, Y), count=3000))
    shares = {(COS, Y): 0.81, Y: 0.09, (SIN, (COS, Y)): 0.09, (SIN, Y): 0.01}
    assert {child: count / 3000 for child, count in made.items()} == pytest.approx(shares, abs=0.02)


@parents
def test_size_fair_takes_a_donor_below_twice_the_size_removed(first, second, seed):
    possible = grafts(first, second, lambda _, removed, __, donor: size(donor) <= 2 * size(removed) - 1)
    assert set(children(crossovers.size_fair, first, second, seed=seed)) <= possible


def test_size_fair_reaches_its_bound():
    made = children(crossovers.size_fair, (SIN, X), (COS, (ADD, Y, Z)), count=400)
    assert set(made) == {Y, Z, (ADD, Y, Z), (SIN, Y), (SIN, Z)}


@parents
def test_one_point_cuts_once_in_the_common_region(first, second, seed):
    possible = grafts(
        first, second, lambda cut, _, source, __: cut == source and in_common_region(first, second, cut)
    )
    assert set(children(crossovers.one_point, first, second, seed=seed)) <= possible


@parents
def test_context_preserving_cuts_at_the_same_coordinates(first, second, seed):
    possible = grafts(first, second, lambda cut, _, source, __: cut == source)
    assert set(children(crossovers.context_preserving, first, second, seed=seed)) <= possible


def test_only_context_preserving_cuts_below_different_arities():
    first, second = (ADD, (SIN, X), X), (MULTIPLY, (ADD, Y, Z), Z)
    common = {second, (ADD, (ADD, Y, Z), X), (ADD, (SIN, X), Z)}
    assert set(children(crossovers.one_point, first, second, count=100)) == common
    deeper = (ADD, (SIN, Y), X)
    assert set(children(crossovers.context_preserving, first, second, count=100)) == common | {deeper}


@parents
def test_uniform_takes_each_common_node_and_each_border_subtree_from_either(first, second, seed):
    for child in children(crossovers.uniform_mix, first, second, seed=seed):
        assert is_mix(child, first, second)


def test_uniform_gives_every_mix_equally_often():
    made = Counter(children(crossovers.uniform_mix, (ADD, X, (SIN, X)), (MULTIPLY, Y, Z), count=2000))
    assert len(made) == 8
    assert all(count == pytest.approx(250, abs=50) for count in made.values())


def test_each_crossover_is_drawn_equally_often():
    # Only the uniform crossover can give this child, and does so one time in four.
    made = children(crossovers.cross, (SIN, X), (COS, Y), count=4000)
    assert made.count((COS, X)) / 4000 == pytest.approx(1 / 20, abs=0.01)
