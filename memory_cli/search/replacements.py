"""What supersedes an entry, so that the old never outranks the new."""

from collections.abc import Iterator

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import first_document_of
from memory_cli.index.graph import Graph
from memory_cli.store.entry import Entry


class Replacements:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._graph = Graph.of(corpus.snapshot)
        self._known: dict[int, list[int]] = {}

    def of(self, number: int) -> list[int]:
        """The first documents of the live entries that replace this one, newest first."""
        if number not in self._known:
            corpus = self._corpus
            later = self._newest_first(corpus.entry_at(number))
            live = (entry for entry in later if entry.is_live(corpus.snapshot.now))
            self._known[number] = [first_document_of(corpus.index, entry) for entry in live]
        return self._known[number]

    def _newest_first(self, oldest: Entry) -> list[Entry]:
        """Its replacements, in topological order. A chain may loop, or have retired entries."""
        seen, ordered = {oldest.id}, []
        path = [(oldest, self._direct_replacements(oldest))]
        while path:
            newer = next((entry for entry in path[-1][1] if entry.id not in seen), None)
            if newer:
                seen.add(newer.id)
                path.append((newer, self._direct_replacements(newer)))
            else:
                ordered.append(path.pop()[0])
        return ordered[:-1]

    def _direct_replacements(self, entry: Entry) -> Iterator[Entry]:
        return (e.source for e in self._graph.incoming(entry) if e.relation == "supersedes")
