"""The values of terms and arguments on some rows."""

import functools

import numpy as np

from search.symbolic.extended.functions import factor_values, monomial_values, multiply_by_power
from search.symbolic.extended.solution import Argument, Term

_REMEMBERED_NUMBERS = 4_000_000


class Values:
    """The arrays that it returns are shared, so nobody may change them."""

    def __init__(self, inputs: np.ndarray) -> None:
        self.inputs = inputs
        remembering = functools.lru_cache(_REMEMBERED_NUMBERS // inputs.shape[1])
        self.of_term = remembering(self._of_term)

    def _of_term(self, term: Term) -> np.ndarray:
        """Without the factors whose scales are fitted."""
        values = monomial_values(np.array([term.exponents]), self.inputs)[0]
        for (function, argument, scale, fitted), power in term.factors:
            if not fitted:
                factor = factor_values(
                    np.array([function]), np.array([scale]), self.of_argument(argument)[None]
                )
                multiply_by_power(values, factor[0], power)
        return values

    def of_argument(self, argument: Argument) -> np.ndarray:
        first, sign, second = argument
        return self.of_term(first) + sign * self.of_term(second) if second else self.of_term(first)
