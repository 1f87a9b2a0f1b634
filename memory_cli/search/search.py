"""Answer queries: the public search path."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from memory_cli.citations.staleness import staleness_of
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Notice
from memory_cli.search.dating import date_of, dating_notices
from memory_cli.search.filters import Filters, about_path, newest_in_period
from memory_cli.search.intent import intent_for
from memory_cli.search.ranking import Ranker
from memory_cli.store import usage
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.search.explain import Explanation


@dataclass
class Match:
    """An entry that a query found."""

    id: str
    priority: int
    score: float
    content: str
    tags: list[str]
    source: str | None
    type: str
    path: str
    title: str = ""
    heading: str = ""
    line: int | None = None
    # Such as "1 of 2", if `content` is only a part of a long section.
    part: str = ""
    occurred_at: str | None = None
    stale: bool = False
    stale_reason: str | None = None
    contradicted: bool = False
    needs_review: str | None = None
    explain: Explanation | None = None
    # Where in `content` the query matched, if that was asked for.
    spans: list[tuple[int, int]] = field(default_factory=list)
    # Where it comes from, if not from the nearest store.
    store: str | None = None
    applies_to: list[str] = field(default_factory=list)


@dataclass
class SearchResult:
    """The answer to one query."""

    query: str
    matches: list[Match]
    # The intent that the ranking was tilted toward.
    intent: str | None = None
    # Pinned entries, as {id, content, path}, whatever was asked.
    rules: list[Json] = field(default_factory=list)
    personal: list[Match] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def search(
    snapshot: Snapshot,
    query: str,
    *,
    limit: int | None = None,
    filters: Filters | None = None,
    rules: bool = True,
    intent: str | None = None,
    explain: bool = False,
    spans: bool = False,
) -> SearchResult:
    """With a path or a period in `filters` the query may be empty: all of that comes back."""
    filters = filters and filters.for_snapshot(snapshot)
    corpus = Corpus.of(snapshot)
    limit = limit or snapshot.config["search.limit"]
    tilt, warnings = intent_for(intent, query), corpus.warnings()
    if filters and filters.path and not query:
        about = about_path(snapshot, filters)
        matches = [_as_match(snapshot, entry, 0, 0) for entry in about[:limit]]
    elif filters and filters.has_period and not query:
        warnings += dating_notices(snapshot)
        matches = [
            replace(_as_match(snapshot, entry, 0, 0), occurred_at=date_of(snapshot, entry))
            for entry in newest_in_period(snapshot, filters)[:limit]
        ]
    else:
        accept = filters.accepts if filters and filters != Filters() else None
        sections = corpus.index.column("section")
        ranker = Ranker.of(snapshot)
        hits = ranker.rank(query, limit, accept, tilt)
        matches = [
            _as_match(snapshot, corpus.entry_at(hit.document), hit.score, sections[hit.document])
            for hit in hits
        ]
        if (filters and filters.has_period) or ranker.fusion.time.names_period(query):
            warnings += dating_notices(snapshot)
            for match, hit in zip(matches, hits, strict=True):
                match.occurred_at = date_of(snapshot, corpus.entry_at(hit.document))
        if explain:
            from memory_cli.search.explain import explanations

            for match, why in zip(matches, explanations(ranker, query, hits, tilt), strict=True):
                match.explain = why
        if spans:
            from memory_cli.search.explain import matching_spans

            for match in matches:
                match.spans = matching_spans(ranker, query, match.content)
        warnings += ranker.warnings(tilt)
        warnings += corpus.twin_warnings(corpus.entry_at(hit.document) for hit in hits)
    shown = snapshot.workspace.display_path
    pinned = corpus.rules() if rules else []
    return SearchResult(
        query,
        matches,
        rules=[
            {"id": rule.id, "content": rule.content, "path": shown(rule.path)} for rule in pinned
        ],
        intent=tilt.name if tilt else None,
        warnings=warnings,
    )


def _as_match(snapshot: Snapshot, entry: Entry, score: float, section_number: int) -> Match:
    section = entry.sections[section_number] if entry.sections else None
    stale = staleness_of(snapshot, entry)
    return Match(
        id=entry.id,
        priority=entry.priority,
        score=round(score, 3),
        content=section["text"] if section else entry.content,
        tags=entry.tags,
        source=entry.source,
        type=entry.type,
        path=snapshot.workspace.display_path(entry.path),
        title=entry.title,
        heading=section["heading"] if section else "",
        line=section["line"] if section else None,
        part=entry.place_of(section_number) if section else "",
        occurred_at=entry.occurred_at,
        stale=bool(stale.causes),
        stale_reason=stale.reason,
        contradicted=stale.contradicted,
        needs_review=entry.needs_review,
        applies_to=entry.applies_to,
    )


def record_use(
    workspace: Workspace, result: SearchResult, filters: Filters | None, *, is_cut: bool = False
) -> None:
    """`narrowed` tells a replay that the query alone does not give these matches."""
    narrowed = is_cut or result.intent is not None or any(filters or ())
    ids = [match.id for match in result.matches]
    usage.record(workspace, "retrieved", query=result.query, ids=ids, narrowed=narrowed or None)
