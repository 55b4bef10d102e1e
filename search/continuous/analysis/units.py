"""The independent units of a study, on which every interval and test rests."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

CONFIDENCE = 0.95


def unit_of(runs: pd.DataFrame) -> str:
    """The column that tells units apart.

    An instance shares its random numbers across all sweeps, so all its runs are one unit. With a single
    instance the units are the runs' seeds, and conclusions hold for that landscape alone.
    """
    return "instance" if runs["instance"].nunique() > 1 else "seed"


def critical_value(units: Any) -> Any:
    """Student's t for a two-sided interval. One unit gives NaN, and so no interval."""
    return stdtrit(np.asarray(units, dtype=float) - 1, (1 + CONFIDENCE) / 2)
