"""The settings of basin hopping."""

import math
from dataclasses import dataclass

from search.errors import require

MAX_DIMENSION = 200
MAX_RUNS = 100_000
MAX_EVALUATIONS = 10**12
EVALUATIONS_PER_VARIABLE = 100_000


@dataclass(frozen=True)
class Settings:
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    evaluations: int  # the most that one run may spend
    maximise: bool = False
    runs: int = 100
    patience: int = 250  # hops in a row without a better optimum, after which a run ends
    step: float = 0.1  # the largest perturbation, as a share of each range
    tolerance: float = 1e-4  # optima this close in every variable, as a share of its range, are one
    seed: int = 0

    def __post_init__(self) -> None:
        for lower, upper in zip(self.lower, self.upper, strict=True):
            require(
                lower < upper and math.isfinite(upper - lower),
                f"{lower:g}..{upper:g} is not a range. Give two finite bounds, the lower one first.",
            )
        for option, value, most in (
            ("--runs", self.runs, MAX_RUNS),
            ("--evaluations", self.evaluations, MAX_EVALUATIONS),
            ("--patience", self.patience, MAX_EVALUATIONS),
        ):
            require(
                isinstance(value, int) and 1 <= value <= most,
                f"{option} cannot be {value}. Give a whole number from 1 to {most:,}.",
            )
        require(
            0 < self.step <= 1,
            f"--step is a share of each range, so {self.step} will not do. Give one up to 1.",
        )
        require(
            1e-7 <= self.tolerance < self.step,
            f"--tolerance cannot be {self.tolerance}. Give a share of each range, from 1e-7 to below --step.",
        )
        require(0 <= self.seed < 2**63, f"--seed cannot be {self.seed}. Give a number from 0 to 2**63 - 1.")
