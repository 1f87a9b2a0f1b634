"""List and show what waits for a person: proposals, and flags that came with none."""

from dataclasses import dataclass, field
from difflib import unified_diff

from memory_cli.browse.selection import named_entry
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Notice, Refused, cut, nearest
from memory_cli.reviews.dossier import code_diff
from memory_cli.store import json_edit, usage
from memory_cli.store.activity import ids_in
from memory_cli.store.decoding import parse_object
from memory_cli.store.entry import Entry
from memory_cli.store.review import Review, base_digest, read_reviews
from memory_cli.store.snapshot import Snapshot

LISTED = 100


@dataclass
class ReviewRow:
    id: str
    memory_id: str
    # correction, replacement, or flag for a `needs_review` that has no proposal
    kind: str
    status: str
    reasons: list[str]
    path: str
    # The memory has changed since, so the proposal can only be rejected.
    outdated: bool = False


@dataclass
class ReviewList:
    reviews: list[ReviewRow]
    # The logged checks of this clone, newest first, as {id, outcome, at}.
    checks: list[Json] = field(default_factory=list)
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


@dataclass(kw_only=True)
class ShownReview(ReviewRow):
    diff: str
    # The text, where there is no diff: a bare flag, or a correction that is applied.
    content: str | None = None
    # While it is pending: how the cited code has changed.
    code_diff: str | None = None
    proposed: Json | None = None
    verdict: Json | None = None
    note: str | None = None


def list_reviews(
    snapshot: Snapshot, *, everything: bool = False, limit: int | None = LISTED
) -> ReviewList:
    """`everything` adds the decided reviews and the logged checks."""
    reviews, notices = snapshot.memoize(read_reviews)
    pending = [review for review in reviews if review.status == "pending"]
    proposed_for = {review.memory_id for review in pending}
    flagged = [
        _flag_row(snapshot, entry)
        for entry in Corpus.of(snapshot).with_facet("needs_review")
        if entry.is_live(snapshot.now) and entry.id not in proposed_for
    ]
    decided = [review for review in reviews if everything and review.status != "pending"]
    rows = [*(_row(snapshot, r) for r in pending), *flagged, *(_row(snapshot, r) for r in decided)]
    checks = [
        {"id": entry_id, "outcome": event.get("outcome"), "at": event["at"]}
        for event in (usage.events(snapshot.workspace, "checked") if everything else ())
        for entry_id in ids_in(event)
    ]
    (rows, more_rows), (checks, more_checks) = cut(rows, limit), cut(checks[::-1], limit)
    warnings = list(map(snapshot.workspace.shown_notice, notices))
    return ReviewList(rows, checks, more_rows + more_checks, warnings)


def show_review(snapshot: Snapshot, name: str) -> ShownReview:
    found = find_review(snapshot, name)
    if isinstance(found, Entry):
        row, code = _flag_row(snapshot, found), code_diff(snapshot, found) or None
        return ShownReview(**vars(row), diff="", content=found.content, code_diff=code)
    entry = Corpus.of(snapshot).get(found.memory_id)
    diff = _diff(snapshot, found, entry)
    code = code_diff(snapshot, entry) if entry and found.status == "pending" else None
    return ShownReview(
        **vars(_row(snapshot, found)),
        diff=diff,
        content=None if diff else found.proposed.get("content"),
        code_diff=code or None,
        proposed=found.proposed,
        verdict=found.verdict,
        note=found.note,
    )


def find_review(snapshot: Snapshot, name: str) -> Review | Entry:
    """The review with this id. For an entry's id: its pending review, else the flagged entry."""
    reviews, notices = snapshot.memoize(read_reviews)
    entry = named_entry(snapshot, name)
    wanted = (entry.id if entry else name, "pending")
    found = [review for review in reviews if review.id == name] or [
        review for review in reviews if (review.memory_id, review.status) == wanted
    ]
    if len(found) > 1:
        ids = [review.id for review in found]
        message = f"{name} has several reviews. Name one of {', '.join(ids)}."
        raise Refused("ambiguous", message, status="ambiguous", ids=ids)
    if found:
        return found[0]
    if entry and entry.needs_review:
        return entry
    message = f"Nothing waits for review under '{name}'."
    for notice in notices:
        if notice.path.endswith(f"/{name}.json"):
            message += f" {snapshot.workspace.display_path(notice.path)}: {notice.message}"
    meant = nearest(name, [review.id for review in reviews if review.status == "pending"])
    message += (
        f" Did you mean '{meant}'?" if meant else " `memory-cli review list` shows what does."
    )
    raise Refused("not_found", message, status="not_found", id=name)


def is_outdated(snapshot: Snapshot, review: Review) -> bool:
    entry = Corpus.of(snapshot).get(review.memory_id)
    return entry is None or base_digest(snapshot, entry) != review.base


def _row(snapshot: Snapshot, review: Review) -> ReviewRow:
    outdated = review.status == "pending" and is_outdated(snapshot, review)
    path = snapshot.workspace.display_path(review.path)
    return ReviewRow(
        review.id, review.memory_id, review.kind, review.status, review.reasons, path, outdated
    )


def _flag_row(snapshot: Snapshot, entry: Entry) -> ReviewRow:
    path = snapshot.workspace.display_path(entry.path)
    return ReviewRow(entry.id, entry.id, "flag", "pending", [entry.needs_review or ""], path)


def _diff(snapshot: Snapshot, review: Review, entry: Entry | None) -> str:
    """A diff of every proposed field, so that nothing is applied unseen."""
    data = snapshot.read(entry.path) if entry and not entry.is_page else None
    old = parse_object(data) if data else {}
    old.pop("needs_review", None)
    merged = old | review.proposed if review.kind == "correction" else review.proposed
    new = {name: merged[name] for name in [*old, *merged] if merged.get(name) is not None}
    before, after = (json_edit.dump(side).decode().split("\n")[:-1] for side in (old, new))
    return "\n".join(unified_diff(before, after, review.memory_id, "proposed", lineterm=""))
