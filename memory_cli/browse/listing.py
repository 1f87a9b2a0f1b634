"""List entries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from memory_cli.citations.staleness import stale_entries, staleness_of
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, UsageError, clip, cut
from memory_cli.search.dating import date_of, dating_notices
from memory_cli.search.filters import Filters
from memory_cli.store.entry import Entry, start_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold

PREVIEW_CHARS = 120
# name: (key, whether the highest comes first unless told otherwise)
SORTS: dict[str, tuple[Callable[[Entry], Any], bool]] = {
    "priority": (lambda entry: entry.priority, True),
    "id": (lambda entry: entry.id, False),
    "kind": (lambda entry: entry.kind, False),
    "content": (lambda entry: fold(entry.content), False),
    "occurred_at": (lambda entry: start_of(entry.occurred_at or "0001-01-02"), True),
}


@dataclass
class Listed:
    id: str
    priority: int
    status: str
    tags: list[str]
    source: str | None
    type: str
    path: str
    preview: str
    kind: str = "semantic"
    pinned: bool = False
    expired: bool = False
    stale: bool = False
    stale_reason: str | None = None
    contradicted: bool = False
    needs_review: str | None = None
    # Only in a listing for a period.
    occurred_at: str | None = None


@dataclass
class ListResult:
    memories: list[Listed]
    total: int
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def list_entries(
    snapshot: Snapshot,
    filters: Filters,
    *,
    text: str | None = None,
    untested: bool = False,
    stale: bool = False,
    sort: str = "priority",
    order: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> ListResult:
    """Includes retired entries. Each word of `text` must occur in one. Limit 0 lists all."""
    if sort not in SORTS:
        raise UsageError(f"Entries sort by one of {', '.join(SORTS)}, not by '{sort}'.")
    if order not in (None, "asc", "desc") or min(limit or 0, offset) < 0:
        raise UsageError("The order is asc or desc, and the limit and the offset are 0 or more.")
    corpus = Corpus.of(snapshot)
    entries = list(filter(filters.for_snapshot(snapshot).accepts, corpus.entries()))
    if text:
        entries = [entry for entry in entries if _mentions(entry, text)]
    if untested:
        tested = Cases.of(snapshot).tested_ids()
        entries = [e for e in entries if e.id not in tested and e.is_live(snapshot.now)]
    key, descending = SORTS[sort]
    entries.sort(key=key, reverse=descending if order is None else order == "desc")
    if stale:
        live = (entry for entry in entries if entry.is_live(snapshot.now))
        entries = [entry for entry, _ in stale_entries(snapshot, live)]
    most = snapshot.config.dialect.list_limit if limit is None else limit or None
    page, omitted = cut(entries[offset:], most)
    rows = [_listing_row(snapshot, entry) for entry in page]
    warnings = corpus.warnings()
    if filters.has_period:
        warnings += dating_notices(snapshot)
        for row, entry in zip(rows, page, strict=True):
            row.occurred_at = date_of(snapshot, entry)
    return ListResult(rows, len(entries), omitted, warnings)


def preview(entry: Entry, most: int = PREVIEW_CHARS) -> str:
    """The entry in one short line."""
    return clip(entry.title or entry.content, most)


def _mentions(entry: Entry, text: str) -> bool:
    names = [entry.id, entry.subject, entry.title, *entry.tags, *entry.keywords, *entry.aliases]
    haystack = fold("\n".join([entry.content, *names]))
    return all(word in haystack for word in fold(text).split())


def _listing_row(snapshot: Snapshot, entry: Entry) -> Listed:
    stale = staleness_of(snapshot, entry)
    return Listed(
        id=entry.id,
        priority=entry.priority,
        status=entry.status,
        tags=entry.tags,
        source=entry.source,
        type=entry.type,
        path=snapshot.workspace.display_path(entry.path),
        preview=preview(entry),
        kind=entry.kind,
        pinned=entry.pinned,
        expired=entry.is_expired(snapshot.now),
        stale=bool(stale.causes),
        stale_reason=stale.reason,
        contradicted=stale.contradicted,
        needs_review=entry.needs_review,
    )
