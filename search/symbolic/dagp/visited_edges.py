"""Finds which visited solutions are neighbours, by matching trees and not by generating neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from search.compiled import kernel
from search.symbolic.dagp.settings import REPLACE
from search.symbolic.dagp.sites import OPERATOR_OF_MOVE, Rules, mark_sites, site_exponents, takes_integer
from search.symbolic.dagp.space import Space, Tree
from search.symbolic.monomials import write_monomial
from search.symbolic.tree import INTEGER_ZERO

_NO_MOVE = -1


def neighbour_pairs(space: Space, trees: Sequence[Tree], basins: Sequence[int]) -> dict[tuple[int, int], int]:
    """The move from one tree to another, by their positions, for all neighbours in different basins."""
    packed, sizes = space.pack(trees)
    ends, codes, is_monomial, wraps = _describe(packed, sizes, space.rules)
    pairs = {}

    # A move that wraps a subtree leaves its mark: unwrapping gives the tree that it came from.
    positions = {tree: position for position, tree in enumerate(trees)}
    for target, site in np.argwhere(wraps != _NO_MOVE).tolist():
        tree, operand, end = trees[target], 2 * ends[target, site + 1], 2 * ends[target, site]
        source = positions.get(tree[: 2 * site] + tree[2 * site + 2 : operand] + tree[end:])
        if source is not None and basins[source] != basins[target]:
            pairs[source, target] = int(wraps[target, site])

    if space.rules.allowed[REPLACE]:
        replaceable = np.arange(packed.shape[1]) < sizes[:, None]
        replaceable[:, 0] = space.rules.replace_root
        for sharing in _sharing_a_context(trees, ends, codes, replaceable):
            targets = [position for position, site in sharing if is_monomial[position, site]]
            for source, _ in sharing:
                pairs.update(
                    {(source, target): REPLACE for target in targets if basins[source] != basins[target]}
                )
    return pairs


def _sharing_a_context(
    trees: Sequence[Tree], ends: np.ndarray, codes: np.ndarray, wanted: np.ndarray
) -> Iterator[list[tuple[int, int]]]:
    """Groups of (tree, site) that are the same outside the site, and have the same units in it."""
    for site in range(wanted.shape[1]):
        groups = defaultdict(list)
        positions = np.flatnonzero(wanted[:, site])
        for position, end, code in zip(
            positions.tolist(), ends[positions, site].tolist(), codes[positions, site].tolist(), strict=True
        ):
            tree = trees[position]
            groups[code, tree[: 2 * site] + tree[2 * end :]].append((position, site))
        yield from (group for group in groups.values() if len(group) > 1)


@kernel
def _describe(trees: np.ndarray, sizes: np.ndarray, rules: Rules) -> tuple[np.ndarray, ...]:
    """Of each site: its end, its unit code, whether it is a monomial, and the move that could wrap it."""
    ends, codes = np.zeros(trees.shape, np.int64), np.zeros(trees.shape, np.int64)
    is_monomial, wraps = np.zeros(trees.shape, np.bool_), np.full(trees.shape, _NO_MOVE, np.int8)
    rebuilt = np.empty(rules.max_size + 2, np.int16)
    exponents = np.empty(len(rules.unit_codes), np.int8)
    beginning: Any = np.int64(0)  # Numba would compile the callee again for a literal.
    for tree in range(len(trees)):
        tokens = trees[tree, : sizes[tree]]
        mark_sites(tokens, rules.unit_codes, ends[tree], codes[tree])
        all_exponents = site_exponents(tokens, ends[tree], len(exponents))
        for site in range(len(tokens) - 1, -1, -1):
            same = True
            for variable in range(len(exponents)):
                exponents[variable] = all_exponents[site, variable]
                same &= abs(all_exponents[site, variable]) <= rules.max_exponent
            same = same and write_monomial(exponents, rebuilt, beginning) == ends[tree, site] - site
            for position in range(site, ends[tree, site]):
                same = same and rebuilt[position - site] == tokens[position]
            is_monomial[tree, site] = same
            for move in range(len(OPERATOR_OF_MOVE)):
                if tokens[site] == OPERATOR_OF_MOVE[move] and rules.allowed[move]:
                    operand = ends[tree, site + 1]
                    if takes_integer(move):
                        for integer in rules.integers:
                            if tokens[operand] == INTEGER_ZERO + integer:
                                wraps[tree, site] = move
                    elif is_monomial[tree, operand]:
                        wraps[tree, site] = move
    return ends, codes, is_monomial, wraps
