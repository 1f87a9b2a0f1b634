"""Adjust the lanes' total for priority, intent, review status and triggers, and sort by it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Fused, best
from memory_cli.store.entry import DEFAULT_PRIORITY

if TYPE_CHECKING:
    from memory_cli.search.intent import Intent

# From priority 60 to 100 a score gains 10%: enough to settle a near tie, and no more.
_PRIORITY_GAIN = 0.0025
_MAX_PRIORITY_GAIN = 1 + _PRIORITY_GAIN * (100 - DEFAULT_PRIORITY)
NEEDS_REVIEW = 0.6


class Scoring:
    """Final scores for one query. Only the documents that can reach the top are worked out."""

    def __init__(self, corpus: Corpus, fused: Fused, intent: Intent | None) -> None:
        self.fused = fused
        self._corpus = corpus
        self._intent = intent
        self._priorities, self._sessions, self._needs_review = map(
            corpus.index.by_number, ("priority", "session", "needs_review")
        )
        self._max_gain = _MAX_PRIORITY_GAIN * (intent.max_gain if intent else 1)
        self._lift = 0.0
        if fused.triggered:
            above_all = fused.top() * self._max_gain / NEEDS_REVIEW + 1
            self._lift = fused.weights["trigger"] * above_all

    def score(self, number: int) -> float:
        score = self.fused.total.get(number, 0.0) * self.priority_gain(number)
        if self._sessions[number]:
            score *= self.fused.turn_scale
        if self._intent:
            score *= self._intent.gain(self._corpus.entry_at(number))
        if number in self.fused.triggered:
            score += self._lift
        return score * NEEDS_REVIEW if self._needs_review[number] else score

    def priority_gain(self, number: int) -> float:
        return 1 + _PRIORITY_GAIN * float(self._priorities[number] - DEFAULT_PRIORITY)

    def lift(self, number: int) -> float:
        """The part of the score that a trigger gave."""
        lift = self._lift if number in self.fused.triggered else 0.0
        return lift * NEEDS_REVIEW if self._needs_review[number] else lift

    def in_order(self, batch: int) -> Iterator[tuple[int, float]]:
        """Best first, sorting only about as many as are asked for."""
        ids, sections, paths = map(self._corpus.index.by_number, ("id", "section", "path"))
        given: set[int] = set()
        while True:
            floor = 0.0
            if len(self.fused.total) > batch:
                floor = min(map(self.score, best(self.fused.leaders(batch), batch, paths)))
            scored = (
                (self.score(number), number) for number in self._candidates_for(floor) - given
            )
            ready = [(-s, ids[n], sections[n], paths[n], n) for s, n in scored if s >= floor]
            for score, *_, number in sorted(ready):
                given.add(number)
                yield number, -score
            if not floor:
                return
            batch *= 4

    def _candidates_for(self, floor: float) -> set[int]:
        # With room for rounding.
        least = 0.999 * floor / self._max_gain
        sessions, scale = self._sessions, self.fused.turn_scale
        return self.fused.triggered.union(
            number
            for number, total in self.fused.down_to(least).items()
            if total >= least and (total * scale >= least or not sessions[number])
        )
