"""Measures a landscape of any kind."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from search.network.centrality import centrality_columns
from search.network.completeness import completeness
from search.network.correlation import rank_correlation
from search.network.definitions import METRICS
from search.network.edges import Edges
from search.network.funnels import funnel_metrics, is_monotonic
from search.network.layout import layout, single_file
from search.network.model import Landscape, Properties
from search.network.small_world import structure_metrics
from search.network.ties import ROUNDING, fitness_levels

# The margin within which a symbolic search takes two errors to be equal, and an error to be zero
_SYMBOLIC_RELATIVE, _SYMBOLIC_ZERO = 1e-9, 1e-18


def analyse(landscape: Landscape) -> Landscape:
    """Return the landscape with its metrics among its properties and the columns of its optima and edges.

    The result depends on nothing but the landscape, and any number of threads may call this at once.
    Without a `hit` column, the optima that tie with the best are the hits.
    """
    optima = landscape.optima
    if optima.empty:
        return replace(landscape, properties=landscape.properties | {"nodes": 0, "edges": 0, "hits": 0})
    fitness = optima["fitness"].to_numpy(np.float64)
    symbolic = landscape.properties.get("source_kind", landscape.kind) == "symbolic"
    level = _levels(landscape, fitness, symbolic)
    hit = optima["hit"].to_numpy(bool) if "hit" in optima else level == 0

    stored = {"transition": Edges.of(landscape.transitions), "escape": Edges.of(landscape.escapes)}
    proper = {model: edges.without_loops() for model, edges in stored.items()}
    structure_model = "escape" if stored["escape"].size and not stored["transition"].size else "transition"
    # If every perturbation climbs back, the transitions would join funnels that no perturbation joins.
    funnel_model = "escape" if stored["escape"].size or "self_escape" in optima else "transition"
    undirected = proper[structure_model].undirected()

    structure, structure_columns = structure_metrics(len(optima), undirected)
    best = hit if hit.any() else level == 0
    # Noisy rows have no hit, yet their best fit is the global optimum. A best value that a user knows of,
    # and that no run reached, is another matter.
    funnels, funnel_columns = funnel_metrics(proper[funnel_model], level, best if symbolic else hit)
    centrality = centrality_columns(proper[funnel_model], best)
    structure["estimates"] = _union(landscape.properties.get("estimates"), structure["estimates"])
    x, y = layout(undirected, structure_columns["component"]).T
    drawing = {"x": x, "y": y, "x_1d": single_file(x, structure_columns["component"])}
    measured = {
        "nodes": len(optima),
        "edges": undirected.size,
        "hits": int(hit.sum()),
        "best_fitness": float((np.fmax if landscape.maximise else np.fmin).reduce(fitness)),
        "transitions": proper["transition"].size,
        "escape_edges": proper["escape"].size,
        "structure_edges": structure_model,
        "funnel_edges": funnel_model,
        **structure,
        **funnels,
        "basin_fitness_correlation": _basin_fitness_correlation(landscape, level),
        **_descents(landscape, hit),
    }
    if notes := _union(landscape.properties.get("notes"), _notes(measured)):
        measured["notes"] = notes
    columns = {"hit": hit, **drawing, **structure_columns, **funnel_columns, **centrality}
    return replace(
        landscape,
        properties=landscape.properties | measured,
        optima=_with_columns(optima, columns),
        transitions=landscape.transitions.assign(monotonic=is_monotonic(stored["transition"], level)),
        escapes=landscape.escapes.assign(monotonic=is_monotonic(stored["escape"], level)),
    )


def _levels(landscape: Landscape, fitness: np.ndarray, symbolic: bool) -> np.ndarray:
    relative, absolute = ROUNDING, landscape.properties.get("fitness_tolerance") or 0.0
    if symbolic:
        relative, absolute = _SYMBOLIC_RELATIVE, _SYMBOLIC_ZERO
        fitness = np.where(fitness <= _SYMBOLIC_ZERO, 0.0, fitness)
    return fitness_levels(fitness, maximise=landscape.maximise, relative=relative, absolute=absolute)


def _basin_sizes(landscape: Landscape) -> np.ndarray:
    if "basin_size" not in landscape.optima:
        return np.full(len(landscape.optima), np.nan)
    return landscape.optima["basin_size"].to_numpy(np.float64, na_value=np.nan)


def _basin_fitness_correlation(landscape: Landscape, level: np.ndarray) -> float | None:
    size = _basin_sizes(landscape)
    known = ~np.isnan(size)
    return rank_correlation(size[known], (-level if landscape.maximise else level)[known])


def _descents(landscape: Landscape, hit: np.ndarray) -> Properties:
    """What the runs or starts behind the network tell: how often they succeed, and what they missed."""
    optima, members, properties = landscape.optima, landscape.members, landscape.properties
    if "sightings" in optima:
        arrivals = optima["sightings"].to_numpy(np.int64)
    elif "start" in optima:
        arrivals = optima["start"].to_numpy(np.int64)
        if len(members):
            started = members["basin"].to_numpy(np.int64)[members["start"].to_numpy(bool)]
            arrivals = arrivals + np.bincount(started, minlength=len(optima))
    else:
        arrivals = np.nan_to_num(_basin_sizes(landscape))
    total = arrivals.sum()
    samples = properties.get("samples") or total
    measured = {}
    # Where a run passes through several optima, only its producer knows whether it succeeded.
    if "success_rate" not in properties:
        counted = total and ("sightings" not in optima or samples == total)
        measured["success_rate"] = float(arrivals[hit].sum() / total) if counted else None
    if "sightings" in optima or ("start" in optima and properties.get("sampled")):
        measured |= completeness(arrivals, int(samples), properties.get("sample_population"))
    return measured


def _notes(measured: Properties) -> list[str]:
    notes = []
    # The z-scores rest on random graphs in any case.
    if titles := [METRICS[name].title.lower() for name in measured["estimates"] if not name.endswith("_z")]:
        notes.append(f"Estimated from a sample, as the landscape is large: {', '.join(titles)}.")
    if unseen := int(measured.get("unseen_optima", 0)):
        notes.append(f"The sample has probably missed {float(f'{unseen:.2g}'):,.0f} or more optima.")
    return notes


def _union(earlier: list[str] | None, further: list[str]) -> list[str]:
    return list(dict.fromkeys([*(earlier or ()), *further]))


def _with_columns(table: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    # One concatenation costs a fraction of inserting the columns one by one.
    kept = table.drop(columns=[name for name in columns if name in table])
    return pd.concat([kept, pd.DataFrame(columns, copy=False)], axis=1)
