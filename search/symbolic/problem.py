"""What every symbolic search is given: rows in SI units, and the units. Never the formula."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np
import pandas as pd

from search.errors import LonscapeError, require
from search.network.model import Properties
from search.symbolic.formula import identifiers
from search.symbolic.units import Signature, parse_unit, signature_of

MAX_ROWS = 2_000_000
MAX_VARIABLES = 30
MAX_LABEL_LENGTH = 200
_HIT_SHARE = 1e-3
# The chance that one wrong expression passes as a hit, of the billions that a search may try.
_LUCK = 1e-14
# Errors are sums of squares, which floating point holds only for a target between these sizes.
_SMALLEST_TARGET, _LARGEST_TARGET = 1e-130, 1e140
_DIFFERENCE = re.compile(r"^(?:[Δ∆]|d_?T)|(?i:^delta|(?:\b|_)(?:diff|difference|rise|drop|change)(?:$| in ))")


@dataclass(frozen=True)
class Variable:
    name: str  # a Python identifier, used in expressions
    label: str  # what the user calls it
    unit: str  # as the user wrote it
    signature: Signature


def make_variables(labels_and_units: Sequence[tuple[str, str]]) -> list[Variable]:
    labels = [label for label, _ in labels_and_units]
    for label, count in Counter(labels).items():
        require(
            count == 1, f"{count} variables or constants are named {label!r}. Give each a name of its own."
        )
        require(
            label.isprintable() and 0 < len(label) <= MAX_LABEL_LENGTH,
            f"{label[:40]!r} cannot name a variable. Use 1 to {MAX_LABEL_LENGTH} printable characters.",
        )
    variables = []
    for name, (label, unit) in zip(identifiers(labels), labels_and_units, strict=True):
        require(
            unit not in ("C", "F") or not re.fullmatch(r"T\d*|(?i:.*\btemp(erature)?(\b|_).*)", label),
            f"{label} looks like a temperature, but its unit {unit} is not one. "
            f"Write deg{unit}, or {'coulomb' if unit == 'C' else 'farad'} if that is meant.",
        )
        try:
            variables.append(Variable(name, label, _meant_unit(label, unit), signature_of(unit)))
        except LonscapeError as error:
            raise LonscapeError(f"{label}: {error}") from None
    return variables


def _meant_unit(label: str, unit: str) -> str:
    """People give ΔT in °C, but do not mean 273.15 to be added to it."""
    if _DIFFERENCE.search(label) and (scale := parse_unit(unit)).offset:
        return {1: "delta_degC", 5 / 9: "delta_degF"}.get(scale.factor, unit)
    return unit


def stored_variables(properties: Properties) -> list[Variable]:
    """The columns of a stored landscape, the target last."""
    signatures = [tuple(map(Fraction, text.split())) for text in properties["column_signatures"]]
    described = (properties[key] for key in ("columns", "column_labels", "column_units"))
    return list(map(Variable, *described, signatures))


def check_size(*, rows: int = 0, variables: int = 0) -> None:
    require(
        rows <= MAX_ROWS, f"{rows:,} rows are more than the limit of {MAX_ROWS:,}. Use fewer, with --rows."
    )
    require(
        variables <= MAX_VARIABLES,
        f"There are more than {MAX_VARIABLES} variables, the limit. Leave some out.",
    )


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

    @cached_property
    def distinct_rows(self) -> int:
        """Rows with the same inputs count once."""
        return int((~pd.DataFrame(self.inputs.T).duplicated()).sum())

    @property
    def max_coefficients(self) -> int:
        """More could fit noise exactly."""
        return self.distinct_rows // 2

    @property
    def hit_share(self) -> float:
        """How far off a hit may be on any row, as a share of the target. Few rows are easily met by luck."""
        if not self.strict_hits:
            return np.inf
        return min(_HIT_SHARE, _LUCK ** (1 / max(self.distinct_rows - self.max_coefficients, 2)))

    def take(self, rows: np.ndarray) -> "Problem":
        """The problem on the rows with these indices."""
        return replace(self, inputs=self.inputs.take(rows, axis=1), outputs=self.outputs[rows])

    def thinned(self, most: int) -> "Problem":
        """The problem on at most `most` rows, spread evenly from the target's lowest value to its highest."""
        if len(self.outputs) <= most:
            return self
        return self.take(self._by_output[np.linspace(0, len(self.outputs) - 1, most).round().astype(int)])

    @cached_property
    def _by_output(self) -> np.ndarray:
        return np.argsort(self.outputs, kind="stable")

    def check(self, *, linear: bool) -> None:
        """Refuse a problem on which a hit would mean nothing, or an error could not be computed."""
        needed = 2 if linear else 1
        require(
            self.max_coefficients >= needed,
            f"There are fewer than {2 * needed} rows with different inputs, so almost anything fits. "
            f"Add rows that differ{', or use --scaling none' if self.max_coefficients else ''}.",
        )
        largest = np.abs(self.outputs).max()
        require(
            largest == 0 or _SMALLEST_TARGET <= largest <= _LARGEST_TARGET,
            f"{self.target.label} reaches {largest:.3g} in SI units, and errors can be computed only "
            f"between {_SMALLEST_TARGET:g} and {_LARGEST_TARGET:g}. Rescale it, or fit its logarithm.",
        )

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
        *variables, target = stored_variables(properties)
        values = np.array(dataset[properties["columns"]].to_numpy(dtype=float).T, order="C")
        return cls(
            tuple(variables),
            target,
            values[:-1],
            values[-1],
            properties["strict_hits"],
            properties["free_units"],
        )
