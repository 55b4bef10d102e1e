"""Runs an optimiser that a user wrote in plain Python under the same rules as the built-in ones."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from search.compiled import kernel
from search.continuous.optimisers.trial import Trial, clip, evaluate
from search.errors import LonscapeError, require
from search.randomness import RandomState

ARGUMENTS = ("objective", "bounds", "budget", "rng")


class BudgetSpent(BaseException):
    """Ends the run. It is no Exception, so that an optimiser's own `except Exception` lets it through."""


@dataclass(frozen=True)
class Own:
    name: str
    function: Callable[..., Any]  # of ARGUMENTS
    holds_gil: ClassVar[bool] = True

    def optimise(self, trial: Trial, state: RandomState) -> None:
        fields, remaining = tuple(trial), trial.budget
        shapes = f"a point of shape ({trial.dimension},), or rows of shape (n, {trial.dimension})"

        def objective(x: Any) -> Any:
            nonlocal remaining
            points = np.array(x, dtype=np.float64, order="C")
            if points.ndim > 2 or points.shape[-1:] != (trial.dimension,):
                raise ValueError(f"the objective takes {shapes}, not shape {points.shape}")
            errors = np.empty(points.size // trial.dimension)
            if not _evaluate_clipped(fields, points.reshape(-1, trial.dimension), errors):
                raise ValueError("the objective was given a coordinate that is not a number")
            remaining -= len(errors)
            if remaining < 0:
                raise BudgetSpent
            return errors if points.ndim == 2 else errors.item()

        bounds = np.tile([0.0, trial.boundary], (trial.dimension, 1))
        try:
            with suppress(BudgetSpent):
                self.function(objective, bounds, trial.budget, np.random.default_rng(state))
        except LonscapeError:
            # Compiled libraries may turn the end of the budget into an error of their own.
            if remaining >= 0:
                raise
        require(remaining < trial.budget, f"{self.name} never called the objective. It must, at least once.")


@kernel
def _evaluate_clipped(fields: tuple[Any, ...], points: np.ndarray, errors: np.ndarray) -> bool:
    """False if a coordinate is NaN. Numba takes a plain tuple far more quickly than a named one."""
    trial = Trial(*fields)
    for index in range(points.size):
        if math.isnan(points.flat[index]):
            return False
        points.flat[index] = clip(trial, points.flat[index])
    evaluate(trial, points, errors)
    return True
