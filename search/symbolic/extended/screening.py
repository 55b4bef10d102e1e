"""Scores every candidate column against a least-squares fit by projection, without refitting."""

from typing import NamedTuple

import numpy as np

from search.compiled import kernel
from search.symbolic.extended.linear import dot, normalise, normalise_rows, orthonormalise, project_out

# Projections cannot tell a column from the span of the fit when less of its square is outside.
_OUTSIDE_SHARE = 1e-13
# Two columns complete a fit when they leave less than this share of the residual's length.
_COMPLETING_SHARE = 1e-4
SLIGHT_PRICE = 0.02
_PROBES = np.random.default_rng(0).normal(size=(3, 1024))


class Projection(NamedTuple):
    """A least-squares fit of a target on some columns."""

    directions: np.ndarray  # an orthonormal basis of the columns, then the residual's direction, then probes
    own: np.ndarray  # for each column, the direction that only it provides, in that basis
    own_parts: np.ndarray  # of the target, along each of those
    residual: float  # its length


class Screened(NamedTuple):
    """The best candidate to put in place of each column, and last the best to add."""

    places: np.ndarray
    scores: np.ndarray  # the sum of squares that it leaves, times its penalty
    marks: np.ndarray  # for `completing_pairs`


def project(columns: np.ndarray, target: np.ndarray) -> Projection:
    count, rows = columns.shape
    directions = np.concatenate([columns, target[None], _PROBES[:, :rows]])
    own = orthonormalise(directions[:count])
    normalise_rows(own)
    coordinates = project_out(directions[:count], directions[count])
    residual = normalise(directions[count])
    for probe in range(count + 1, len(directions)):
        project_out(directions[: count + 1], directions[probe])
    return Projection(directions, own, (own * coordinates).sum(axis=1), residual)


def screen(
    projection: Projection, values: np.ndarray, carrier: np.ndarray, penalties: np.ndarray
) -> Screened:
    """Score the columns `values * carrier`."""
    carrier = carrier.copy()
    normalise(carrier)
    return Screened(*_screen(projection, values, carrier, penalties))


def most_alike(values: np.ndarray, weights: np.ndarray, target: np.ndarray) -> int | None:
    """The place of the row whose multiple fits the target best, with a slight preference for light ones."""
    best = screen(project(values[:0], target), values, np.ones(len(target)), np.exp(SLIGHT_PRICE * weights))
    return int(best.places[-1]) if best.scores[-1] < np.inf else None


@kernel
def _screen(
    projection: Projection, values: np.ndarray, carrier: np.ndarray, penalties: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    directions, own, own_parts, residual = projection
    count = len(own)
    places, scores = np.zeros(count + 1, np.int64), np.full(count + 1, np.inf)
    marks = np.full((len(values), 3), np.nan)
    column, parts = np.empty(len(carrier)), np.empty(len(directions))
    inside = parts[:count]
    for candidate in range(len(values)):
        for row in range(len(carrier)):
            column[row] = values[candidate, row] * carrier[row]
        for direction in range(len(directions)):
            parts[direction] = dot(directions[direction], column)
        squares = dot(column, column)
        outside = squares - dot(inside, inside)
        if not outside > _OUTSIDE_SHARE * squares:
            continue
        for place in range(count + 1):
            own_part = dot(own[place], inside) if place < count else 0.0
            freed = own_parts[place] if place < count else 0.0
            before = residual**2 + freed**2
            after = before - (residual * parts[count] + freed * own_part) ** 2 / (outside + own_part**2)
            score = max(after, _OUTSIDE_SHARE * before) * penalties[candidate]
            if score < scores[place]:
                places[place], scores[place] = candidate, score
        for mark in range(3):
            marks[candidate, mark] = parts[count + mark] / parts[count + 3]
    return places, scores, marks


def completing_pairs(marks: np.ndarray, most: int) -> list[tuple[int, int]]:
    """Pairs of candidates that together leave next to no residual, found by sorting rather than by trial.

    Once the fit's columns and the target are projected out, such columns are parallel, so their parts
    along random probes have equal ratios. Unlike mere copies, they differ along the residual.
    """
    order = np.argsort(marks[:, 1])
    gaps = np.abs(np.diff(marks[order], axis=0))
    distinct = gaps[:, 0] > 1e-6 * np.abs(marks[order[1:], 0])
    shares = (gaps[:, 1] + gaps[:, 2]) / gaps[:, 0]
    found = np.flatnonzero(distinct & (shares < _COMPLETING_SHARE))
    best = found[np.argsort(shares[found], kind="stable")[:most]]
    return [(int(order[place]), int(order[place + 1])) for place in best]
