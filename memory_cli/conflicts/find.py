"""Compare a memory with the ones nearest to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from memory_cli.conflicts.nearest import Nearest
from memory_cli.conflicts.pairs import Comparer, is_settled, is_turn
from memory_cli.conflicts.rules import CONFLICT_KINDS, PairVerdict
from memory_cli.index.corpus import Corpus
from memory_cli.index.facets import content_facet
from memory_cli.search.ranking import Ranker
from memory_cli.store import limits
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

_NEAREST = 12
_BY_QUERY = 3
_RELATED_SHOWN = 3
_RELATED_CHARS = 400
# A memory is related if it has this share of the content's words, or of a query's, or this cosine.
_CONTENT_SHARE, _QUERY_SHARE, _COSINE = 0.3, 0.5, 0.45


@dataclass
class Conflict:
    # The candidate's first query, or its content if it has none.
    query: str
    matching_ids: list[str]
    kind: str
    reason: str
    # What the memory in `matching_ids` says.
    content: str = ""
    # In a sweep, the other memory of the pair.
    id: str = ""


@dataclass
class Related:
    id: str
    content: str
    # Only where the words leave open whether it conflicts: what is in doubt.
    unclear: str = ""


@dataclass
class Findings:
    conflicts: list[Conflict] = field(default_factory=list)
    related: list[Related] = field(default_factory=list)


class ComparedMemory(NamedTuple):
    other: Entry
    verdict: PairVerdict
    is_near: bool


def find_conflicts(
    snapshot: Snapshot, entry: Entry, queries: Sequence[str] = (), phrases: Sequence[str] = ()
) -> Findings:
    """`entry` need not be in the snapshot. `queries` and `phrases` are those of its test."""
    if entry.is_page or not entry.is_live(snapshot.now):
        return Findings()
    compared = list(compare_with_nearest(snapshot, entry, queries, phrases, by_meaning=True))
    query = queries[0] if queries else entry.content
    conflicts = [
        Conflict(query, [other.id], *verdict, content=other.content)
        for other, verdict, _ in compared
        if verdict.is_conflict
    ]
    conflicts.sort(key=lambda conflict: CONFLICT_KINDS.index(conflict.kind))
    if snapshot.config.dialect.phrase_conflicts:
        conflicts = _with_phrase_conflicts(snapshot, entry, queries, phrases, conflicts)
    named = {entry_id for conflict in conflicts for entry_id in conflict.matching_ids}
    related = [
        _related(other, verdict)
        for other, verdict, is_near in compared
        if is_near and other.id not in named
    ]
    # The nearest stays first. After it, what is in doubt matters most.
    related[1:] = sorted(related[1:], key=lambda other: not other.unclear)
    return Findings(conflicts, related[:_RELATED_SHOWN])


def _related(other: Entry, verdict: PairVerdict) -> Related:
    """What is in doubt comes whole, for whoever judges it."""
    if verdict.kind == "unclear":
        return Related(other.id, other.content, verdict.reason)
    is_long = len(other.content) > _RELATED_CHARS
    return Related(other.id, other.content[:_RELATED_CHARS] + ("…" if is_long else ""))


def compare_with_nearest(
    snapshot: Snapshot,
    entry: Entry,
    queries: Sequence[str] = (),
    phrases: Sequence[str] = (),
    *,
    by_meaning: bool = False,
) -> Iterator[ComparedMemory]:
    comparer = Comparer.of(snapshot)
    others: dict[str, Entry] = {}
    near = set()
    for other, is_near in _neighbours(snapshot, entry, queries, by_meaning):
        if not is_settled(other, entry):
            others.setdefault(other.id, other)
            if is_near:
                near.add(other.id)
    for other in others.values():
        verdict = comparer.verdict(other, entry, queries, phrases)
        is_near = other.id in near or (verdict.kind == "unclear" and other.id == next(iter(others)))
        yield ComparedMemory(other, verdict, is_near and not is_turn(entry))


def _neighbours(
    snapshot: Snapshot, entry: Entry, queries: Sequence[str], by_meaning: bool
) -> Iterator[tuple[Entry, bool]]:
    """Each with whether it is near enough to be shown."""
    corpus, comparer = Corpus.of(snapshot), Comparer.of(snapshot)

    def is_live_memory(other: Entry) -> bool:
        return not other.is_page and other.is_live(snapshot.now)

    copies = (
        other
        for other in corpus.having(content_facet(entry.content))
        if is_live_memory(other)
        and not is_settled(other, entry)
        and comparer.verdict(other, entry).is_conflict
    )
    yield from ((other, True) for other in islice(copies, _NEAREST))
    if is_turn(entry):
        return
    nearest = Nearest.of(snapshot)
    for other, share in nearest.to(entry.content, _NEAREST):
        yield other, share >= _CONTENT_SHARE
    for query in queries[:_BY_QUERY]:
        yield from ((other, share >= _QUERY_SHARE) for other, share in nearest.to(query, _BY_QUERY))
    if by_meaning and comparer.similarity:
        text = entry.content.strip()[: limits.QUERY_CHARS]
        for hit in Ranker.of(snapshot).rank(text, _BY_QUERY + 1, is_live_memory):
            other = corpus.entry_at(hit.document)
            yield other, comparer.similarity(other.content, entry.content) >= _COSINE


def _with_phrase_conflicts(
    snapshot: Snapshot,
    entry: Entry,
    queries: Sequence[str],
    phrases: Sequence[str],
    found: list[Conflict],
) -> list[Conflict]:
    """The reference tool's rule: a query finds it, and it has one of the test's phrases."""
    corpus = Corpus.of(snapshot)
    by_id = {conflict.matching_ids[0]: conflict for conflict in found}
    conflicts = []
    for query in queries:
        hits = Ranker.of(snapshot).rank(query, snapshot.config["tests.max_rank"])
        ids = [
            other.id
            for other in (corpus.entry_at(hit.document) for hit in hits)
            if not is_settled(other, entry)
            and any(phrase.lower() in other.content.lower() for phrase in phrases)
        ]
        if len(ids) == 1 and (known := by_id.get(ids[0])):
            conflicts.append(Conflict(query, ids, known.kind, known.reason, known.content))
        elif ids:
            reason = "the query finds it, and it has a must_include phrase"
            conflicts.append(Conflict(query, ids, "overlap", reason))
    named = {entry_id for conflict in conflicts for entry_id in conflict.matching_ids}
    return conflicts + [conflict for entry_id, conflict in by_id.items() if entry_id not in named]
