"""The exact network of a landscape whose every solution has a known fitness."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from search.discrete.basins import Basins, Neighbourhood, find_basins
from search.discrete.connections import escapes, neighbours_across_basins, transitions
from search.discrete.ruggedness import autocorrelation, fitness_distance_correlation
from search.discrete.space import Space
from search.errors import require
from search.network.edges import Edges
from search.network.model import Landscape, Properties
from search.network.ties import fitness_levels
from search.work import SERIAL, Workers

MAX_OPTIMA = 500_000
MAX_ESCAPE_MOVES = 100
MAX_STORED_SOLUTIONS = 5_000_000


@dataclass(frozen=True)
class Settings:
    escape_moves: int = 2  # 0 for no escape edges
    exact_moves: bool = False  # rather than up to that many
    with_transitions: bool = True
    max_stored: int = 100_000  # solutions, and pairs of neighbours

    def __post_init__(self) -> None:
        require(
            0 <= self.escape_moves <= MAX_ESCAPE_MOVES,
            f"--escape-moves cannot be {self.escape_moves}. Give a number from 0 to {MAX_ESCAPE_MOVES}.",
        )
        require(
            self.escape_moves or self.with_transitions,
            "With --escape-moves 0 and --no-transitions the network has no edges. Leave one of them out.",
        )
        require(
            0 <= self.max_stored <= MAX_STORED_SOLUTIONS,
            f"--max-stored cannot be {self.max_stored}. Give a number from 0 to {MAX_STORED_SOLUTIONS}.",
        )


def enumerate_landscape(
    kind: str,
    space: Space,
    fitness: np.ndarray,
    *,
    maximise: bool,
    settings: Settings,
    workers: Workers = SERIAL,
) -> Landscape:
    """Find every basin and edge, given the finite fitness of each solution of the space."""
    level = fitness_levels(fitness, maximise=maximise)
    neighbourhood = Neighbourhood(space.size, space.rings(), space.most_neighbours)
    basins = find_basins(neighbourhood, level, workers)
    require(
        len(basins.optima) <= MAX_OPTIMA,
        f"{len(basins.optima):,} solutions have no better neighbour, and the limit is {MAX_OPTIMA:,} optima. "
        "Take a smaller landscape, or leave out the rows of its large plateaus.",
    )
    hit = level[basins.optima] == 0
    optima = _solutions(space, fitness, basins.optima).assign(hit=hit, basin_size=basins.size)
    landscape = Landscape(kind, maximise, optima=optima)
    if settings.with_transitions:
        edges = transitions(neighbourhood, basins, workers)
        landscape.transitions, optima["self_transition"] = _split_off_loops(edges, len(optima))
    if settings.escape_moves:
        edges = escapes(neighbourhood, basins, settings.escape_moves, workers, exact=settings.exact_moves)
        landscape.escapes, optima["self_escape"] = _split_off_loops(edges, len(optima))
    landscape.properties = {
        "loci": len(space.loci),
        "solutions": space.size,
        "space_coverage": space.coverage,
        "isolated_solutions": neighbourhood.count_isolated(),
        **fitness_distance_correlation(space, fitness, basins.optima[hit]),
        **autocorrelation(neighbourhood, fitness, workers),
    }
    kept = _fittest_members(level, basins, settings.max_stored - len(optima))
    return _with_members(landscape, space, fitness, neighbourhood, basins, kept, settings.max_stored)


def _gaps(measured: Properties) -> list[str]:
    if measured["space_coverage"] == 1:
        return []
    isolated = measured["isolated_solutions"]
    return [
        "Some genotypes are missing. No move leads to them, so the optima are those of the rows given"
        + (f", including {isolated:,} without any neighbour." if isolated else ".")
    ]


def _solutions(space: Space, fitness: np.ndarray, solutions: np.ndarray) -> pd.DataFrame:
    genotypes = space.genotypes(solutions)
    return pd.DataFrame({"key": genotypes, "fitness": fitness[solutions], "label": genotypes})


def _split_off_loops(edges: Edges, optima: int) -> tuple[pd.DataFrame, np.ndarray]:
    loops = edges.where(edges.source == edges.target)
    return edges.without_loops().table(), np.bincount(loops.source, loops.weight, optima).astype(np.float64)


def _fittest_members(level: np.ndarray, basins: Basins, room: int) -> np.ndarray:
    """Every step leads to a fitter solution, so the climbs of those kept are whole."""
    if room <= 0:
        return np.empty(0, np.int64)
    never = np.iinfo(level.dtype).max
    level = level.copy()
    level[basins.optima] = never
    worst = min(np.partition(level, room - 1)[room - 1], never - 1) if room < len(level) else never - 1
    kept = level < worst
    kept[np.flatnonzero(level == worst)[: room - kept.sum()]] = True
    return np.flatnonzero(kept)


def _with_members(
    landscape: Landscape,
    space: Space,
    fitness: np.ndarray,
    neighbourhood: Neighbourhood,
    basins: Basins,
    members: np.ndarray,
    limit: int,
) -> Landscape:
    stored = np.concatenate([basins.optima, members])
    number = np.empty(space.size, np.int32)
    number[stored] = np.arange(len(stored))

    def moves(sources: np.ndarray, targets: np.ndarray) -> pd.DataFrame:
        ends = {"source": number[sources].astype(np.int64), "target": number[targets].astype(np.int64)}
        return pd.DataFrame(ends | {"move": space.moves(sources, targets)})

    pairs, notes = np.empty((0, 2), np.int32), _gaps(landscape.properties)
    if len(stored) < space.size:
        kept = f" and the {len(members):,} fittest others" if len(members) else ""
        notes.append(
            f"Of {space.size:,} solutions, all {len(basins.optima):,} optima{kept} are kept (--max-stored). "
            "Basin sizes, edges and metrics cover them all."
        )
    else:
        pairs = neighbours_across_basins(neighbourhood.rings, neighbourhood.most, basins.basin, limit + 1)
        if len(pairs) > limit:
            pairs = pairs[:0]
            notes.append(
                "Every solution is kept with its basin, but not the pairs of neighbours in different basins, "
                f"of which there are more than {limit:,} (--max-stored)."
            )
    return replace(
        landscape,
        properties=landscape.properties | {"stored_solutions": len(stored), "notes": notes},
        members=_solutions(space, fitness, members).assign(basin=basins.basin[members].astype(np.int64)),
        steps=moves(members, basins.step[members]),
        neighbours=moves(pairs[:, 0], pairs[:, 1]),
    )
