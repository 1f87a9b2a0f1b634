"""Each lane scores documents for a query in one way. `fusion` adds them up.

Scores are in BM25's units throughout: a lane that has no such unit gives a share of the best hit.
"""

import heapq
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from memory_cli.text.analysis import Word

# By document number.
Scores = dict[int, float]
# `search.weights` multiplies each lane by a number, which is 1 unless it says otherwise.
LANES = ("lexical", "semantic", "time", "neighbour", "speaker", "graph", "trigger")
# The leaders are at least this many, and reach down to this share of the last one's score. That is
# enough for most queries, so that all of their hits are passed over only once.
_LEADERS, _LEADERS_REACH = 6, 0.85


class Query(NamedTuple):
    text: str
    words: list[Word]

    @property
    def subject(self) -> str:
        """The first of several lines: in a task, an issue or a commit, what it is about."""
        first, _, rest = self.text.strip().partition("\n")
        return first.strip() if rest else ""


class Fused:
    """The scores for one query, in all and lane by lane."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self.lanes: dict[str, Scores] = {}
        self.total: Scores = {}
        # The conversation turns among the best hits, before the conversation lanes add to them.
        self.best_turns: Scores = {}
        # Multiplies the score of every turn. Only turns gain from the conversation lanes, and
        # unscaled they would push all other entries down.
        self.turn_scale = 1.0
        # Entries that go above all others.
        self.triggered: set[int] = set()
        # The totals from `_cut` up.
        self._leaders: Scores = {}
        self._cut = math.inf

    def add(self, lane: str, scores: Scores) -> None:
        if (weight := self.weights[lane]) != 1:
            scores = {number: score * weight for number, score in scores.items()}
        self.lanes[lane] = scores
        self._add_to_total(scores)

    def raise_lane(self, lane: str, scores: Scores) -> None:
        """Add scores that are weighted already."""
        add_to(self.lanes[lane], scores)
        self._add_to_total(scores)

    def _add_to_total(self, scores: Scores) -> None:
        if self.total:
            add_to(self.total, scores)
        else:
            self.total = dict(scores)
        if self._cut < math.inf:
            self._leaders.update({n: self.total[n] for n in scores if self.total[n] >= self._cut})

    def leaders(self, count: int) -> Scores:
        """The `count` highest totals, and some more."""
        if len(self._leaders) < min(count, len(self.total)):
            self.down_to(_LEADERS_REACH * _nth_highest(self.total, max(count, _LEADERS)))
        return self._leaders

    def down_to(self, least: float) -> Scores:
        """The totals from `least` up, and perhaps lower ones."""
        if least < self._cut:
            self._cut = least
            self._leaders = {n: score for n, score in self.total.items() if score >= least}
        return self._leaders

    def top(self) -> float:
        return max(self.total.values(), default=0.0)

    def conversation_hits(self) -> set[int]:
        """The best turns, and those that the neighbour lane found from them."""
        return {*self.best_turns, *self.lanes.get("neighbour", ())}


class Lane(Protocol):
    def scores(self, query: Query, fused: Fused) -> Scores:
        """This lane's unweighted scores, as a new dict. `fused` has those of the earlier lanes."""


def best(scores: Scores, count: int, paths: Sequence[str]) -> Scores:
    """The highest scores, in order. Ties break by path, since numbers differ between indexes."""
    kept = list(scores)
    if len(kept) > 2 * count:
        least = _nth_highest(scores, count)
        kept = [number for number, score in scores.items() if score >= least]
    kept.sort(key=lambda number: (-scores[number], paths[number], number))
    return {number: scores[number] for number in kept[:count]}


def _nth_highest(scores: Scores, count: int) -> float:
    # On a short list, sorting in C beats a heap in Python.
    if len(scores) < 20 * count:
        return sorted(scores.values())[-count:][0]
    return heapq.nlargest(count, scores.values())[-1]


def add_to(total: Scores, scores: Scores) -> None:
    # Two words share few documents, so most of this is a copy.
    sums = {number: total[number] + scores[number] for number in total.keys() & scores.keys()}
    total.update(scores)
    total.update(sums)
