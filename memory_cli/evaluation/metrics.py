"""Measures of one ranking against the ids that should be in it, as trec_eval defines them."""

from collections.abc import Collection, Sequence
from math import log2


def recall(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    """The share of the relevant ids that are among the first `k`."""
    return len(_ranks(ranked[:k], relevant)) / len(set(relevant))


def first_rank(ranked: Sequence[str], relevant: Collection[str]) -> int | None:
    return min(_ranks(ranked, relevant), default=None)


def reciprocal_rank(ranked: Sequence[str], relevant: Collection[str]) -> float:
    return 1 / rank if (rank := first_rank(ranked, relevant)) else 0.0


def ndcg(ranked: Sequence[str], relevant: Collection[str], k: int) -> float:
    """Gain discounted by rank, as a share of what the best order would give."""
    best = range(1, min(k, len(set(relevant))) + 1)
    return _dcg(_ranks(ranked[:k], relevant)) / _dcg(best)


def _ranks(ranked: Sequence[str], relevant: Collection[str]) -> list[int]:
    return sorted(ranked.index(found) + 1 for found in set(relevant).intersection(ranked))


def _dcg(ranks: Sequence[int]) -> float:
    return sum(1 / log2(rank + 1) for rank in ranks)
