"""BM25 over weighted fields, with prefixes and near spellings for a word that matches nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import UNIT
from memory_cli.search.lanes import Scores, add_to
from memory_cli.text.analysis import Word

# How soon repeats stop counting in a document and in a query, and how much length counts against.
_K1, _K3, _B = 1.2, 2, 0.75
# Added to every length: a text of six words is not twice as much to the point as one of twelve.
_PADDING = 8
_FAIR_PART = 0.3
_GUESS_WEIGHT = 0.7
_MOST_GUESSES = 20
_SHORTEST_PREFIX = 3
_SHORTEST_MISSPELLING = 5
# With another first letter, a shorter word is too often another word: docker and locker.
_SHORTEST_WITH_A_WRONG_START = 8


class LexicalLane:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._index = corpus.index
        self._lengths = self._index.column("length")
        self._count = self._index.count
        mean_length = sum(filter(None, self._lengths)) / (self._count or 1)
        self._slope = UNIT * _K1 * _B / (mean_length + _PADDING)
        self._floor = UNIT * _K1 * (1 - _B) + self._slope * _PADDING
        self._by_term: dict[str, Scores] = {}
        self._by_word: dict[Word, Scores] = {}

    def scores(self, words: list[Word]) -> Scores:
        found, counts = [], Counter(word.terms for word in words)
        asked, acronyms = content_words(words), [word for word in words if word.is_acronym]
        for word in asked:
            scores = self.word_scores(word)
            # A long query repeats what it is about.
            if (times := counts[word.terms]) > 1:
                gain = times * (_K3 + 1) / (times + _K3)
                scores = {number: score * gain for number, score in scores.items()}
            found.append(scores)
        total = _added(sorted(found, key=len, reverse=True))
        # US and IT find nothing alone, and do tell the US region from the EU region.
        for word in content_words(acronyms) if acronyms and not asked[0].is_stop else ():
            add_to(total, {n: score for n, score in self.word_scores(word).items() if n in total})
        return total

    def fair_score(self, words: list[Word]) -> float:
        """What a document would score that had a fair part of these words."""
        return _FAIR_PART * sum(self._rarity(len(self.word_scores(word))) for word in words)

    def word_scores(self, word: Word) -> Scores:
        """Do not change the result: it is kept for the next query."""
        if word not in self._by_word:
            self._by_word[word] = self._score_word(word)
        return self._by_word[word]

    def terms_for(self, word: Word) -> set[str]:
        """The terms by which `word` scores."""
        terms = {term for each in (word, *content_words(word.parts)) for term in each.terms}
        return terms if any(map(self._term_scores, terms)) else set(self._guesses(word))

    def _score_word(self, word: Word) -> Scores:
        whole = _best_of([self._term_scores(term) for term in word.terms])
        if not word.parts:
            return whole if whole or word.is_stop else self._guessed(word)
        if not word.text.isascii() and len(word.text) == len(word.parts):
            return whole  # a pair of Chinese characters says more than either alone
        parts = [_best_of(list(map(self._term_scores, p.terms))) for p in content_words(word.parts)]
        inside = _added(parts)
        if word.is_numbered:
            # OPS-43 is not about every other OPS ticket.
            inside = {n: score for n, score in inside.items() if all(n in part for part in parts)}
        share = 1 / len(parts) if whole else 1
        return _added([{number: score * share for number, score in inside.items()}, whole])

    def _guessed(self, word: Word) -> Scores:
        found = _best_of([self._term_scores(term) for term in self._guesses(word)])
        return {number: score * _GUESS_WEIGHT for number, score in found.items()}

    def _guesses(self, word: Word) -> list[str]:
        for guesses in (self._completions(word.text), self._respellings(word.text)):
            if known := list(islice(filter(self._term_scores, guesses), _MOST_GUESSES)):
                return known
        return []

    def _completions(self, text: str) -> Iterator[str]:
        if (text.isalpha() and len(text) >= _SHORTEST_PREFIX) or re.fullmatch("[0-9a-f]{7,}", text):
            yield from sorted(self._index.words_starting(text), key=len)

    def _respellings(self, text: str) -> Iterator[str]:
        """Terms one slip away."""
        if len(text) < _SHORTEST_MISSPELLING or not text.isalpha():
            return
        known = set(self._index.words_starting(text[0]))
        letters = {"", *ascii_lowercase, *text}
        splits = [(text[:place], text[place:]) for place in range(1, len(text) + 1)]
        slips = {a + c + rest for a, b in splits for c in letters for rest in (b, b[1:])}
        slips.update(a + b[1::-1] + b[2:] for a, b in splits)
        stems = self._corpus.analyzer.all_stems
        yield from sorted(known & stems(slips))
        starts = {text[1::-1] + text[2:]}
        if len(text) >= _SHORTEST_WITH_A_WRONG_START:
            starts.update(letter + rest for letter in letters for rest in (text, text[1:]))
        yield from sorted(
            term for term in stems(starts) if term in self._index.words_starting(term)
        )

    def _rarity(self, holders: int) -> float:
        return math.log(1 + (self._count - holders + 0.5) / (holders + 0.5))

    def _term_scores(self, term: str) -> Scores:
        if term not in self._by_term:
            numbers, weights = self._index.postings(term)
            top = self._rarity(len(numbers)) * (_K1 + 1)
            floor, slope, lengths = self._floor, self._slope, self._lengths
            self._by_term[term] = {
                number: top * weight / (weight + floor + slope * lengths[number])
                for number, weight in zip(numbers, weights, strict=True)
            }
        return self._by_term[term]


def content_words(words: list[Word] | tuple[Word, ...]) -> list[Word]:
    """Each word once, and stop words only if there is no other."""
    distinct = {word.terms: word for word in words}.values()
    return [word for word in distinct if not word.is_stop] or list(distinct)


def _added(many: list[Scores]) -> Scores:
    total = dict(many[0]) if many else {}
    for scores in many[1:]:
        add_to(total, scores)
    return total


def _best_of(many: list[Scores]) -> Scores:
    if len(many) == 1:
        return many[0]
    best: Scores = {}
    for scores in many:
        best.update({n: score for n, score in scores.items() if score > best.get(n, 0.0)})
    return best
