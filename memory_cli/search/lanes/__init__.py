"""Each lane scores documents for a query in one way. `ranking` fuses them.

Scores are in BM25's units throughout: a lane that has no such unit gives a share of the best hit.
"""

import heapq
from collections.abc import Sequence

# By document number.
Scores = dict[int, float]
# `search.weights` multiplies each lane by a number, which is 1 unless it says otherwise.
LANES = ("lexical", "semantic", "time", "neighbour", "speaker", "graph", "trigger")


def best(scores: Scores, count: int, paths: Sequence[str]) -> Scores:
    """The highest scores, in order. Ties break by path, since numbers differ between indexes."""
    kept = list(scores)
    if len(kept) > 2 * count:
        least = _lowest_of_best(scores, count)
        kept = [number for number, score in scores.items() if score >= least]
    kept.sort(key=lambda number: (-scores[number], paths[number], number))
    return {number: scores[number] for number in kept[:count]}


def _lowest_of_best(scores: Scores, count: int) -> float:
    # On a short list, sorting in C beats a heap in Python.
    if len(scores) < 20 * count:
        return sorted(scores.values())[-count:][0]
    return heapq.nlargest(count, scores.values())[-1]


def add_to(total: Scores, scores: Scores) -> None:
    for number, score in scores.items():
        total[number] = total.get(number, 0.0) + score
