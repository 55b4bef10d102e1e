import itertools
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from search.symbolic.monomials import monomials, unit_system, write_monomial
from search.symbolic.tree import tree_text

signatures = st.tuples(*[st.sampled_from([Fraction(n, 2) for n in (-2, 0, 0, 1, 2, 4)])] * 2)


def tokens_of(exponents):
    tokens = np.empty(64, np.int16)
    return tokens[: write_monomial(np.array(exponents, np.int8), tokens, 0)].tolist()


@given(st.lists(signatures, min_size=1, max_size=4), signatures, st.integers(1, 15))
def test_solving_finds_what_trying_every_vector_finds(variables, target, max_size):
    expected = [
        (list(exponents), len(tokens_of(exponents)))
        for exponents in itertools.product(range(-2, 3), repeat=len(variables))
        if tuple(np.array(exponents) @ np.array(variables)) == target
        and len(tokens_of(exponents)) <= max_size
    ]
    matrix, units = unit_system(variables, target)
    if units is None:
        assert expected == []
    else:
        exponents, sizes = monomials(matrix, units, max_exponent=2, max_size=max_size)
        assert list(zip(exponents.tolist(), sizes.tolist(), strict=True)) == expected


def test_a_monomial_is_a_ratio_of_left_nested_products():
    texts = [tree_text(tokens_of(exponents), "xyz") for exponents in ([2, 1, -2], [0, 0, 0], [0, -1, 0])]
    assert texts == ["(((x*x)*y)/(z*z))", "1", "(1/y)"]
