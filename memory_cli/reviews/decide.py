"""Apply or reject a review."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memory_cli.authoring import corrections, editing
from memory_cli.authoring.add import AddOptions, add_in
from memory_cli.authoring.candidate import read_given
from memory_cli.authoring.update import update_in
from memory_cli.citations.imported import detach_if_lost
from memory_cli.citations.remedies import stale_notice
from memory_cli.citations.renewal import renew, require_uncontradicted
from memory_cli.citations.staleness import staleness_of
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.reviews.listing import find_review, is_outdated
from memory_cli.store import usage
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.review import Review
from memory_cli.store.workspace import Workspace


@dataclass
class ReviewDecision(Written):
    status: str
    id: str
    memory_id: str
    # The memory that a replacement added, and those that it retired.
    added: str | None = None
    superseded: list[str] = field(default_factory=list)
    previous: Json = field(default_factory=dict)


def apply_review(
    workspace: Workspace, name: str, write: WriteOptions, *, must_include: Sequence[str] = ()
) -> ReviewDecision:
    """For a bare flag there is nothing to change, so this only anchors anew and clears it."""
    with open_change(workspace, write) as change:
        found = _require_pending(change, name)
        phrases = {"must_include": list(must_include)} if must_include else {}
        if isinstance(found, Entry):
            require_uncontradicted(change.before, found)
            decision = ReviewDecision("applied", found.id, found.id)
            patch = {
                "citations": _renew_citations(change, found, found.citations),
                "needs_review": None,
                **detach_if_lost(change.before, found),
            }
            decision.previous = editing.patch_memory(change, found, patch)
        else:
            decision = _apply(change, found, found.proposed | phrases)
        overwrites = decision.added == decision.memory_id
        written = change.apply(f"Apply review {decision.id}", checkpoint=overwrites)
    return _log_decision(workspace, decision, written)


def reject_review(
    workspace: Workspace, name: str, write: WriteOptions, *, note: str | None = None
) -> ReviewDecision:
    with open_change(workspace, write) as change:
        found = _require_pending(change, name)
        memory_id = found.memory_id if isinstance(found, Review) else found.id
        if isinstance(found, Review):
            editing.patch_json(change, found.path, {"status": "rejected", "note": note})
        if entry := Corpus.of(change.before).get(memory_id):
            editing.patch_memory(change, entry, {"needs_review": None})
            if (stale := staleness_of(change.before, entry)).causes:
                message = f"It is still stale: {stale_notice(entry, stale)}"
                change.warn("stale_citation", entry.path, message)
        written = change.apply(f"Reject review {found.id}")
    return _log_decision(workspace, ReviewDecision("rejected", found.id, memory_id), written)


def _require_pending(change: Change, name: str) -> Review | Entry:
    found = find_review(change.before, name)
    if isinstance(found, Review) and found.status != "pending":
        raise Refused("already_decided", f"{found.id} is {found.status} already.", id=found.id)
    return found


def _apply(change: Change, review: Review, proposed: Json) -> ReviewDecision:
    if is_outdated(change.before, review):
        raise Refused(
            "review_outdated",
            f"{review.memory_id} has changed or gone since this was proposed, so it is not "
            f"applied. Run `memory-cli review reject {review.id}`, and propose it anew if needed.",
            id=review.id,
        )
    entry = Corpus.of(change.before).require(review.memory_id)
    if corrections.is_from_code(review):
        _require_same_code(change, review, entry)
    decision = ReviewDecision("applied", review.id, entry.id)
    given = read_given(change.before, proposed, allow_secret="secret" in change.options.allow)
    own = entry.citations if review.kind == "correction" else []
    if citations := given.memory.get("citations", own):
        proposed = proposed | {"citations": _renew_citations(change, entry, citations)}
    editing.patch_memory(change, entry, {"needs_review": None})
    if review.kind == "correction":
        decision.previous = update_in(change, entry, proposed).previous
    else:
        same_id = proposed.get("id") == entry.id
        if not same_id:
            replaced = dict.fromkeys([entry.id, *given.links.get("supersedes", [])])
            proposed = proposed | {"supersedes": list(replaced)}
        added = add_in(change, proposed, AddOptions(force=same_id, untested=True, complete=True))
        decision.added, decision.superseded = added.id, added.superseded
        decision.previous = added.previous
    editing.patch_json(change, review.path, {"status": "applied"})
    return decision


def _require_same_code(change: Change, review: Review, entry: Entry) -> None:
    if corrections.reasons_for(staleness_of(change.before, entry)) != review.reasons:
        raise Refused(
            "review_outdated",
            f"The code that {entry.id} cites is not as it was when this was proposed, so it is "
            f"not applied. Run `memory-cli verify {entry.id}` for a new proposal.",
            id=review.id,
        )


def _renew_citations(
    change: Change, entry: Entry, citations: list[Citation | str]
) -> list[Citation | str] | None:
    renewal = renew(change.before, citations, stale=True)
    for _, reason in renewal.lost:
        change.warn("citation_dropped", entry.path, f"A citation was dropped: {reason}.")
    return renewal.kept or None


def _log_decision(
    workspace: Workspace, decision: ReviewDecision, written: Written
) -> ReviewDecision:
    if not written.dry_run:
        usage.record(workspace, "checked", ids=[decision.memory_id], outcome=decision.status)
    return replace(decision, **vars(written))
