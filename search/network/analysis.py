"""Measures a landscape of any kind."""

from dataclasses import replace

from search.network.model import Landscape


def analyse(landscape: Landscape) -> Landscape:
    """Return the landscape with its metrics among its properties and its optima's columns."""
    optima = landscape.optima
    measured = {"nodes": len(optima), "hits": int(optima["hit"].sum())}
    if len(optima):
        fitness = optima["fitness"]
        measured["best_fitness"] = fitness.max() if landscape.maximise else fitness.min()
    return replace(landscape, properties=landscape.properties | measured)
