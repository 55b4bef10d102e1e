"""Correlation coefficients that are absent, rather than NaN, where they are undefined."""

import numpy as np


def correlation(one: np.ndarray, other: np.ndarray) -> float | None:
    """Pearson's coefficient, or None if either side is constant."""
    if len(one) < 2 or one.min() == one.max() or other.min() == other.max():
        return None
    one, other = standardised(one), standardised(other)
    return float(np.clip(np.mean(one * other), -1, 1))


def standardised(values: np.ndarray) -> np.ndarray:
    """Values that are not all equal, moved to mean 0 and variance 1."""
    # Scaled first, so that the squares neither overflow nor vanish.
    centred = values / np.abs(values).max()
    centred -= centred.mean()
    return centred / np.sqrt(np.mean(np.square(centred)))


def rank_correlation(one: np.ndarray, other: np.ndarray) -> float | None:
    """Spearman's coefficient, with tied values sharing the mean of their ranks."""
    return correlation(_ranks(one), _ranks(other))


def _ranks(values: np.ndarray) -> np.ndarray:
    _, group, count = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(count) - (count - 1) / 2)[group]
