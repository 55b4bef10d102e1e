"""A scale on which the fitness of a network's optima can be told apart."""

import math
from dataclasses import dataclass

import numpy as np

_LOGARITHMIC_RATIO = 50
_ROUNDING = 1e-9


@dataclass(frozen=True)
class FitnessScale:
    levels: np.ndarray  # one finite number per optimum, rising with its fitness
    ticks: dict[float, str] | None  # by level; None where the levels are the fitness itself

    def axis(self) -> dict[str, list]:
        """The ticks, for a Plotly axis or colour bar."""
        return {"tickvals": list(self.ticks), "ticktext": list(self.ticks.values())} if self.ticks else {}


def fitness_scale(fitness: np.ndarray, hit: np.ndarray) -> FitnessScale:
    """Logarithmic where the values crowd near zero, else linear. Infinities go to the nearest end."""
    finite = fitness[np.isfinite(fitness)]
    if not finite.size:
        return FitnessScale(np.zeros(len(fitness)), {0: "∞"})
    fitness = np.clip(np.nan_to_num(fitness, nan=finite.max()), finite.min(), finite.max())
    if is_level(fitness):
        return FitnessScale(np.full(len(fitness), fitness[0]), {fitness[0]: f"{fitness[0]:.6g}"})
    # The error of a hit is rounding noise, which would take up most of a logarithmic scale.
    others = fitness[~hit & (fitness > 0)]
    if fitness.min() < 0 or not others.size or not _crowds_near_zero(others):
        return FitnessScale(fitness, None)

    low, high = math.log10(others.min()), math.log10(others.max())
    floor = low - 0.15 * (high - low)
    levels = np.maximum(np.log10(np.maximum(fitness, np.finfo(float).tiny)), floor)
    powers = range(math.floor(high), math.ceil(low) - 1, -math.ceil((high - low) / 6))
    ticks: dict[float, str] = {
        power: f"{10.0**power:g}" if abs(power) < 4 else f"1e{power}" for power in powers
    }
    if levels.min() == floor:
        ticks[floor] = "≈ 0"
    return FitnessScale(levels, ticks)


def is_level(values: np.ndarray) -> bool:
    """Whether they differ by no more than rounding."""
    return bool(np.ptp(values) <= _ROUNDING * np.abs(values).max())


def _crowds_near_zero(values: np.ndarray) -> bool:
    wide = values.max() > _LOGARITHMIC_RATIO * values.min()
    return bool(wide and (np.median(values) < 0.2 * values.max() or values.min() < 1e-2 * values.max()))
