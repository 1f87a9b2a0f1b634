"""Search as a reference store expects it: words as substrings, ordered by priority."""

import re
from collections.abc import Iterator

from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry

_WHOLE_QUERY_BONUS = 8
# Of the content, tags, aliases, keywords and id.
_WEIGHTS = (3, 2, 2, 2, 1)


class SubstringSearch:
    def __init__(self, corpus: Corpus) -> None:
        sections = corpus.index.column("section")
        firsts = [
            n for n, section in enumerate(sections) if section == 0 and n not in corpus.hidden
        ]
        # Ties stay in the order of the files.
        self._numbers = sorted(firsts, key=corpus.index.column("path").__getitem__)
        entries = list(map(corpus.entry_at, self._numbers))
        self._priorities = [entry.priority for entry in entries]
        self._fields = list(map(_fields, entries))
        self._texts = list(map("\n".join, self._fields))
        self._by_word: dict[str, dict[int, int]] = {}

    def rank(self, query: str) -> Iterator[tuple[int, float]]:
        """Document numbers and scores, best first."""
        phrase = query.lower()
        scores = [0] * len(self._numbers)
        for word in _words(phrase):
            for place, score in self._word_scores(word).items():
                scores[place] += score
        found = [place for place, score in enumerate(scores) if score]
        for place in found:
            if phrase in self._fields[place][0]:
                scores[place] += _WHOLE_QUERY_BONUS
        found.sort(key=scores.__getitem__, reverse=True)
        found.sort(key=self._priorities.__getitem__, reverse=True)
        return ((self._numbers[place], scores[place]) for place in found)

    def matched_words(self, query: str, number: int) -> list[str]:
        """The words of the query that occur in a document."""
        text = self._texts[self._numbers.index(number)]
        return [word for word in dict.fromkeys(_words(query.lower())) if word in text]

    def _word_scores(self, word: str) -> dict[int, int]:
        """Kept, since the queries of a suite share most of their words."""
        if word not in self._by_word:
            holders = [place for place, text in enumerate(self._texts) if word in text]
            self._by_word[word] = {place: _score(word, self._fields[place]) for place in holders}
        return self._by_word[word]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _fields(entry: Entry) -> list[str]:
    lists = map(" ".join, (entry.tags, entry.aliases, entry.keywords))
    return [text.lower() for text in (entry.content, *lists, entry.id)]


def _score(word: str, fields: list[str]) -> int:
    return sum(
        weight if word in _words(text) else max(weight - 1, 1)
        for text, weight in zip(fields, _WEIGHTS, strict=True)
        if word in text
    )
