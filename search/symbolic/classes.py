"""Groups the optima that compute the same function, however their trees differ."""

import numpy as np
import pandas as pd

from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem
from search.symbolic.scoring import HIT_ERROR

_PROBES = 24
_TOLERANCE = 1e-7


def function_classes(optima: pd.DataFrame, problem: Problem) -> np.ndarray:
    """A number for each optimum's function, from 0 in order of error.

    Two are one function when they agree at random points between the data's rows. The rows themselves
    would not do: different curves can pass through the same few points.
    """
    random = np.random.default_rng(0)
    pairs = problem.inputs[:, random.integers(len(problem.outputs), size=(2, _PROBES))]
    share = random.uniform(size=pairs[:, 0].shape)
    probes = dict(zip(problem.names, share * pairs[:, 0] + (1 - share) * pairs[:, 1], strict=True))
    typical = float(np.median(np.abs(problem.outputs)))

    errors, expressions = optima["fitness"].to_numpy(), optima["expression"].tolist()
    order = np.argsort(errors, kind="stable")
    # One function has one error, so only optima with nearly the same need comparing.
    apart = errors[order][1:] > errors[order][:-1] * (1 + 1e-6) + HIT_ERROR
    classes, count = np.empty(len(optima), np.int64), 0
    for group in np.split(order, np.flatnonzero(apart) + 1):
        if len(group) == 1:
            classes[group], count = count, count + 1
            continue
        values = np.array([np.broadcast_to(evaluate(expressions[each], probes), _PROBES) for each in group])
        while len(group):
            same = np.isclose(values, values[:1], _TOLERANCE, _TOLERANCE * typical, equal_nan=True).all(
                axis=1
            )
            classes[group[same]], count = count, count + 1
            group, values = group[~same], values[~same]
    return classes
