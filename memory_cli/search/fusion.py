"""Run the lanes for a query, in order, and take the weighted sum of their scores."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import documents_from
from memory_cli.search import semantic
from memory_cli.search.lanes import Fused, Lane, Query, Scores, best
from memory_cli.search.lanes.lexical import LexicalLane
from memory_cli.search.lanes.time import TimeLane
from memory_cli.search.lanes.trigger import TriggerLane
from memory_cli.search.short_facts import ShortFacts

if TYPE_CHECKING:
    from memory_cli.search.lanes.semantic import SemanticLane
    from memory_cli.search.lanes.speaker import SpeakerLane

# The conversation lanes start from the turns among this many best hits.
_SEED_HITS = 50


class Fusion:
    """Each lane is the attribute of its name, or None if the store gives it nothing to do.

    Lanes that few stores need are imported and built on first use.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._has_turns = bool(corpus.index.with_facet("turn"))
        self.lexical = LexicalLane(corpus)
        self.time = TimeLane(corpus)
        self.trigger = TriggerLane(corpus)

    def fuse(self, text: str, weights: Mapping[str, float]) -> Fused:
        query, fused = Query(text, self._corpus.analyzer.words(text)), Fused(weights)
        # First what the query itself finds, then what lies around that.
        self._add_lanes(query, fused, "lexical", "semantic", "time")
        if weights["lexical"] and self._short_facts:
            fused.raise_lane("lexical", self._short_facts.lifts(query.words, fused))
        if fused.total:
            self._add_lanes(query, fused, "graph")
        if self._has_turns and (turns := self._best_turns(fused)):
            fused.best_turns = turns
            self._add_lanes(query, fused, "neighbour", "speaker")
            top_turn = max(map(fused.total.__getitem__, fused.conversation_hits()))
            fused.turn_scale = max(turns.values()) / (top_turn or 1)
        # Not summed: `Scoring` lifts these entries above the best total.
        if weights["trigger"]:
            fused.triggered = set(self._drop_hidden(self.trigger.scores(query, fused)))
        return fused

    def _add_lanes(self, query: Query, fused: Fused, *names: str) -> None:
        for name in names:
            lane: Lane | None = getattr(self, name) if fused.weights[name] else None
            if lane:
                fused.add(name, self._drop_hidden(lane.scores(query, fused)))

    def _best_turns(self, fused: Fused) -> Scores:
        sessions, paths = map(self._corpus.index.by_number, ("session", "path"))
        hits = best(fused.leaders(_SEED_HITS), _SEED_HITS, paths)
        return {number: score for number, score in hits.items() if sessions[number]}

    def _drop_hidden(self, scores: Scores) -> Scores:
        for number in scores.keys() & self._hidden if self._hidden else ():
            del scores[number]
        return scores

    @cached_property
    def _hidden(self) -> set[int]:
        index = self._corpus.index
        return {n for first in self._corpus.hidden for n in documents_from(index, first)}

    @cached_property
    def _short_facts(self) -> ShortFacts | None:
        has_pages = self._corpus.index.with_facet("page")
        return ShortFacts(self._corpus, self.lexical) if has_pages else None

    @cached_property
    def semantic(self) -> SemanticLane | None:
        if embedder := semantic.embedder(self._corpus.snapshot):
            from memory_cli.search.lanes.semantic import SemanticLane

            return SemanticLane(self._corpus, embedder, self.lexical, self.speaker)
        return None

    @cached_property
    def graph(self) -> Lane | None:
        if self._corpus.index.with_facet("linked"):
            from memory_cli.search.lanes.graph import GraphLane

            return GraphLane(self._corpus)
        return None

    @cached_property
    def neighbour(self) -> Lane | None:
        if self._has_turns:
            from memory_cli.search.lanes.neighbour import NeighbourLane

            return NeighbourLane(self._corpus)
        return None

    @cached_property
    def speaker(self) -> SpeakerLane | None:
        if self._has_turns:
            from memory_cli.search.lanes.speaker import SpeakerLane

            return SpeakerLane(self._corpus)
        return None
