"""Finds a few of many columns that give a target exactly, if there are such."""

import numpy as np

from search.symbolic.extended.linear import normalise, normalise_rows, orthonormalise
from search.symbolic.extended.screening import SLIGHT_PRICE, Projection, completing_pairs, project, screen

_MOST_COLUMNS = 16
_EXACT_SHARE = 1e-6  # of the target's length
_MIXED_SHARE = 1e-4  # the same, after mixing
_ROUNDING_SHARE = 1e-11
_STRONGEST_WHITENING = 1e6


def pursue(
    fixed: np.ndarray, columns: np.ndarray, weights: np.ndarray, target: np.ndarray
) -> tuple[list[int] | None, int]:
    """The places of the columns needed beside the fixed ones, or None; and how many sets were scored.

    Greedy choice is misled when the columns resemble each other, as smooth terms do. Mixing the rows
    keeps every exact relation, so the choice is made after the mixing that sets the columns furthest apart.
    """
    fixed, columns, target = fixed.copy(), columns.copy(), target[None].copy()
    for vectors in (fixed, columns, target):
        normalise_rows(vectors)
    most = min(_MOST_COLUMNS, target.size // 2, target.size - len(fixed) - 3)
    if project(fixed, target[0]).residual < _EXACT_SHARE:
        return [], 1
    mixed_fixed, mixed, mixed_target = _whitened(fixed, columns, weights, target)
    penalties, carrier = np.exp(SLIGHT_PRICE * weights), np.ones(target.size)
    chosen: list[int] = []
    scored = 0
    while True:
        plain = project(np.concatenate([fixed, columns[chosen]]), target[0])
        projection = project(np.concatenate([mixed_fixed, mixed[chosen]]), mixed_target[0])
        if plain.residual < _EXACT_SHARE and projection.residual < _MIXED_SHARE:
            return _needed(fixed, columns, chosen, target[0], plain), scored
        if len(chosen) >= most or scored >= 2 * _MOST_COLUMNS * len(columns):
            return None, scored
        places, scores, marks = screen(projection, mixed, carrier, penalties)
        scored += len(columns)
        if scores[-1] == np.inf:
            return None, scored
        left = scores[-1] / penalties[places[-1]] / projection.residual**2
        if left > 1e-8 and (pairs := completing_pairs(marks, 1)):
            chosen += pairs[0]
            continue
        swaps = scores[len(fixed) : -1] / penalties[chosen]
        if chosen and swaps.min() < 0.9 * projection.residual**2 and left > 1e-8:
            chosen[swaps.argmin()] = int(places[len(fixed) + swaps.argmin()])
        else:
            chosen.append(int(places[-1]))


def three_columns(columns: np.ndarray, target: np.ndarray, firsts: int) -> tuple[list[int] | None, int]:
    """Like `pursue`, but tries every set of three that has one of the first `firsts` columns."""
    columns, target = columns.copy(), target.copy()
    normalise_rows(columns)
    normalise(target)
    ones, penalties = np.ones(len(target)), np.ones(len(columns))
    best, least, scored = None, _EXACT_SHARE, 0
    for first in range(firsts if len(target) >= 6 else 0):
        marks = screen(project(columns[first : first + 1], target), columns, ones, penalties).marks
        scored += len(columns)
        for pair in completing_pairs(marks, 3):
            if (residual := project(columns[[first, *pair]], target).residual) < least:
                best, least = [first, *pair], residual
        if least < _ROUNDING_SHARE:
            break
    return best, scored


def _whitened(
    fixed: np.ndarray, columns: np.ndarray, weights: np.ndarray, target: np.ndarray
) -> list[np.ndarray]:
    rows = target.size
    # Light columns are the likelier ones, so they have more say in the mixing; the target has none.
    ranks = np.searchsorted(np.sort(weights), weights, side="right")
    parts = [fixed, columns / np.sqrt(ranks)[:, None], target * 1e-30, np.eye(rows) / _STRONGEST_WHITENING]
    by_row = np.ascontiguousarray(np.concatenate(parts).T)
    orthonormalise(by_row)
    mixed = np.ascontiguousarray(by_row.T)
    normalise_rows(mixed)
    return np.split(mixed, np.cumsum([len(part) for part in parts[:3]]))[:3]


def _needed(
    fixed: np.ndarray, columns: np.ndarray, chosen: list[int], target: np.ndarray, fit: Projection
) -> list[int]:
    allowed = max(10 * fit.residual, _ROUNDING_SHARE)
    while chosen:
        parts = np.abs(fit.own_parts[len(fixed) :])
        if np.hypot(fit.residual, parts.min()) > allowed:
            break
        del chosen[parts.argmin()]
        fit = project(np.concatenate([fixed, columns[chosen]]), target)
    return chosen
