"""The edges between entries, found through the index's facets without loading every entry."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import Resolver, names_of
from memory_cli.store.snapshot import Snapshot


class Connection(NamedTuple):
    """An edge whose two ends exist. A link in a page's prose has the relation `related`."""

    source: Entry
    target: Entry
    relation: str
    note: str | None = None
    line: int | None = None


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.corpus = Corpus.of(snapshot)
        self.resolver = Resolver(snapshot, self._entries_named)
        self._names: dict[str, list[Entry]] = {}
        self._outgoing: dict[str, list[Connection]] = {}

    @staticmethod
    def of(snapshot: Snapshot) -> "Graph":
        return snapshot.memoize(Graph)

    def outgoing(self, entry: Entry) -> list[Connection]:
        """One for each target and relation, in the order of the file."""
        if entry.path not in self._outgoing:
            distinct: dict[tuple[str, str], Connection] = {}
            for edge in self._connections_from(entry):
                if edge.target.id != entry.id:
                    distinct.setdefault((edge.target.id, edge.relation), edge)
            self._outgoing[entry.path] = list(distinct.values())
        return self._outgoing[entry.path]

    def incoming(self, entry: Entry) -> list[Connection]:
        """By the id of their source."""
        sources = self.backlink_candidates(entry)
        return [edge for s in sources for edge in self.outgoing(s) if edge.target.id == entry.id]

    def edges(self) -> list[Connection]:
        return [edge for entry in self.corpus.entries() for edge in self.outgoing(entry)]

    def backlink_candidates(self, entry: Entry) -> list[Entry]:
        """All entries with a link that `entry` could answer to, even if it is not in the store."""
        return _by_id(
            e for name in names_of(entry) for e in self.corpus.with_facet(f"links:{name}")
        )

    def _entries_named(self, key: str) -> list[Entry]:
        if key not in self._names:
            self._names[key] = self.corpus.with_facet(f"name:{key}")
        return self._names[key]

    def _connections_from(self, entry: Entry) -> Iterator[Connection]:
        for edge in entry.edges:
            if target := self.resolver.by_id(edge["to"]):
                yield Connection(entry, target, edge["relation"], edge.get("note"))
        for link in entry.links:
            if target := self.resolver.among_entries(entry, link).entry:
                relation = link.get("relation", "related")
                yield Connection(entry, target, relation, link.get("note"), link["line"])


def _by_id(entries: Iterable[Entry]) -> list[Entry]:
    return sorted({entry.path: entry for entry in entries}.values(), key=lambda e: (e.id, e.path))
