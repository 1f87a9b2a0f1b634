"""Run the lanes for a query and add them up. This is the only place where they meet."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import documents_from
from memory_cli.search import semantic
from memory_cli.search.lanes import Scores, add_to, best
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.search.lanes.time import TimeLane
from memory_cli.search.lanes.trigger import TriggerLane
from memory_cli.text.analysis import Word

if TYPE_CHECKING:
    from memory_cli.search.lanes.graph import GraphLane
    from memory_cli.search.lanes.neighbour import NeighbourLane
    from memory_cli.search.lanes.semantic import SemanticLane
    from memory_cli.search.lanes.speaker import SpeakerLane

# How many of the best hits lend to what is around them.
_TURNS_THAT_LEND = 50
_ENTRIES_THAT_LEND = 5


class Fused:
    """The scores for one query, in all and lane by lane."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self.lanes: dict[str, Scores] = {}
        self.total: Scores = {}
        # Turns gain from each other, and a fact has no such help. This multiplies their scores,
        # so that a conversation reorders its own turns and does not bury the facts beside it.
        self.turn_scale = 1.0
        # Entries that go above all others.
        self.triggered: set[int] = set()

    def add(self, lane: str, scores: Scores) -> None:
        if (weight := self.weights[lane]) != 1:
            scores = {number: score * weight for number, score in scores.items() if weight}
        self.lanes[lane] = scores
        if self.total:
            add_to(self.total, scores)
        else:
            self.total = dict(scores)

    def top(self) -> float:
        return max(self.total.values(), default=0.0)


class Fusion:
    """A lane is built when a query first needs it, and not if the store gives it nothing to do."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._paths = corpus.index.column("path")
        self.lexical = LexicalLane(corpus)
        self._time = TimeLane(corpus)
        self._trigger = TriggerLane(corpus)
        self._has_turns = bool(corpus.index.having("turn"))
        self._has_links = bool(corpus.index.having("linked"))

    def fuse(self, query: str, weights: Mapping[str, float]) -> Fused:
        words = self._corpus.analyzer.words(query)
        fused = Fused(weights)
        # First what the query itself finds, then what lies around that.
        fused.add("lexical", self._live(self.lexical.scores(words)))
        if weights["semantic"] and self.semantic:
            fused.add("semantic", self._live(self._by_meaning(self.semantic, query, words, fused)))
        if weights["time"]:
            fused.add("time", self._live(self._time.scores(query, fused.total)))
        if weights["graph"] and self._has_links and fused.total:
            hits = best(fused.total, _ENTRIES_THAT_LEND, self._paths)
            fused.add("graph", self._spread.scores(hits, fused.total))
        if self._has_turns:
            self._add_conversation(words, fused)
        if weights["trigger"]:
            fused.triggered = self._trigger.fired(words) - self._hidden
        return fused

    def _by_meaning(
        self, lane: SemanticLane, query: str, words: list[Word], fused: Fused
    ) -> Scores:
        asked = content_words(words)
        if not asked:
            return {}
        # A name would make every greeting to that person a close match.
        if self._has_turns and (names := self._speaker.named(words)):
            spoken = self._corpus.analyzer.words
            kept = [t for t in query.split() if not any(w.text in names for w in spoken(t))]
            query = " ".join(kept) or query
        unit = max(fused.top(), self.lexical.fair_score(asked))
        return lane.scores(query, fused.total, unit, alone=any(map(lane.understands, asked)))

    def _add_conversation(self, words: list[Word], fused: Fused) -> None:
        sessions = self._corpus.index.column("session")
        hits = best(fused.total, _TURNS_THAT_LEND, self._paths)
        turns = {number: score for number, score in hits.items() if sessions[number]}
        if not turns:
            return
        reached = set(turns)
        if fused.weights["neighbour"]:
            fused.add("neighbour", self._live(self._neighbour.scores(turns)))
            reached.update(fused.lanes["neighbour"])
        if fused.weights["speaker"]:
            fused.add("speaker", self._speaker.scores(words, fused.total, reached))
        fused.turn_scale = max(turns.values()) / (max(map(fused.total.__getitem__, reached)) or 1)

    def _live(self, scores: Scores) -> Scores:
        for number in scores.keys() & self._hidden if self._hidden else ():
            del scores[number]
        return scores

    @cached_property
    def _hidden(self) -> set[int]:
        index = self._corpus.index
        return {n for first in self._corpus.hidden for n in documents_from(index, first)}

    @cached_property
    def semantic(self) -> SemanticLane | None:
        if embedder := semantic.embedder(self._corpus.snapshot):
            from memory_cli.search.lanes.semantic import SemanticLane

            return SemanticLane(self._corpus, embedder)
        return None

    @cached_property
    def _neighbour(self) -> NeighbourLane:
        from memory_cli.search.lanes.neighbour import NeighbourLane

        return NeighbourLane(self._corpus)

    @cached_property
    def _speaker(self) -> SpeakerLane:
        from memory_cli.search.lanes.speaker import SpeakerLane

        return SpeakerLane(self._corpus)

    @cached_property
    def _spread(self) -> GraphLane:
        from memory_cli.search.lanes.graph import GraphLane

        return GraphLane(self._corpus)
