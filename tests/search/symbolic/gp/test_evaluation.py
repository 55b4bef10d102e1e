import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.symbolic.formula import evaluate
from search.symbolic.gp.evaluation import evaluator_for, predict
from search.symbolic.gp.nodes import tree_of
from search.symbolic.gp.trigonometry import sine
from search.symbolic.tree import ADD, COS, DIVIDE, MULTIPLY, SIN, SUBTRACT, tree_text
from tests.search.symbolic.gp.trees import DEPTH, TERMINALS, flatten, nested_trees, replaced, subtrees

X, Y, Z = ((token,) for token in TERMINALS)
OPERATIONS = {ADD: np.add, SUBTRACT: np.subtract, MULTIPLY: np.multiply, DIVIDE: np.divide}


def predicted(tree, evaluator):
    return evaluator.values[predict(tree_of(flatten(tree), DEPTH), evaluator)][: evaluator.rows]


def recomputed(tree, inputs):
    if len(tree) == 1:
        return inputs[TERMINALS.index(tree[0])]
    arguments = [recomputed(argument, inputs) for argument in tree[1:]]
    if len(tree) == 2:
        values = np.empty(inputs.shape[1])
        sine(arguments[0], values, tree[0] == COS)
        return values
    with np.errstate(all="ignore"):
        values = OPERATIONS[tree[0]](*arguments)
    return np.where(np.isfinite(values), values, np.nan)


@pytest.mark.parametrize("rows", [1, 13, 20_000], ids=["one row", "padded", "smallest ring"])
@given(trees=st.lists(nested_trees(), min_size=2, max_size=5))
def test_remembered_subtrees_give_what_recomputing_gives(rows, trees):
    inputs = np.random.default_rng(0).uniform(-3, 3, (3, rows))
    evaluator = evaluator_for(inputs, DEPTH)
    relatives = [replaced(tree, list(subtrees(tree))[-1], Z) for tree in trees]
    for tree in [*trees, *relatives, *reversed(trees)]:
        values = predicted(tree, evaluator)
        assert np.array_equal(
            np.where(np.isfinite(values), values, np.nan), recomputed(tree, inputs), equal_nan=True
        )


def test_a_child_costs_only_the_nodes_above_its_cut():
    inputs = np.random.default_rng(0).uniform(1, 5, (3, 10))
    evaluator = evaluator_for(inputs, DEPTH)
    parent = (ADD, (SIN, (MULTIPLY, X, Y)), (DIVIDE, (COS, Z), X))
    predicted(parent, evaluator)
    before = evaluator.computed[0]
    child = replaced(parent, (2, 2), Y)
    expected = evaluate(tree_text(flatten(child), "xyz"), dict(zip("xyz", inputs, strict=True)))
    assert predicted(child, evaluator) == pytest.approx(expected, abs=1e-14)
    assert evaluator.computed[0] - before == 2


def test_a_division_by_zero_is_not_hidden_by_another_division():
    evaluator = evaluator_for(np.array([[1.0, 2.0], [1.0, 3.0], [5.0, 5.0]]), DEPTH)
    values = predicted((DIVIDE, Z, (DIVIDE, Z, (SUBTRACT, X, Y))), evaluator)
    assert np.isnan(values[0])
    assert values[1] == -1


@pytest.mark.parametrize(("cosine", "exact"), [(False, np.sin), (True, np.cos)])
def test_sine_agrees_with_numpy(cosine, exact):
    random = np.random.default_rng(0)
    angles = np.concatenate(
        [
            random.uniform(-20, 20, 100_000),
            random.choice([-1, 1], 100_000) * 10 ** random.uniform(-30, 30, 100_000),
            np.arange(-2000, 2000) * np.pi / 2,
            [0.0, 2.0**26, 1e308, np.inf, -np.inf, np.nan],
        ]
    )
    values = np.empty_like(angles)
    sine(angles, values, cosine)
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(values, exact(angles), rtol=1e-15, atol=1e-28)
        np.testing.assert_allclose(values, exact(angles), rtol=0, atol=5e-16)
