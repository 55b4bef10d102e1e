"""How much of a landscape its sampled network has seen."""

import numpy as np

from search.network.model import Properties

_CURVE_POINTS = 50


def completeness(sightings: np.ndarray, samples: int, population: int | None = None) -> Properties:
    """The discovery curve and what is still unseen, given how many of the samples reached each optimum.

    `population` is the number of samples that exist, where they were drawn without replacement.
    """
    sightings = np.minimum(sightings[sightings > 0], samples)
    if samples < 2 or not len(sightings):
        return {}
    drawn_share = samples / population if population else 0.0
    once, twice = int(np.sum(sightings == 1)), int(np.sum(sightings == 2))
    points = np.unique(np.linspace(1, samples, _CURVE_POINTS).round().astype(np.int64))
    return {
        "samples": samples,
        "discovery_samples": points.tolist(),
        "discovery_optima": _expected_optima(sightings, samples, points).tolist(),
        "unseen_optima": _unseen(once, twice, samples, drawn_share),
        "sample_coverage": 1 - once / int(sightings.sum()) * (1 - min(drawn_share, 1)),
    }


def _unseen(once: int, twice: int, samples: int, drawn_share: float) -> float:
    """Chao's lower bound, in the form of Chao and Lin (2012) that allows for a finite population."""
    if drawn_share >= 1 or once == 0:
        return 0.0
    pairs = once * once if twice else once * (once - 1)
    return pairs / (samples / (samples - 1) * 2 * max(twice, 1) + drawn_share / (1 - drawn_share) * once)


def _expected_optima(sightings: np.ndarray, samples: int, points: np.ndarray) -> np.ndarray:
    """The mean number of optima among the first `points` samples, over every order of the samples."""
    times, optima = np.unique(sightings, return_counts=True)
    log_factorial = np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, samples + 1)))])
    without, drawn = samples - times, points[:, None]
    log_missed = (
        log_factorial[without]
        - log_factorial[np.maximum(without - drawn, 0)]
        + log_factorial[samples - drawn]
        - log_factorial[samples]
    )
    missed = np.where(without >= drawn, np.exp(np.minimum(log_missed, 0)), 0.0)
    return ((1 - missed) * optima).sum(axis=1)
