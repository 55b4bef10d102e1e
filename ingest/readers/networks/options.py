"""What a user says about the networks that they import."""

import math
from dataclasses import dataclass

from ingest.readers.networks.run_files import Purpose
from search.errors import require


@dataclass(frozen=True)
class Options:
    maximise: bool
    read_as: Purpose | None = None
    best: float | None = None  # the best fitness known, which the files may not reach
    fitness_tolerance: float | None = None
    runs: int | None = None  # how many to keep of each algorithm or log
    decimals: int | None = None  # to which solutions that are vectors are rounded

    def __post_init__(self) -> None:
        require(
            self.maximise in (True, False), "Say which way fitness is better, with maximise True or False."
        )
        require(self.read_as in (None, "log", "trajectories"), "Read files of runs --as log or trajectories.")
        require(self.best is None or math.isfinite(self.best), "--best must be a finite number.")
        require(
            self.fitness_tolerance is None or 0 <= self.fitness_tolerance < math.inf,
            "--fitness-tolerance must be a finite number of 0 or more.",
        )
        require(self.runs is None or self.runs >= 1, "--runs must be at least 1. Leave it out to keep all.")
        require(
            self.decimals is None or self.decimals in range(-15, 16),
            "--decimals must be a whole number from -15 to 15. Leave it out to keep solutions as they are.",
        )
