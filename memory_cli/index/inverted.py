"""An inverted index as of one snapshot: a segment, the documents added since, and those gone."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

from memory_cli.index.segment import FACET, Document, Postings, Segment


class _Pool:
    """Every document that any overlay of one segment has seen. It only grows."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self.first_added = segment.size()
        self.added: list[Document] = []
        self.postings: defaultdict[str, Postings] = defaultdict(lambda: ([], []))
        self.columns: dict[str, list[Any]] = {}
        self.segment_words: list[str] | None = None
        self.added_words: list[str] = []
        self._added_by_path: dict[str, list[int]] = {}
        # How many documents have a length, and the sum of those, before each added document.
        self._totals: list[tuple[int, int]] = []

    @property
    def size(self) -> int:
        return self.first_added + len(self.added)

    def add(self, document: Document) -> None:
        number = self.size
        for term, weight in document.terms.items():
            if term not in self.postings and not term.startswith(FACET):
                self.added_words.append(term)
            numbers, weights = self.postings[term]
            numbers.append(number)
            weights.append(weight)
        for name, values in self.columns.items():
            values.append(document.columns.get(name))
        self._added_by_path.setdefault(document.columns["path"], []).append(number)
        self.added.append(document)

    def column(self, name: str) -> list[Any]:
        if name not in self.columns:
            added = [document.columns.get(name) for document in self.added]
            self.columns[name] = self.segment.column(name) + added
        return self.columns[name]

    def documents_of(self, path: str) -> list[int]:
        """Of every version of a file. In the segment they have consecutive numbers."""
        paths = self.column("path")
        start = end = self._first_in_segment.get(path, self.first_added)
        while end < self.first_added and paths[end] == path:
            end += 1
        return [*range(start, end), *self._added_by_path.get(path, ())]

    @cached_property
    def _first_in_segment(self) -> dict[str, int]:
        numbers = range(self.first_added - 1, -1, -1)
        return dict(zip(reversed(self.column("path")[: self.first_added]), numbers, strict=True))

    def totals(self, size: int) -> tuple[int, int]:
        """`_count_and_sum` of the lengths of the first `size` documents."""
        lengths, totals = self.column("length"), self._totals
        if not totals:
            totals.append(_count_and_sum(lengths[: self.first_added]))
        for length in lengths[self.first_added + len(totals) - 1 : size]:
            count, total = totals[-1]
            totals.append((count + (length is not None), total + (length or 0)))
        return totals[size - self.first_added]

    def sorted_words(self) -> tuple[list[str], list[str]]:
        if self.segment_words is None:
            self.segment_words = self.segment.words()
        self.added_words.sort()
        return self.segment_words, self.added_words


class Index:
    """Immutable. Documents go by number; numbers differ between indexes of the same files."""

    def __init__(self, pool: _Pool, gone: frozenset[int]) -> None:
        self._pool = pool
        self._columns: dict[str, list[Any]] = {}
        self.gone = gone
        self.size = pool.size

    @classmethod
    def over(cls, segment: Segment, gone: Iterable[int] = ()) -> Index:
        return cls(_Pool(segment), frozenset(gone))

    def replace(self, paths: Collection[str], documents: Iterable[Document]) -> Index:
        """A new index, with the documents of `paths` removed and `documents` added."""
        pool = self._pool
        # The pool is shared, so hide what other overlays have added to it since.
        gone = [*range(self.size, pool.size), *(n for p in paths for n in pool.documents_of(p))]
        for document in documents:
            pool.add(document)
        return Index(pool, self.gone.union(gone) if gone else self.gone)

    def postings(self, term: str) -> Postings:
        """The documents that have `term`, and its weight in each."""
        pool = self._pool
        numbers, weights = pool.segment.postings(term)
        if added := pool.postings.get(term):
            end = bisect_left(added[0], self.size)
            numbers += added[0][:end]
            weights += added[1][:end]
        for number in sorted(self.gone.intersection(numbers), reverse=True) if self.gone else ():
            place = bisect_left(numbers, number)
            del numbers[place], weights[place]
        return numbers, weights

    def with_facet(self, facet: str) -> list[int]:
        return self.postings(FACET + facet)[0]

    def column(self, name: str) -> list[Any]:
        """A value for each document number: None where it has none, or is gone."""
        if name not in self._columns:
            values = self._pool.column(name)[: self.size]
            for number in self.gone:
                values[number] = None
            self._columns[name] = values
        return self._columns[name]

    def by_number(self, name: str) -> list[Any]:
        """A column that is not copied, for looking up live documents. Others are in it too."""
        return self._pool.column(name)

    def record(self, number: int) -> bytes:
        pool = self._pool
        if number < pool.first_added:
            return pool.segment.record(number)
        return pool.added[number - pool.first_added].record

    def words_starting(self, prefix: str) -> list[str]:
        """Terms with this prefix, in order. Some may be of documents that are gone."""
        found: set[str] = set()
        for words in self._pool.sorted_words():
            found.update(
                words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")]
            )
        return sorted(found)

    @property
    def count(self) -> int:
        return self._totals[0]

    @property
    def mean_length(self) -> float:
        return self._totals[1] / (self.count or 1)

    @cached_property
    def _totals(self) -> tuple[int, int]:
        """Of live documents alone, so that an updated index ranks as a rebuilt one."""
        count, total = self._pool.totals(self.size)
        lost = _count_and_sum(list(map(self.by_number("length").__getitem__, self.gone)))
        return count - lost[0], total - lost[1]

    @property
    def segment(self) -> Segment:
        return self._pool.segment

    @cached_property
    def added(self) -> list[Document]:
        """The documents that are not in the segment."""
        first = self._pool.first_added
        numbers = range(first, self.size)
        return [self._pool.added[number - first] for number in numbers if number not in self.gone]


def _count_and_sum(lengths: list[int | None]) -> tuple[int, int]:
    return len(lengths) - lengths.count(None), sum(filter(None, lengths))
