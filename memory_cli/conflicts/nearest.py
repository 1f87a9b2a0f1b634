"""The memories that share the rarest content words with a text.

Search would score every memory that has any of them, and weigh priority, triggers and links too.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import split_compounds

# Rare words bring in every memory that has them, up to this many. Common ones only narrow down.
_CANDIDATES = 200
_FROM_COMMON_WORDS = 20
_MAX_WORDS = 64
_ONE_FACT = 30  # words


class NearMemory(NamedTuple):
    entry: Entry
    # The share of the text's words that it has, rare words counting for more.
    share: float


class Nearest:
    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus = corpus = Corpus.of(snapshot)
        self._ids, self._lengths = map(corpus.index.by_number, ("id", "length"))
        self._left_out = {*corpus.hidden, *corpus.index.with_facet("page")}
        self._sections = corpus.index.by_number("section")
        self._size = corpus.index.count
        self._holders: dict[str, frozenset[int]] = {}
        self._narrowed: dict[tuple[str, ...], list[int]] = {}

    @staticmethod
    def of(snapshot: Snapshot) -> Nearest:
        return snapshot.memoize(Nearest)

    def to(self, text: str, limit: int) -> list[NearMemory]:
        """Live memories, nearest first. Ties break by id, so that every clone agrees."""
        terms = sorted(self._terms(text), key=lambda term: (len(self._documents_with(term)), term))
        weights = {t: math.log(1 + self._size / (len(self._documents_with(t)) or 1)) for t in terms}
        candidates = self._candidates([term for term in terms if self._documents_with(term)])
        scores = dict.fromkeys(candidates, 0.0)
        for term, weight in weights.items():
            for number in candidates & self._documents_with(term):
                scores[number] += weight
        total, lengths, ids, size = sum(weights.values()), self._lengths, self._ids, len(terms)
        ranked = [
            (-score / math.sqrt(lengths[n] / size) if lengths[n] > size else -score, ids[n], n)
            for n, score in scores.items()
        ]
        best = [number for _, _, number in heapq.nsmallest(limit, ranked)]
        # A long memory has some of anyone's words.
        dilution = {n: max(1, self._lengths[n] / max(_ONE_FACT, len(terms))) ** 0.5 for n in best}
        return [NearMemory(self._corpus.entry_at(n), scores[n] / total / dilution[n]) for n in best]

    def _terms(self, text: str) -> list[str]:
        words = self._corpus.analyzer.words(text)
        parts = split_compounds(words)
        terms = dict.fromkeys(w.terms[0] for w in (*words, *parts) if not w.is_stop)
        return list(terms)[:_MAX_WORDS]

    def _documents_with(self, term: str) -> frozenset[int]:
        if term not in self._holders:
            numbers = self._corpus.index.postings(term)[0]
            memories = frozenset(n for n in numbers if not self._sections[n]) - self._left_out
            self._holders[term] = memories
        return self._holders[term]

    def _candidates(self, rarest_first: list[str]) -> set[int]:
        found: set[int] = set()
        for place, term in enumerate(rarest_first):
            if len(found) + len(self._documents_with(term)) > _CANDIDATES:
                return found.union(self._documents_with_most(tuple(rarest_first[place:])))
            found |= self._documents_with(term)
        return found

    def _documents_with_most(self, terms: tuple[str, ...]) -> Iterable[int]:
        """Kept, because the facts of one template all ask for the same common words."""
        if terms not in self._narrowed:
            pool = self._documents_with(terms[0])
            for term in terms[1:]:
                # One that is left may be the memory that asks.
                if len(narrower := pool & self._documents_with(term)) > 1:
                    pool = narrower
            self._narrowed[terms] = heapq.nsmallest(
                _FROM_COMMON_WORDS, pool, key=lambda n: (self._lengths[n], self._ids[n])
            )
        return self._narrowed[terms]
