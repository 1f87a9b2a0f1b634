"""From the lanes' scores to one order. Search, tests and every other check rank through here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import best_document
from memory_cli.results import Notice, Refused, UsageError, nearest
from memory_cli.search import semantic
from memory_cli.search.fusion import Fusion
from memory_cli.search.lanes import LANES
from memory_cli.search.scoring import Scoring
from memory_cli.store import layout, limits
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.search.intent import Intent
    from memory_cli.search.replacements import Replacements
    from memory_cli.search.substring import SubstringSearch


class Hit(NamedTuple):
    id: str
    score: float
    # The entry's best document, which for a page is a section.
    document: int


class Ranker:
    def __init__(self, snapshot: Snapshot) -> None:
        self.corpus = Corpus.of(snapshot)
        self.fusion = Fusion(self.corpus)
        self._config = snapshot.config
        self.weights = dict.fromkeys(LANES, 1.0) | snapshot.config.table("search.weights")
        self._any_superseded = bool(self.corpus.index.with_facet("supersedes"))

    @staticmethod
    def of(snapshot: Snapshot) -> Ranker:
        by_substring = snapshot.config.dialect.substring_search
        return snapshot.memoize(SubstringRanker if by_substring else Ranker)

    def rank(
        self,
        query: str,
        limit: int | None,
        accept: Callable[[Entry], bool] | None = None,
        intent: Intent | None = None,
    ) -> list[Hit]:
        """The best live entries that `accept` lets through, each once. Ties break by id."""
        check_query(query)
        hits = self._hits(query, intent, limit or 100)
        if accept:
            hits = (hit for hit in hits if accept(self.corpus.entry_at(hit.document)))
        return list(islice(hits, limit))

    def scoring(self, query: str, intent: Intent | None = None) -> Scoring:
        weights = self.weights
        if intent:
            weights = {lane: weight * intent.lanes.get(lane, 1) for lane, weight in weights.items()}
        return Scoring(self.corpus, self.fusion.fuse(query, weights), intent)

    def missing_words(self, query: str, entry: Entry) -> list[str]:
        """The words of the query that earn `entry` nothing."""
        ids = self.corpus.index.by_number("id")
        found = self.fusion.lexical.scores_by_word(self.corpus.analyzer.words(query))
        return [word.text for word in found if all(ids[n] != entry.id for n in found[word])]

    def warnings(self, intent: Intent | None = None) -> list[Notice]:
        """What keeps the ranking from being the one that the settings ask for."""
        notices = [
            Notice("unknown_field", layout.CONFIG, message)
            for message in map(lane_fault, self.weights)
            if message
        ]
        notices += self._unused_settings(intent)
        snapshot = self.corpus.snapshot
        return [*map(snapshot.workspace.shown_notice, notices), *semantic.warnings(snapshot)]

    def require_lanes(self) -> None:
        """Refuse if this ranker has no lanes to turn off."""

    def _unused_settings(self, intent: Intent | None) -> list[Notice]:
        return []

    def _hits(self, query: str, intent: Intent | None, expected: int) -> Iterator[Hit]:
        scoring = self.scoring(query, intent)
        ids = self.corpus.index.by_number("id")
        seen = set()
        for number, score in scoring.in_order(expected):
            if ids[number] in seen:
                continue
            # A replacement takes the place, and the score, of the best thing that it replaced.
            newer = self._replacements.of(number) if self._any_superseded else []
            newer = [best_document(self.corpus.index, n, scoring.fused.total) for n in newer]
            for document in (*newer, number):
                if ids[document] not in seen:
                    seen.add(ids[document])
                    yield Hit(ids[document], score, document)

    @cached_property
    def _replacements(self) -> Replacements:
        from memory_cli.search.replacements import Replacements

        return Replacements(self.corpus)


class SubstringRanker(Ranker):
    """The order of a reference store, in which lanes, weights and intents play no part."""

    def require_lanes(self) -> None:
        raise Refused(
            "reference_store",
            "A store with no `format` is searched by substring, and has no lanes to turn off. "
            "`memory-cli init --upgrade` moves it to format 1.",
        )

    def _unused_settings(self, intent: Intent | None) -> list[Notice]:
        if not (intent or self._config["search.semantic"] or self._config.table("search.weights")):
            return []
        message = (
            "A reference store is searched by substring, so weights, intents and the model "
            "do nothing. Run `memory-cli init --upgrade`."
        )
        return [Notice("reference_store", layout.CONFIG, message)]

    def _hits(self, query: str, intent: Intent | None, expected: int) -> Iterator[Hit]:
        ids = self.corpus.index.by_number("id")
        return (Hit(ids[n], score, n) for n, score in self.substring.rank(query))

    @cached_property
    def substring(self) -> SubstringSearch:
        from memory_cli.search.substring import SubstringSearch

        return SubstringSearch(self.corpus)


def lane_fault(name: str) -> str | None:
    """Why `search.weights` cannot have this name."""
    if name in LANES:
        return None
    meant = nearest(name, LANES)
    hint = f"Did you mean '{meant}'?" if meant else f"The lanes are {', '.join(LANES)}."
    return f"search.weights has '{name}', which is not a lane. {hint}"


def check_query(query: str) -> None:
    if not query.strip():
        raise UsageError("The query is empty. Say what to look for.")
    if len(query) > limits.QUERY_CHARS:
        raise Refused(
            "too_large", f"The query is over the limit of {limits.QUERY_CHARS:,} characters."
        )
