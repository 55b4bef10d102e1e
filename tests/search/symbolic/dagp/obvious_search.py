"""The paper's search written slowly and obviously: trees are nested tuples, and every neighbour is built."""

import functools
import itertools
import operator
from collections import Counter

import numpy as np

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def size(tree):
    return 1 + size(tree[1]) + size(tree[2]) if isinstance(tree, tuple) else 1


def text(tree):
    return f"({text(tree[1])}{tree[0]}{text(tree[2])})" if isinstance(tree, tuple) else str(tree)


def with_tolerance(error):
    return error + 1e-9 * error + 1e-18


class ObviousSearch:
    def __init__(self, problem, settings):
        self.problem, self.settings = problem, settings
        self.columns = dict(zip(problem.names, problem.inputs, strict=True))
        self.signatures = {variable.name: variable.signature for variable in problem.variables}
        self.units, self.values, self.error = map(functools.cache, (self.units, self.values, self.error))
        self.monomials = {}
        powers = range(-settings.max_exponent, settings.max_exponent + 1)
        for exponents in itertools.product(powers, repeat=len(problem.names)):
            above, below = (
                [
                    name
                    for name, power in zip(problem.names, exponents, strict=True)
                    for _ in range(sign * power)
                ]
                for sign in (1, -1)
            )
            tree = self.product(above) if above else 1
            tree = ("/", tree, self.product(below)) if below else tree
            self.monomials.setdefault(self.units(tree), []).append(tree)

    @staticmethod
    def product(names):
        return functools.reduce(lambda left, right: ("*", left, right), names)

    def units(self, tree):
        if not isinstance(tree, tuple):
            return self.signatures.get(tree, (0,) * len(self.problem.target.signature))
        left, right = self.units(tree[1]), self.units(tree[2])
        if tree[0] in "+-":
            assert left == right
            return left
        return tuple(map(operator.add if tree[0] == "*" else operator.sub, left, right))

    def values(self, tree):
        if not isinstance(tree, tuple):
            return (
                self.columns[tree]
                if tree in self.columns
                else np.full(len(self.problem.outputs), float(tree))
            )
        with np.errstate(all="ignore"):
            values = OPERATORS[tree[0]](self.values(tree[1]), self.values(tree[2]))
        return np.where(np.isfinite(values), values, np.nan)

    def error(self, tree):
        values, wanted = self.values(tree), self.problem.outputs
        if np.isnan(values).any():
            return np.inf
        if self.settings.linear:
            centred = values - values.mean()
            constant = centred @ centred <= 1e-20 * (values @ values)
            values = wanted.mean() + (0 if constant else centred * (centred @ wanted) / (centred @ centred))
        return np.mean((values - wanted) ** 2) / wanted.var()

    def rewrites(self, tree, at_root):
        monomials = self.monomials.get(self.units(tree), [])
        if self.settings.replace_root or not at_root:
            yield from (("replace", monomial) for monomial in monomials)
        for move, symbol in (("multiply", "*"), ("divide", "/"), ("add", "+"), ("subtract", "-")):
            operands = self.settings.integers if symbol in "*/" else monomials
            yield from ((move, (symbol, tree, operand)) for operand in operands)
        if isinstance(tree, tuple):
            symbol, left, right = tree
            yield from ((move, (symbol, new, right)) for move, new in self.rewrites(left, False))
            yield from ((move, (symbol, left, new)) for move, new in self.rewrites(right, False))

    def neighbours(self, tree):
        return [
            (move, neighbour)
            for move, neighbour in self.rewrites(tree, True)
            if move in self.settings.moves and size(neighbour) <= self.settings.max_size
        ]

    def step(self, tree):
        """The neighbours that are scored, and the move taken, if any."""
        neighbours = self.neighbours(tree) if self.error(tree) > 1e-18 else []
        bar = with_tolerance(min((self.error(each) for _, each in neighbours), default=np.inf))
        taken = (
            next(each for each in neighbours if self.error(each[1]) <= bar)
            if bar < self.error(tree)
            else None
        )
        return [each for _, each in neighbours], taken

    def optimum(self, tree):
        taken = self.step(tree)[1]
        return self.optimum(taken[1]) if taken else tree

    def run(self):
        starts = self.monomials.get(self.problem.target.signature, [])
        self.steps, self.evaluated = {}, []
        for tree in (start for start in starts if size(start) <= self.settings.max_size):
            self.evaluated += [] if tree in self.steps else [tree]
            while tree is not None and tree not in self.steps:
                scored, self.steps[tree] = self.step(tree)
                self.evaluated += scored
                tree = self.steps[tree] and self.steps[tree][1]
        self.basins = {tree: self.optimum(tree) for tree in self.steps}
        self.pairs = {
            (tree, neighbour): move
            for tree in self.basins
            for move, neighbour in reversed(self.neighbours(tree))
            if self.basins.get(neighbour, self.basins[tree]) != self.basins[tree]
        }
        return self

    def first_hit(self):
        return next((place for place, tree in enumerate(self.evaluated, 1) if self.error(tree) < 1e-9), None)

    def transitions(self):
        if self.settings.edge_rule == "visited":
            ends = [(self.basins[tree], self.basins[neighbour]) for tree, neighbour in self.pairs]
        else:
            pairs = {(tree, neighbour) for tree in self.basins for _, neighbour in self.neighbours(tree)}
            ends = [(self.basins[tree], self.optimum(neighbour)) for tree, neighbour in pairs]
        return Counter((text(a), text(b)) for a, b in ends if a != b and self.basins.get(b) == b)
