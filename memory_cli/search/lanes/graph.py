"""Spreading activation from the best hits along links, both ways: two hops, skipping hubs."""

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import best_document, first_document_of, is_conversation_stub
from memory_cli.index.graph import Graph
from memory_cli.search.lanes import Fused, Lane, Query, Scores, best
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import names_linked_by, names_of

# An index page or a catch-all is near everything, and so says nothing about any of it.
_HUB_LINKS = 12
_SEED_HITS = 5
_HOPS = 2
_HOP_DECAY = 0.5
# A page links to much in passing, where a memory's edge is made on purpose.
_PAGE_DECAY = 0.5


class GraphLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._graph = Graph.of(corpus.snapshot)
        self._linked: dict[int, set[int]] = {}
        self._hubs: dict[str, bool] = {}

    def scores(self, query: Query, fused: Fused) -> Scores:
        """What it takes to raise each entry to the most that any one hit gives it.

        Adding instead would let two linked near misses overtake the exact match.
        """
        found, raised = fused.total, {}
        hits = best(fused.leaders(_SEED_HITS), _SEED_HITS, self._corpus.index.by_number("path"))
        for first, given in self._spread(hits).items():
            if is_conversation_stub(self._corpus.entry_at(first)):
                continue
            number = best_document(self._corpus.index, first, found)
            if (lacking := given - found.get(number, 0)) > 0:
                raised[number] = lacking
        return raised

    def _spread(self, hits: Scores) -> Scores:
        reached: Scores = {}
        for number, score in hits.items():
            frontier = {self._corpus.first_document(number)}
            seen = set(frontier)
            given = score * (_PAGE_DECAY if self._corpus.entry_at(number).is_page else 1)
            for _ in range(_HOPS):
                frontier = set().union(*map(self._one_hop, frontier)) - seen
                seen |= frontier
                given *= _HOP_DECAY
                reached.update({n: given for n in frontier if given > reached.get(n, 0)})
        return reached

    def _one_hop(self, number: int) -> set[int]:
        if number not in self._linked:
            entry = self._corpus.entry_at(number)
            others = self._neighbours(entry) if self._is_traversable(entry) else []
            self._linked[number] = {first_document_of(self._corpus.index, e) for e in others}
        return self._linked[number]

    def _neighbours(self, entry: Entry) -> list[Entry]:
        graph = self._graph
        # Hubs are dropped first, which spares resolving all of their links.
        sources = filter(self._is_traversable, graph.backlink_candidates(entry))
        inward = [e for s in sources for e in graph.outgoing(s) if e.target.id == entry.id]
        return [e.source for e in inward if e.relation != "distinct_from"] + [
            e.target
            for e in graph.outgoing(entry)
            if e.relation not in ("distinct_from", "supersedes") and self._is_traversable(e.target)
        ]

    def _is_traversable(self, entry: Entry) -> bool:
        """Whether it is live and no hub. Its links are counted by name, without resolving them."""
        if entry.path not in self._hubs:
            with_facet = self._corpus.index.with_facet
            inward = sum(len(with_facet(f"links:{name}")) for name in names_of(entry))
            self._hubs[entry.path] = inward + len(names_linked_by(entry)) > _HUB_LINKS
        return not self._hubs[entry.path] and entry.is_live(self._corpus.snapshot.now)
