"""Plans basin hopping on a user's function. This runs their code, so the app never offers it."""

import pickle
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Any

import loky
import numpy as np

from ingest.plan import Plan, Recipe, default_name
from ingest.readers.user_code import UserFunction, read_user_function
from search.continuous.hopping.landscape import search_landscape
from search.continuous.hopping.settings import EVALUATIONS_PER_VARIABLE, MAX_DIMENSION, Settings
from search.errors import LonscapeError, require
from search.network.model import Landscape
from search.work import SERIAL, Workers

Range = str | Sequence[float]


def plan_function(
    function: str | Callable[..., Any],
    *,
    bounds: Range | Sequence[Range],
    dimension: int | None = None,
    maximise: bool = False,
    runs: int = Settings.runs,
    evaluations: int | None = None,
    patience: int = Settings.patience,
    step: float = Settings.step,
    tolerance: float = Settings.tolerance,
    seed: int = Settings.seed,
    name: str | None = None,
) -> Plan:
    """Basin hopping on `function`: a callable or "FILE.py:NAME" that takes an array and returns a number.

    `bounds` is one range for all `dimension` variables, or one for each; a range is `(low, high)` or
    "LOW..HIGH". `evaluations` is the budget of each run.
    """
    ranges = _ranges(bounds, dimension)
    usual_budget = EVALUATIONS_PER_VARIABLE * len(ranges)
    lower, upper = zip(*ranges, strict=True)
    settings = Settings(
        lower,
        upper,
        usual_budget if evaluations is None else evaluations,
        maximise=maximise,
        runs=runs,
        patience=patience,
        step=float(step),
        tolerance=float(tolerance),
        seed=seed,
    )
    user = read_user_function(function, arguments=["x"])

    def compute(workers: Workers) -> Landscape:
        # Threads enter and leave the function's own redirection out of order; this one restores the output.
        with redirect_stdout(sys.stderr):
            return search_landscape(user, settings, workers if _can_be_sent(user) else SERIAL)

    chosen = asdict(settings)
    written = [f"{low:.12g}..{high:.12g}" for low, high in ranges]
    shown = ",".join(written if len(set(written)) > 1 else written[:1])
    stem = f"{user.label.replace('.py:', ':')}/{len(ranges)}d/{shown if len(shown) <= 60 else 'mixed-bounds'}"
    stored = chosen | {
        "lower": list(lower),
        "upper": list(upper),
        "dimension": len(ranges),
        "function": user.label,
    }
    stored["evaluation_budget"] = stored.pop("evaluations")
    if name is None:
        name = default_name(stem, chosen, asdict(Settings(lower, upper, usual_budget)))
    return Plan([Recipe(name, stored, compute, user.digest)])


def _can_be_sent(user: UserFunction) -> bool:
    """A function that holds a lock, an open file or a connection cannot leave this process."""
    try:
        pickle.dumps(loky.wrap_non_picklable_objects(user))
    except (pickle.PicklingError, TypeError, ValueError, RuntimeError):
        return False
    return True


def _ranges(bounds: Any, dimension: int | None) -> list[tuple[float, float]]:
    is_one = isinstance(bounds, str) or not np.iterable(bounds) or all(map(_is_number, bounds))
    ranges = [each for given in ([bounds] if is_one else bounds) for each in _read_ranges(given)]
    require(
        dimension is not None or len(ranges) > 1,
        "Say how many variables the function has with --dimension, or give --bounds for each.",
    )
    dimension = len(ranges) if dimension is None else dimension
    require(
        1 <= dimension <= MAX_DIMENSION,
        f"A function cannot have {dimension} variables here. Give --dimension from 1 to {MAX_DIMENSION}.",
    )
    require(
        len(ranges) in (1, dimension),
        f"There are {len(ranges)} ranges for {dimension} variables. Give --bounds once, or once for each.",
    )
    return ranges * (dimension // len(ranges))


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number)


def _read_ranges(given: Any) -> list[tuple[float, float]]:
    try:
        if isinstance(given, str):
            # Three dots could leave the point of `0...5` to either side.
            pairs = [re.split(r"(?<!\.)\.\.(?!\.)", part.replace("−", "-")) for part in given.split(",")]
        else:
            pairs = [given]
        return [(float(low), float(high)) for low, high in pairs]
    except (TypeError, ValueError):
        raise LonscapeError(
            f"{given!r} is not a range. Write the bounds as LOW..HIGH, such as -5.12..5.12."
        ) from None
