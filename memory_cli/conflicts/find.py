"""Compare a memory with the ones nearest to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from memory_cli.conflicts.compare import CONFLICT_KINDS, PairVerdict, shared_fraction
from memory_cli.conflicts.nearest import Nearest
from memory_cli.conflicts.pairs import compare_memories, is_settled, is_turn
from memory_cli.index.corpus import Corpus
from memory_cli.index.facets import content_facet
from memory_cli.search import semantic
from memory_cli.search.ranking import Ranker
from memory_cli.store import limits
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

_NEAREST = 12
_BY_QUERY = 3
_RELATED_SHOWN = 3
_RELATED_CHARS = 400
# A memory is related if it has this share of the content's words, or of a query's.
_CONTENT_SHARE, _QUERY_SHARE = 0.3, 0.5
# The nearest one needs only this share of the two texts' words, if they may conflict.
_NEAREST_SHARE = 0.1
# So is one whose cosine is this many standard deviations above that of unrelated texts.
_DEVIATIONS = 6.0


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
    compared = list(compare_with_nearest(snapshot, entry, queries, by_meaning=True))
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
        _to_related(other, verdict)
        for other, verdict, is_near in compared
        if is_near and other.id not in named
    ]
    # The nearest stays first. After it, what is in doubt matters most.
    related[1:] = sorted(related[1:], key=lambda other: not other.unclear)
    return Findings(conflicts, related[:_RELATED_SHOWN])


def _to_related(other: Entry, verdict: PairVerdict) -> Related:
    """What is in doubt comes whole, for whoever judges it."""
    if verdict.kind == "unclear":
        return Related(other.id, other.content, verdict.reason)
    is_long = len(other.content) > _RELATED_CHARS
    return Related(other.id, other.content[:_RELATED_CHARS] + ("…" if is_long else ""))


def compare_with_nearest(
    snapshot: Snapshot, entry: Entry, queries: Sequence[str] = (), *, by_meaning: bool = False
) -> Iterator[ComparedMemory]:
    found = [
        pair for pair in _neighbours(snapshot, entry, queries, by_meaning) if pair[0].id != entry.id
    ]
    others = {other.id: other for other, _ in found}
    near = {other.id for other, is_near in found if is_near}
    unsettled = (other for other in others.values() if not is_settled(other, entry))
    for place, other in enumerate(unsettled):
        rest = [third.content for third in others.values() if third is not other]
        verdict = compare_memories(other, entry, rest)
        is_first_doubt = verdict.kind == "unclear" and not place
        is_near = other.id in near or (
            is_first_doubt and shared_fraction(other.content, entry.content) >= _NEAREST_SHARE
        )
        yield ComparedMemory(other, verdict, is_near and not is_turn(entry))


def _neighbours(
    snapshot: Snapshot, entry: Entry, queries: Sequence[str], by_meaning: bool
) -> Iterator[tuple[Entry, bool]]:
    """Each with whether it is near enough to be shown."""
    corpus = Corpus.of(snapshot)

    def is_live_memory(other: Entry) -> bool:
        return not other.is_page and other.is_live(snapshot.now)

    copies = (
        other
        for other in corpus.with_facet(content_facet(entry.content))
        if is_live_memory(other)
        and not is_settled(other, entry)
        and compare_memories(other, entry).is_conflict
    )
    yield from ((other, True) for other in islice(copies, _NEAREST))
    if is_turn(entry):
        return
    nearest = Nearest.of(snapshot)
    for other, share in nearest.to(entry.content, _NEAREST):
        yield other, share >= _CONTENT_SHARE
    for query in queries[:_BY_QUERY]:
        yield from ((other, share >= _QUERY_SHARE) for other, share in nearest.to(query, _BY_QUERY))
    if by_meaning and (embedder := semantic.embedder(snapshot)):
        text = entry.content.strip()[: limits.QUERY_CHARS]
        vector = embedder.embed_once(text)
        for hit in Ranker.of(snapshot).rank(text, _BY_QUERY + 1, is_live_memory):
            other = corpus.entry_at(hit.document)
            cosine = float(vector.cosines(embedder.embed_once(other.content))[0, 0])
            yield other, cosine >= embedder.model.chance.above(_DEVIATIONS)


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
