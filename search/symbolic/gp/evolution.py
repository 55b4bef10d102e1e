"""One run of steady-state GP, which can stop and carry on with no effect on its course."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from search.compiled import borrowing_kernel
from search.randomness import RandomState, integer_below, new_state, uniform
from search.symbolic.gp.crossovers import cross
from search.symbolic.gp.evaluation import Evaluator, evaluator_for, predict
from search.symbolic.gp.growth import Breeder, breeder_for, ramped_tree
from search.symbolic.gp.mutations import mutate
from search.symbolic.gp.nodes import NODE, copy_subtree, largest_size, tokens_of, tree_of
from search.symbolic.gp.settings import Settings
from search.symbolic.scoring import Target, is_hit, score

_SCORED = np.dtype([("key", "u8"), ("error", "f8")])
_SCORES_KEPT = 2**14
_CURVE_POINTS = 31


def curve_evaluations(settings: Settings) -> np.ndarray:
    """The counts of evaluations after which a run notes its lowest error."""
    return np.unique(np.geomspace(1, settings.evaluations, _CURVE_POINTS).round().astype(np.int64))


@dataclass(frozen=True)
class Run:
    seed: int
    random: RandomState
    evaluations: int = 0
    nodes: int = 0  # in all the trees evaluated
    hit: bool = False
    best_error: float = np.inf
    best: tuple[int, ...] = ()  # tokens
    curve: tuple[float, ...] = ()
    members: tuple[tuple[np.ndarray, float], ...] = ()  # tokens and error; dropped when the run is over

    @classmethod
    def start(cls, seed: int) -> "Run":
        return cls(seed, new_state("gp", seed))

    def is_over(self, settings: Settings) -> bool:
        return self.hit or self.evaluations == settings.evaluations


class _Population(NamedTuple):
    trees: np.ndarray
    errors: np.ndarray
    best: np.ndarray
    unmutated: np.ndarray  # room for a child between its crossover and its mutation
    scored: np.ndarray  # by a key's low bits, the last such tree and its error


def advance(run: Run, *, inputs: np.ndarray, target: Target, settings: Settings, stretch: int) -> Run:
    """The run after `stretch` more evaluations, or at its end if that comes first."""
    size = largest_size(settings.depth)
    population = _Population(
        np.empty((settings.population, size), NODE),
        np.empty(settings.population),
        tree_of(run.best, settings.depth),
        np.empty(size, NODE),
        np.zeros(_SCORES_KEPT, _SCORED),
    )
    for member, (tokens, error) in enumerate(run.members):
        population.trees[member], population.errors[member] = tree_of(tokens, settings.depth), error
    breeder = breeder_for(len(inputs), settings, run.random.copy())
    shared = population, breeder, evaluator_for(inputs, settings.depth), target, float(settings.mutation_rate)

    done, nodes, lowest, hit, curve = run.evaluations, run.nodes, run.best_error, False, list(run.curve)
    pause = done + stretch
    for mark in curve_evaluations(settings)[len(curve) :].tolist():
        if not hit:
            done, nodes, lowest, hit = _evolve(*shared, min(mark, pause), done, nodes, lowest)
            if done < mark and not hit:
                break
        curve.append(lowest)

    best = tuple(tokens_of(population.best).tolist())
    run = Run(run.seed, breeder.random, done, nodes, hit, lowest, best, tuple(curve))
    if run.is_over(settings):
        return run
    members = zip(map(tokens_of, population.trees[:done]), population.errors[:done].tolist(), strict=True)
    return replace(run, members=tuple(members))


@borrowing_kernel
def _evolve(
    population: _Population,
    breeder: Breeder,
    evaluator: Evaluator,
    target: Target,
    mutation_rate: float,
    until: int,
    done: int,
    nodes: int,
    lowest: float,
) -> tuple[int, int, float, bool]:
    trees, errors, hit = population.trees, population.errors, False
    while done < until and not hit:
        if done < len(trees):
            place = done
            ramped_tree(trees[place], place, breeder)
        else:
            place, first, second = tournament(errors, breeder.random)
            mutating = uniform(breeder.random) < mutation_rate
            cross(trees[first], trees[second], population.unmutated if mutating else trees[place], breeder)
            if mutating:
                mutate(population.unmutated, trees[place], breeder)
        child = trees[place]

        # A tree that was scored before is no hit, or the run would have ended then.
        known = population.scored[child[0]["key"] & np.uint64(_SCORES_KEPT - 1)]
        if known["key"] != child[0]["key"]:
            prediction = evaluator.values[predict(child, evaluator)][: evaluator.rows]
            error, intercept, slope = score(prediction, target)
            hit = is_hit(prediction, target, error, intercept, slope)
            known["key"], known["error"] = child[0]["key"], error
        errors[place] = known["error"]

        if hit or errors[place] < lowest or done == 0:
            lowest = errors[place]
            copy_subtree(child, 0, population.best, 0)
        done += 1
        nodes += child[0]["size"]
    return done, nodes, lowest, hit


@borrowing_kernel
def tournament(errors: np.ndarray, random: RandomState) -> tuple[int, int, int]:
    """Three different members: the worst, then the other two in random order."""
    worst = first = second = 0
    while worst in (first, second) or first == second:
        worst = integer_below(random, len(errors))
        first = integer_below(random, len(errors))
        second = integer_below(random, len(errors))
    if errors[first] > errors[worst] and errors[first] >= errors[second]:
        return first, worst, second
    if errors[second] > errors[worst]:
        return second, worst, first
    return worst, first, second
