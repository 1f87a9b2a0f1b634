"""The sign test: whether one side's wins over another could be chance."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass
class SignTest:
    wins: int
    losses: int
    ties: int
    p_value: float


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided chance of a split at least this uneven from a fair coin."""
    tosses = wins + losses
    ways = tail = 1
    for heads in range(min(wins, losses)):
        ways = ways * (tosses - heads) // (heads + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << tosses))


def paired_sign_test(before: Iterable[float], after: Iterable[float]) -> SignTest:
    """Compare two scores for each query. A win is a query where `after` is higher."""
    pairs = list(zip(before, after, strict=True))
    wins = sum(new > old for old, new in pairs)
    losses = sum(new < old for old, new in pairs)
    return SignTest(wins, losses, len(pairs) - wins - losses, sign_test(wins, losses))
