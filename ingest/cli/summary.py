"""The table of landscapes that `list` and every `ingest` print."""

from collections.abc import Mapping, Sequence
from typing import Any

from ingest.cli.terminal import print_table

_COLUMNS = {
    "name": "name",
    "nodes": "optima",
    "edges": "edges",
    "hits": "hits",
    "best_fitness": "best",
    "clustering": "C",
    "random_clustering": "C rand",
    "path_length": "path",
    "components": "parts",
    "edge_rule": "edge rule",
    "sampled": "sampled",
}


def print_landscapes(landscapes: Sequence[Mapping[str, Any]]) -> None:
    keys = [key for key in _COLUMNS if any(landscape.get(key) is not None for landscape in landscapes)]
    if not any(landscape.get("sampled") for landscape in landscapes):
        keys = [key for key in keys if key != "sampled"]
    print_table([_COLUMNS[key] for key in keys], [list(map(landscape.get, keys)) for landscape in landscapes])
