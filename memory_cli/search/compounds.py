"""Words, however they are joined. The store's own vocabulary serves as the dictionary."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from memory_cli.index.corpus import Corpus
from memory_cli.text.analysis import Word, split_compounds
from memory_cli.text.languages import COMPOUNDING

_SHORTEST_HALF = 2
_SHORTEST_PART = 3
# A shorter word is often inside another by accident: port in support.
_SHORTEST_SURE_PART = 6
# The index keeps no positions, so texts are read to see whether two words stand together.
_MAX_TEXTS_READ = 50


class Compounds:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._index = corpus.index
        self._analyzer = corpus.analyzer
        self._compounding = not COMPOUNDING.isdisjoint(corpus.snapshot.config["search.languages"])

    def joined_terms(self, first: Word, second: Word) -> tuple[str, ...]:
        """The terms of two words written as one."""
        halves = first.text, second.text
        if all(len(half) >= _SHORTEST_HALF and half.isalpha() for half in halves):
            return self._analyzer.stems("".join(halves))
        return ()

    def documents_with_halves(self, word: Word) -> set[int]:
        """Those that write the word apart, as "rolled back" for `rollback`."""
        found: set[int] = set()
        for first, second in self._halves(word.text):
            if not (both := self._documents_with(first)):
                continue
            both &= self._documents_with(second)
            if self._compounding and min(len(first.text), len(second.text)) > _SHORTEST_PART:
                # Taken apart, such a compound changes its order: Verbindung zur Datenbank.
                found |= both
            elif both:
                found.update(n for n in self._shortest(both) if self._has_pair(n, first, second))
        return found

    def terms_around(self, word: Word, *, is_known: bool) -> list[str]:
        """The compounds that have `word` as a part, in a language that writes them as one word."""
        text = word.text
        if not self._compounding or len(text) < _SHORTEST_PART or not text.isalpha():
            return []
        is_sure = len(text) >= _SHORTEST_SURE_PART or (not is_known and len(text) > _SHORTEST_PART)
        start = text[:_SHORTEST_PART]
        return [
            term
            for term in self._vocabulary
            if start in term
            and any(is_sure or self._is_word(rest) for rest in self._other_parts(term, text))
            and self._index.postings(term)[0]
        ]

    def _halves(self, text: str) -> Iterator[tuple[Word, Word]]:
        if not text.isalpha():
            return
        word = self._analyzer.simple_word
        for cut in range(_SHORTEST_HALF, len(text) - _SHORTEST_HALF + 1):
            first = word(text[:cut])
            # "In formation" is no information, where "log in" is a login.
            if not first.is_stop:
                yield first, word(text[cut:])

    def _other_parts(self, term: str, part: str) -> Iterator[str]:
        """What stands beside `part` in `term`, for each place at which it has that part."""
        for place in (0, *range(_SHORTEST_PART, len(term))):
            if not term.startswith(part[:_SHORTEST_PART], place):
                continue
            before, after = term[:place], term[place + len(part) :]
            if term.startswith(part, place) and len(after) >= _SHORTEST_PART:
                yield after
            # A stemmer cuts more from the end of a long word, so the compound is stemmed whole.
            elif before and term in self._analyzer.stems(before + part):
                yield before

    def _is_word(self, text: str) -> bool:
        """An s often links two parts."""
        forms = {text, text.removeprefix("s"), text.removesuffix("s")}
        words = (self._analyzer.simple_word(form) for form in forms if len(form) >= _SHORTEST_PART)
        return any(not word.is_stop and self._documents_with(word) for word in words)

    def _documents_with(self, word: Word) -> set[int]:
        return {number for term in word.terms for number in self._index.postings(term)[0]}

    def _shortest(self, numbers: set[int]) -> list[int]:
        lengths, paths = map(self._index.by_number, ("length", "path"))
        return sorted(numbers, key=lambda n: (lengths[n], paths[n], n))[:_MAX_TEXTS_READ]

    def _has_pair(self, number: int, first: Word, second: Word) -> bool:
        entry = self._corpus.entry_at(number)
        texts = [entry.content, entry.subject, entry.summary, *entry.keywords]
        if entry.sections:
            section = entry.sections[self._index.by_number("section")[number]]
            texts = [entry.title, section["heading"], section["text"]]
        return any(
            set(one.terms) & set(first.terms) and set(other.terms) & set(second.terms)
            for text in texts
            for one, other in pairwise(split_compounds(self._analyzer.words(text)))
        )

    @cached_property
    def _vocabulary(self) -> list[str]:
        return list(filter(str.isalpha, self._index.words_starting("")))
