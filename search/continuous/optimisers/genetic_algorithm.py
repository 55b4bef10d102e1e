"""A generational genetic algorithm on plain binary strings, with no elitism."""

import math
from typing import Annotated, NamedTuple

import numpy as np

from search.compiled import borrowing_kernel, kernel
from search.continuous.limits import Limits
from search.continuous.optimisers.trial import (
    Population,
    Probability,
    Trial,
    clip,
    evaluate,
    has_budget,
)
from search.randomness import RandomState, integer_below, uniform


class Parameters(NamedTuple):
    population: Population = 50
    bits: Annotated[int, Limits(2, 52)] = 16  # per coordinate
    crossover: Probability = 0.98
    flips: Annotated[float, Limits(0.0, 10_000.0)] = 1.0  # expected per child


@kernel
def optimise(trial: Trial, state: RandomState, parameters: Parameters) -> None:
    size, bits = parameters.population, parameters.bits
    # A string is one integer per coordinate, read from its highest bit.
    strings, children = (
        np.empty((size, trial.dimension), np.int64),
        np.empty((size, trial.dimension), np.int64),
    )
    points, errors, parents = np.empty(strings.shape), np.empty(size), np.empty(size, np.int64)
    length, spacing = bits * trial.dimension, trial.boundary / ((1 << bits) - 1)
    for index in range(strings.size):
        strings.flat[index] = integer_below(state, 1 << bits)

    while has_budget(trial):
        for index in range(strings.size):
            points.flat[index] = clip(trial, strings.flat[index] * spacing)
        evaluate(trial, points, errors)
        for place in range(size):
            parents[place] = _binary_tournament(state, errors)
        for child in range(size):
            mate = child ^ 1 if child ^ 1 < size else 0
            cut = 1 + integer_below(state, length - 1) if uniform(state) < parameters.crossover else length
            cross(strings[parents[child]], strings[parents[mate]], cut, bits, children[child])
        mutate(state, children, bits, min(parameters.flips / length, 1.0))
        strings, children = children, strings


@borrowing_kernel(forceinline=True)
def _binary_tournament(state: RandomState, errors: np.ndarray) -> int:
    one, other = integer_below(state, len(errors)), integer_below(state, len(errors) - 1)
    other += other >= one
    return one if errors[one] < errors[other] else other


@borrowing_kernel(forceinline=True)
def cross(first: np.ndarray, second: np.ndarray, cut: int, bits: int, child: np.ndarray) -> None:
    """The child takes `cut` bits from the first parent, and the rest from the second."""
    for axis in range(len(child)):
        tail = (1 << min(max((axis + 1) * bits - cut, 0), bits)) - 1
        child[axis] = (first[axis] & ~tail) | (second[axis] & tail)


@borrowing_kernel
def mutate(state: RandomState, strings: np.ndarray, bits: int, probability: float) -> None:
    """Flip each bit with this probability, by drawing the geometric gaps between flips."""
    scale = 1.0 / math.log1p(-probability)
    position = -1.0
    while probability > 0:
        position += 1.0 + np.floor(math.log(1.0 - uniform(state)) * scale)
        if position >= strings.size * bits:
            return
        gene = int(position / bits)
        strings.flat[gene] ^= 1 << (int(position) - gene * bits)
