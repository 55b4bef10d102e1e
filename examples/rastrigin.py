"""The Rastrigin function, as plain Python and compiled.

lonscape ingest function examples/rastrigin.py:compiled --bounds -5.12..5.12 --dimension 5
"""

import numba
import numpy as np


def plain(x: np.ndarray) -> float:
    return 10 * len(x) + np.sum(x**2 - 10 * np.cos(2 * np.pi * x))


compiled = numba.njit(plain)
