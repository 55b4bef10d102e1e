"""Enter SciPy's differential evolution in the optimiser study.

    lonscape ingest study --sweep dimension --algorithms pso,hs,examples/differential_evolution.py:scipy_de

An optimiser is a function of the objective, the bounds (a row of low and high for each coordinate), the
budget of evaluations and a NumPy random generator. It returns nothing: lonscape keeps the best point
that it evaluates, and stops it when the budget is spent.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import differential_evolution


def scipy_de(objective: Callable, bounds: np.ndarray, budget: int, rng: np.random.Generator) -> None:
    # SciPy stops once its whole population has one error, as it may on a plateau, so start it again.
    while True:
        differential_evolution(
            # The objective takes a row for each point, where SciPy has a column.
            lambda population: objective(population.T),
            bounds,
            maxiter=budget,
            tol=0,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=rng,
        )
