"""Kauffman's NK model."""

import numpy as np

from search.discrete.space import MAX_SOLUTIONS

MAX_N = MAX_SOLUTIONS.bit_length() - 1
INTERACTIONS = ("random", "adjacent")


def nk_fitness(n: int, k: int, *, interactions: str, seed: int) -> np.ndarray:
    """The fitness of every bit string, in sorted order: the mean of one uniform contribution per locus.

    For each locus in turn, the generator draws its `k` partners (unless they are the next `k` around the
    ring) and then its table, whose index has the locus as its highest bit and the partners after it.
    """
    random = np.random.default_rng(seed)
    # A table's index is the sum of what the two halves of the string give it, which few operations find.
    high, low = np.arange(2 ** (n - n // 2)) << n // 2, np.arange(2 ** (n // 2))
    fitness = np.zeros((len(high), len(low)))
    for locus in range(n):
        offsets = np.arange(k) if interactions == "adjacent" else random.choice(n - 1, k, replace=False)
        shifts = n - 1 - (locus + np.append(0, 1 + offsets)) % n
        table = random.random(2 ** (k + 1))
        place_values = 2 ** np.arange(k, -1, -1)
        from_high, from_low = ((half[:, None] >> shifts & 1) @ place_values for half in (high, low))
        for row, offset in zip(fitness, from_high, strict=True):
            row += table[offset:].take(from_low)
    fitness /= n
    return fitness.ravel()
