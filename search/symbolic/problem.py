"""What every symbolic search is given: rows in SI units, and the units. Never the formula."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pandas as pd

from search.network.model import Properties
from search.symbolic.units import Signature


@dataclass(frozen=True)
class Variable:
    name: str  # a Python identifier, used in expressions
    label: str  # what the user calls it
    unit: str  # as the user wrote it
    signature: Signature


@dataclass(frozen=True, eq=False)
class Problem:
    variables: tuple[Variable, ...]
    target: Variable
    inputs: np.ndarray  # float64 in C order, one row per variable
    outputs: np.ndarray
    # A hit on a user's problem must be close on every row; the catalogue keeps the plain threshold.
    strict_hits: bool = False
    # Fitted coefficients may carry units, so a candidate need not have the target's.
    free_units: bool = False

    @property
    def names(self) -> list[str]:
        return [variable.name for variable in self.variables]

    def dataset(self) -> pd.DataFrame:
        return pd.DataFrame(np.vstack([self.inputs, self.outputs]).T, columns=[*self.names, self.target.name])

    def properties(self) -> Properties:
        """With the dataset, all that `from_stored` needs. The lists follow its columns, target last."""
        columns = [*self.variables, self.target]
        return {
            "columns": [column.name for column in columns],
            "column_labels": [column.label for column in columns],
            "column_units": [column.unit for column in columns],
            "column_signatures": [" ".join(map(str, column.signature)) for column in columns],
            "rows": len(self.outputs),
            "strict_hits": self.strict_hits,
            "free_units": self.free_units,
        }

    @classmethod
    def from_stored(cls, properties: Properties, dataset: pd.DataFrame) -> "Problem":
        signatures = [tuple(map(Fraction, text.split())) for text in properties["column_signatures"]]
        names = properties["columns"]
        *variables, target = map(
            Variable, names, properties["column_labels"], properties["column_units"], signatures
        )
        values = np.array(dataset[names].to_numpy(dtype=float).T, order="C")
        return cls(
            tuple(variables),
            target,
            values[:-1],
            values[-1],
            properties["strict_hits"],
            properties["free_units"],
        )
