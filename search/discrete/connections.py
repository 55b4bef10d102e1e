"""The exact transitions and escape edges of an enumerated landscape, self-loops included."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from search.compiled import kernel
from search.discrete.basins import Basins, Neighbourhood
from search.discrete.space import list_neighbours
from search.errors import require
from search.network.edges import Edges
from search.work import Workers

MAX_EDGES = 20_000_000  # of each model
MAX_PERTURBATION_MOVES = 20_000_000_000  # tried in all
_PROBES = 32

Piece = tuple[np.ndarray, np.ndarray, np.ndarray]


def transitions(neighbourhood: Neighbourhood, basins: Basins, workers: Workers) -> Edges:
    """Weighted by the chance that a random move from a random solution of one basin lands in the other."""
    first = np.append(0, np.cumsum(basins.size))
    members = _group_by_basin(basins.basin, first)
    count = partial(_transitions_from, neighbourhood.rings, neighbourhood.most, basins.basin, members, first)
    spans = _spans(first[:-1] // neighbourhood.solutions_per_item)
    return _gather(
        workers.map(count, spans),
        f"transitions between {len(basins.optima):,} optima",
        "Add --no-transitions",
    )


def escapes(
    neighbourhood: Neighbourhood, basins: Basins, moves: int, workers: Workers, *, exact: bool
) -> Edges:
    """Weighted by how many solutions up to, or exactly, `moves` moves from one optimum climb to the other."""
    optima = len(basins.optima)
    count = partial(_escapes_from, neighbourhood.rings, neighbourhood.most, basins.basin, basins.optima)
    # The solutions within one move less are those whose neighbours have to be listed. In a table with gaps
    # their number varies widely, so it is averaged over some optima.
    probes = range(optima // (2 * _PROBES), optima, optima // _PROBES + 1)
    listed = 1.0
    for probe in probes:
        listed += count(moves - 1, False, (probe, probe + 1))[2].sum() / len(probes)
        require(
            listed * neighbourhood.most * optima <= MAX_PERTURBATION_MOVES,
            f"Perturbing {optima:,} optima by up to {moves} moves takes more than "
            f"{MAX_PERTURBATION_MOVES:,} moves in all, the limit. Lower --escape-moves.",
        )
    spans = _spans(np.arange(optima) * listed // neighbourhood.solutions_per_item)
    pieces = workers.map(partial(count, moves, exact), spans)
    return _gather(pieces, f"escape edges between {optima:,} optima", "Lower --escape-moves")


def _spans(item_of_optimum: np.ndarray) -> list[tuple[int, int]]:
    starts = np.flatnonzero(np.diff(item_of_optimum, prepend=-1)).tolist()
    return list(zip(starts, [*starts[1:], len(item_of_optimum)], strict=True))


def _gather(pieces: Iterator[Piece], what: str, remedy: str) -> Edges:
    gathered, total = [], 0
    for piece in pieces:
        gathered.append(piece)
        total += len(piece[0])
        require(
            total <= MAX_EDGES,
            f"This landscape has more than {MAX_EDGES:,} {what}, the limit. {remedy}, or take a "
            "smaller one. If many rows tie at a floor value, each may be an optimum: leave those rows out.",
        )
    source, target, weight = zip(*gathered, strict=True)
    return Edges(
        np.concatenate(source, dtype=np.int64), np.concatenate(target, dtype=np.int64), np.concatenate(weight)
    )


@kernel
def _group_by_basin(basin: np.ndarray, first: np.ndarray) -> np.ndarray:
    members, free = np.empty(len(basin), np.int32), first.copy()
    for solution in range(len(basin)):
        members[free[basin[solution]]] = solution
        free[basin[solution]] += 1
    return members


@kernel
def _no_edges(room: int) -> Piece:
    return np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)


@kernel
def _emit(edges: Piece, start: int, end: int, source: int, arrived: np.ndarray) -> Piece:
    """Complete the edges from `source`, whose targets are in place, and leave room for another's."""
    sources, targets, weights = edges
    for edge in range(start, end):
        sources[edge], weights[edge] = source, arrived[targets[edge]]
        arrived[targets[edge]] = 0
    if end + len(arrived) < len(sources):
        return edges
    larger = _no_edges(2 * (end + len(arrived)))
    for edge in range(end):
        larger[0][edge], larger[1][edge], larger[2][edge] = sources[edge], targets[edge], weights[edge]
    return larger


@kernel
def _transitions_from(
    rings: np.ndarray,
    most: int,
    basin: np.ndarray,
    members: np.ndarray,
    first: np.ndarray,
    span: tuple[int, int],
) -> Piece:
    arrived, neighbours = np.zeros(len(first) - 1), np.empty(most, np.uint32)
    edges, count = _no_edges(len(first)), 0
    for source in range(span[0], span[1]):
        start, targets = count, edges[1]
        for solution in members[first[source] : first[source + 1]]:
            moves = list_neighbours(rings, solution, neighbours)
            chance = 1 / (moves * (first[source + 1] - first[source]))
            for index in range(moves):
                target = np.uint32(basin[neighbours[index]])
                targets[count] = target
                count += arrived[target] == 0
                arrived[target] += chance
        edges = _emit(edges, start, count, source, arrived)
    return edges[0][:count].copy(), edges[1][:count].copy(), edges[2][:count].copy()


@kernel
def _escapes_from(
    rings: np.ndarray,
    most: int,
    basin: np.ndarray,
    optima: np.ndarray,
    moves: int,
    exact: bool,
    span: tuple[int, int],
) -> Piece:
    arrived, neighbours = np.zeros(len(optima)), np.empty(most, np.uint32)
    seen, queue = np.zeros(len(basin), np.bool_), np.empty(len(basin), np.int32)
    edges, count = _no_edges(len(optima) + 1), 0
    for source in range(span[0], span[1]):
        queue[0], seen[optima[source]] = optima[source], True
        done, queued = 0, 1
        for _ in range(moves):
            frontier, done = queue[done:queued], queued
            for solution in frontier:
                for index in range(list_neighbours(rings, solution, neighbours)):
                    if not seen[neighbours[index]]:
                        queue[queued], seen[neighbours[index]] = neighbours[index], True
                        queued += 1
        start, targets = count, edges[1]
        for solution in queue[:queued]:
            seen[solution] = False
        for solution in queue[done if exact else 1 : queued]:
            targets[count] = basin[solution]
            count += arrived[basin[solution]] == 0
            arrived[basin[solution]] += 1
        edges = _emit(edges, start, count, source, arrived)
    return edges[0][:count].copy(), edges[1][:count].copy(), edges[2][:count].copy()


@kernel
def neighbours_across_basins(rings: np.ndarray, most: int, basin: np.ndarray, room: int) -> np.ndarray:
    """Ordered pairs of neighbours in different basins. It stops once it has `room` of them."""
    pairs, count = np.empty((room, 2), np.int32), 0
    neighbours = np.empty(most, np.uint32)
    for solution in range(len(basin)):
        for index in range(list_neighbours(rings, solution, neighbours)):
            if count == room:
                return pairs
            pairs[count, 0], pairs[count, 1] = solution, neighbours[index]
            count += basin[neighbours[index]] != basin[solution]
    return pairs[:count]
