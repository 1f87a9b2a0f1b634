"""Make one ranking of the matches of several stores, whose scores do not compare."""

import heapq
from collections.abc import Collection, Sequence
from itertools import accumulate
from math import fsum, log
from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import documents_from, first_document_of
from memory_cli.search.search import Match


class Ranking(NamedTuple):
    """One store's matches, with the statistics that can be added to those of other stores."""

    matches: list[Match]
    # For each match, the words of the query that its entry has.
    words: list[set[str]]
    # How many of the store's documents have each word, and how many there are.
    frequencies: dict[str, int]
    size: int


def ranking_of(corpus: Corpus, query: str, matches: list[Match]) -> Ranking:
    index = corpus.index
    holders = {
        word.text: {number for term in word.terms for number in index.postings(term)[0]}
        for whole in corpus.analyzer.words(query)
        for word in (whole, *whole.parts)
        if not word.is_stop
    }

    def words_in(match: Match) -> set[str]:
        documents = documents_from(index, first_document_of(index, corpus.require(match.id)))
        return {word for word, numbers in holders.items() if not numbers.isdisjoint(documents)}

    frequencies = {word: len(numbers) for word, numbers in holders.items()}
    return Ranking(matches, [*map(words_in, matches)], frequencies, len(index.column("section")))


def merge_rankings(rankings: Sequence[Ranking], limit: int) -> list[Match]:
    """The `limit` that have the query's rarest words. Each store's own order is kept.

    The first store is sure of half the places, so that what its tests find is still found.
    """
    size = sum(ranking.size for ranking in rankings)

    def rarity(words: Collection[str]) -> float:
        counts = (sum(ranking.frequencies.get(word, 0) for ranking in rankings) for word in words)
        return fsum(log(1 + size / count) for count in counts)

    def with_sort_keys(ranking: Ranking) -> list[tuple[float, int, Match]]:
        # One that its store puts first for its meaning or its phrase is as good as any below it.
        weights = [*accumulate(map(rarity, reversed(ranking.words)), max)][::-1]
        return [(-weights[place], place, match) for place, match in enumerate(ranking.matches)]

    merged = [
        each[2] for each in heapq.merge(*map(with_sort_keys, rankings), key=lambda each: each[:2])
    ]
    sure = {id(match) for match in rankings[0].matches[: limit // 2]}
    rest = [id(match) for match in merged if id(match) not in sure]
    kept = sure.union(rest[: limit - len(sure)])
    return [match for match in merged if id(match) in kept]
