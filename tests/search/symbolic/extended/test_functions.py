import numpy as np
import pytest

from search.symbolic.extended.functions import multiply_by_power


@pytest.mark.parametrize("power", [0.0, -2.5, 1 / 3, 64.0, 64.5, 1e15 + 0.5, -1e30])
def test_any_power_is_numpys_and_a_huge_one_ends(power):
    base, values = np.array([0.5, 1.0, 1.25]), np.full(3, 2.0)
    multiply_by_power(values, base, power)
    with np.errstate(over="ignore"):
        assert values == pytest.approx(2 * base**power)
