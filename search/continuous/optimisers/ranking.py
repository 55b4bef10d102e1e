"""Ranking a population without allocating, which a call to a general sort would do every generation."""

import numpy as np

from search.compiled import borrowing_kernel


@borrowing_kernel
def rank_best(scores: np.ndarray, ranking: np.ndarray) -> None:
    """Fill `ranking` with the indices of the lowest scores, in order; the earlier index wins a tie."""
    last = len(ranking) - 1
    for index in range(len(scores)):
        if index > last and scores[index] >= scores[ranking[last]]:
            continue
        place = min(index, last)
        while place > 0 and scores[index] < scores[ranking[place - 1]]:
            ranking[place] = ranking[place - 1]
            place -= 1
        ranking[place] = index
