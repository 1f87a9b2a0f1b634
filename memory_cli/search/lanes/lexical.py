"""BM25 over weighted fields, with prefixes and near spellings for a word that matches nothing.

See Robertson and Zaragoza, "The Probabilistic Relevance Framework: BM25 and Beyond" (2009). Field
weights multiply term frequencies before saturation, as in the simple form of BM25F there.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import CONTENT_WEIGHT
from memory_cli.index.segment import Postings
from memory_cli.search.compounds import Compounds
from memory_cli.search.lanes import Fused, Lane, Query, Scores, add_to
from memory_cli.text.analysis import Word, split_compounds

# Saturation of term frequency in a document (k1) and in a query (k3); length normalisation (b).
_K1, _K3, _B = 1.2, 2, 0.75
# Added to every length: a text of six words is not twice as much to the point as one of twelve.
_LENGTH_PADDING = 8
_REFERENCE_SHARE = 0.3
_FUZZY_WEIGHT = 0.7
_MAX_FUZZY_TERMS = 20
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SHORTEST_PREFIX = 3
_SHORTEST_MISSPELLING = 5
# With another first letter, a shorter word is too often another word: docker and locker.
_SHORTEST_WITH_A_WRONG_START = 8


class LexicalLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._index = corpus.index
        self._lengths = self._index.by_number("length")
        self._count = self._index.count
        mean_length = self._index.mean_length
        # BM25's k1 * (1 - b + b * length / mean_length), as floor + slope * length.
        self._slope = CONTENT_WEIGHT * _K1 * _B / (mean_length + _LENGTH_PADDING)
        self._floor = CONTENT_WEIGHT * _K1 * (1 - _B) + self._slope * _LENGTH_PADDING
        self._compounds = Compounds(corpus)
        self._by_term: dict[str, Scores] = {}
        self._by_word: dict[Word, Scores] = {}
        self._last_query: tuple[list[Word], dict[Word, Scores]] = [], {}

    def scores(self, query: Query, fused: Fused) -> Scores:
        words = query.words
        found, counts = [], Counter(word.terms for word in words)
        asked, acronyms = content_words(words), [word for word in words if word.is_acronym]
        in_subject = {word.terms for word in self._corpus.analyzer.words(query.subject)}
        for word, scores in self.scores_by_word(words).items():
            # A long query repeats what it is about.
            query_tf = counts[word.terms]
            gain = query_tf * (_K3 + 1) / (query_tf + _K3) + (word.terms in in_subject)
            found.append(scores if gain == 1 else _scale(scores, gain))
        total = _sum_scores(sorted(found, key=len, reverse=True))
        # Acronyms that are stop words (US, IT) only add to documents that other words found.
        for word in content_words(acronyms) if acronyms and not asked[0].is_stop else ():
            add_to(total, {n: score for n, score in self.word_scores(word).items() if n in total})
        return total

    def scores_by_word(self, words: list[Word]) -> dict[Word, Scores]:
        """For each content word of a query. Both words of `roll back` score for "rollback"."""
        if words != self._last_query[0]:
            self._last_query = words, self._score_words(words)
        return self._last_query[1]

    def _score_words(self, words: list[Word]) -> dict[Word, Scores]:
        joined: dict[tuple[str, ...], list[Scores]] = {}
        for pair in pairwise(words):
            if found := self._any_term(self._compounds.joined_terms(*pair)):
                for word in pair:
                    joined.setdefault(word.terms, []).append(found)
        return {
            word: _max_scores([self.word_scores(word), *joined.get(word.terms, ())])
            for word in content_words(words)
        }

    def documents_with_all(self, words: list[Word]) -> set[int]:
        """The documents that have each content word, and each part of one that has parts."""
        found = map(self.scores_by_word, (words, split_compounds(words)))
        rarest_first = sorted((scores for each in found for scores in each.values()), key=len)
        numbers = set(rarest_first[0]) if words else set()
        for scores in rarest_first[1:]:
            numbers = scores.keys() & numbers
        return numbers

    def reference_score(self, words: list[Word]) -> float:
        """The score of a typical partial match: a fixed share of the words' summed IDF."""
        return _REFERENCE_SHARE * sum(self._idf(len(self.word_scores(word))) for word in words)

    def word_scores(self, word: Word) -> Scores:
        """Do not change the result: it is kept for the next query."""
        if word not in self._by_word:
            self._by_word[word] = self._score_word(word)
        return self._by_word[word]

    def word_scores_among(self, word: Word, wanted: set[int]) -> Scores:
        """`word_scores` of a few documents, mostly without scoring all that have the word."""
        if word not in self._by_word and not word.parts:
            postings = list(map(self._index.postings, word.terms))
            exact = _max_scores([self._bm25_among(each, wanted) for each in postings])
            lacking = wanted - exact.keys()
            if not lacking or (
                any(numbers for numbers, _ in postings)
                and not self._compounds.terms_around(word, is_known=True)
                and lacking.isdisjoint(self._compounds.documents_with_halves(word))
            ):
                return exact
        scores = self.word_scores(word)
        return {number: scores[number] for number in wanted if number in scores}

    def terms_for(self, word: Word) -> set[str]:
        """The terms by which `word` scores."""
        terms = {term for each in (word, *content_words(word.parts)) for term in each.terms}
        is_known = any(map(self._bm25, terms))
        wholes = self._compounds.terms_around(word, is_known=is_known)
        return {*wholes, *(terms if is_known else self._fuzzy_terms(word))}

    def _score_word(self, word: Word) -> Scores:
        whole = self._any_term(word.terms)
        if not word.parts:
            return whole if word.is_stop else self._however_joined(word, whole)
        if not word.text.isascii() and len(word.text) == len(word.parts):
            return whole  # a pair of Chinese characters says more than either alone
        parts = [self._any_term(part.terms) for part in content_words(word.parts)]
        inside = _sum_scores(parts)
        if word.is_numbered:
            # OPS-43 is not about every other OPS ticket.
            inside = {n: score for n, score in inside.items() if all(n in part for part in parts)}
        share = 1 / len(parts) if whole else 1
        return _sum_scores([_scale(inside, share), whole])

    def _however_joined(self, word: Word, whole: Scores) -> Scores:
        """The word itself, its halves written apart, or a compound of it. Else a near spelling."""
        if apart := list(self._compounds.documents_with_halves(word) - whole.keys()):
            top = self._idf(len(whole) + len(apart)) * (_K1 + 1)
            whole = whole | self._saturate(top, apart, [CONTENT_WEIGHT] * len(apart))
        terms = self._compounds.terms_around(word, is_known=bool(whole))
        if inexact := self._any_term(terms if whole else [*terms, *self._fuzzy_terms(word)]):
            # A compound is rarer than its part, and must not outscore it for that.
            gain = min(1, max(whole.values()) / max(inexact.values())) if whole else 1
            return _scale(inexact, gain * _FUZZY_WEIGHT) | whole
        return whole

    def _any_term(self, terms: Iterable[str]) -> Scores:
        return _max_scores(list(map(self._bm25, terms)))

    def _fuzzy_terms(self, word: Word) -> list[str]:
        for guesses in (self._completions(word.text), self._respellings(word.text)):
            if known := list(islice(filter(self._bm25, guesses), _MAX_FUZZY_TERMS)):
                return known
        return []

    def _completions(self, text: str) -> Iterator[str]:
        if (text.isalpha() and len(text) >= _SHORTEST_PREFIX) or re.fullmatch("[0-9a-f]{7,}", text):
            yield from sorted(self._index.words_starting(text), key=len)

    def _respellings(self, text: str) -> Iterator[str]:
        """Indexed terms at Damerau-Levenshtein distance 1."""
        if len(text) < _SHORTEST_MISSPELLING or not text.isalpha():
            return
        known = set(self._index.words_starting(text[0]))
        letters = {"", *_LETTERS, *text}
        splits = [(text[:place], text[place:]) for place in range(1, len(text) + 1)]
        edits = {a + c + rest for a, b in splits for c in letters for rest in (b, b[1:])}
        edits.update(a + b[1::-1] + b[2:] for a, b in splits)
        stems = self._corpus.analyzer.all_stems
        yield from sorted(known & stems(edits))
        starts = {text[1::-1] + text[2:]}
        if len(text) >= _SHORTEST_WITH_A_WRONG_START:
            starts.update(letter + rest for letter in letters for rest in (text, text[1:]))
        yield from sorted(
            term for term in stems(starts) if term in self._index.words_starting(term)
        )

    def _idf(self, document_frequency: int) -> float:
        """Inverse document frequency. As in Lucene, 1 is added so that it is never negative."""
        return math.log(1 + (self._count - document_frequency + 0.5) / (document_frequency + 0.5))

    def _bm25(self, term: str) -> Scores:
        """idf * tf * (k1 + 1) / (tf + k1 * (1 - b + b * length / mean_length)), by document."""
        if term not in self._by_term:
            numbers, frequencies = self._index.postings(term)
            top = self._idf(len(numbers)) * (_K1 + 1)
            self._by_term[term] = self._saturate(top, numbers, frequencies)
        return self._by_term[term]

    def _bm25_among(self, postings: Postings, wanted: set[int]) -> Scores:
        numbers, frequencies = postings
        places = {number: bisect_left(numbers, number) for number in wanted}
        held = [number for number, at in places.items() if numbers[at : at + 1] == [number]]
        top = self._idf(len(numbers)) * (_K1 + 1)
        return self._saturate(top, held, [frequencies[places[number]] for number in held])

    def _saturate(self, top: float, numbers: list[int], frequencies: list[int]) -> Scores:
        floor, slope, lengths = self._floor, self._slope, self._lengths
        return {
            number: top * tf / (tf + floor + slope * lengths[number])
            for number, tf in zip(numbers, frequencies, strict=True)
        }


def content_words(words: list[Word] | tuple[Word, ...]) -> list[Word]:
    """Each word once, and stop words only if there is no other."""
    distinct = {word.terms: word for word in words}.values()
    return [word for word in distinct if not word.is_stop] or list(distinct)


def _scale(scores: Scores, gain: float) -> Scores:
    return {number: score * gain for number, score in scores.items()}


def _sum_scores(many: list[Scores]) -> Scores:
    total = dict(many[0]) if many else {}
    for scores in many[1:]:
        add_to(total, scores)
    return total


def _max_scores(many: list[Scores]) -> Scores:
    if len(many) == 1:
        return many[0]
    best: Scores = {}
    for scores in many:
        best.update({n: score for n, score in scores.items() if score > best.get(n, 0.0)})
    return best
