"""The one model of a landscape: what every search produces, and what the store saves and loads."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

# Values are what Neo4j can hold: booleans, numbers, text, flat lists of one of those, or None for absent.
Properties = dict[str, Any]


def _table(**dtypes: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes.items()})


_NO_OPTIMA = _table(key="str", fitness="float64", label="str", hit="bool", basin_size="int64")
_NO_MEMBERS = _table(key="str", fitness="float64", label="str", basin="int64")
_NO_MOVES = _table(source="int64", target="int64", move="str")
_NO_EDGES = _table(source="int64", target="int64", weight="float64")


@dataclass
class Landscape:
    """A local optima network, with whatever was visited on the way to it.

    Every table has a default index. Solutions are numbered with the optima first and the members after
    them; `source`, `target`, `basin` and `ended_in` hold such numbers. Any further column becomes a
    property of its node or relationship, and may hold lists.
    """

    kind: str
    maximise: bool
    # Settings, results and metrics. `notes` is a list of sentences shown wherever the landscape is.
    properties: Properties = field(default_factory=dict)
    # key, fitness, label, hit, basin_size
    optima: pd.DataFrame = field(default_factory=_NO_OPTIMA.copy)
    # The solutions that are not optima: key, fitness, label, basin
    members: pd.DataFrame = field(default_factory=_NO_MEMBERS.copy)
    # Between solutions: source, target, move
    steps: pd.DataFrame = field(default_factory=_NO_MOVES.copy)
    neighbours: pd.DataFrame = field(default_factory=_NO_MOVES.copy)
    # Between optima, one row per ordered pair: source, target, weight
    transitions: pd.DataFrame = field(default_factory=_NO_EDGES.copy)
    escapes: pd.DataFrame = field(default_factory=_NO_EDGES.copy)
    # The rows that were fitted: floats in SI units, one column per identifier, the target last
    dataset: pd.DataFrame | None = None
    # In a study: algorithm, seed, error, success, evaluations_to_hit, curve, and ended_in if it has optima
    runs: pd.DataFrame | None = None
