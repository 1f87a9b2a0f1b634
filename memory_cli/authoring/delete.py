"""Remove entries for good, with their tests, their pending reviews and what points to them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_cli.authoring import editing
from memory_cli.authoring.edges import remove_edges_to
from memory_cli.browse.selection import find_entries, select
from memory_cli.git import compare
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import history_of
from memory_cli.results import Refused, UsageError, cut, plural
from memory_cli.search.filters import Filters
from memory_cli.store import layout, reading
from memory_cli.store.change import Change, WriteOptions, Written, open_change, require_writable
from memory_cli.store.entry import Entry
from memory_cli.store.review import read_reviews
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

_IDS_SHOWN = 100
_IDS_IN_A_MESSAGE = 5
_DAY_SECONDS = 86_400
# Asked about the entries that would go. It may raise Refused.
Confirm = Callable[[Sequence[Entry]], bool]


class Selection(NamedTuple):
    ids: Sequence[str] = ()
    match: str | None = None
    tier: str | None = None
    tags: Sequence[str] = ()
    older_than_days: int | None = None


@dataclass
class DeleteResult(Written):
    status: str
    count: int
    deleted: list[str]
    tests_deleted: int = 0
    reviews_deleted: list[str] = field(default_factory=list)
    # The entries that lost an edge.
    unlinked: list[str] = field(default_factory=list)
    omitted: int = 0


def delete(
    workspace: Workspace, selection: Selection, write: WriteOptions, confirm: Confirm | None = None
) -> DeleteResult:
    """`confirm` is asked before the lock is taken, and nothing that it did not see is deleted."""
    _validate_selection(selection)
    agreed = None
    if confirm and not write.dry_run:
        require_writable(workspace)
        proposed = reading.read(workspace, lambda snapshot: _select_entries(snapshot, selection))
        if proposed and not confirm(proposed):
            raise Refused("cancelled", "Nothing was deleted.")
        agreed = {entry.path for entry in proposed}
    with open_change(workspace, write) as change:
        entries = _select_entries(change.before, selection)
        return _remove(change, [e for e in entries if agreed is None or e.path in agreed])


def list_ids(entries: Sequence[Entry]) -> str:
    ids, more = cut([entry.id for entry in entries], _IDS_IN_A_MESSAGE)
    return ", ".join(ids) + (f" and {more:,} more" if more else "")


def _validate_selection(selection: Selection) -> None:
    if bool(selection.ids) + (selection.match is not None) + bool(selection.tier) != 1:
        raise UsageError("Say what to delete with one of these: ids, --match or --tier.")
    if not selection.tier and (selection.tags or selection.older_than_days is not None):
        raise UsageError("--tag and --older-than narrow --tier, so give that too.")


def _select_entries(snapshot: Snapshot, selection: Selection) -> list[Entry]:
    corpus = Corpus.of(snapshot)
    if selection.ids:
        return find_entries(snapshot, selection.ids)
    if selection.match is not None:
        return [select(snapshot, None, selection.match)]
    filters = Filters(tier=selection.tier, tags=selection.tags).normalize()
    entries = list(filter(filters.accepts, corpus.entries()))
    days = selection.older_than_days
    return entries if days is None else _older_than(snapshot, entries, days)


def _older_than(snapshot: Snapshot, entries: list[Entry], days: int) -> list[Entry]:
    """The entries last committed over `days` ago. One with uncommitted edits counts as new."""
    workspace = snapshot.workspace
    repository = workspace.require_git("--older-than")
    history = history_of(snapshot)
    folders = map(workspace.repository_path, (layout.MEMORIES, snapshot.config["pages.dir"]))
    edited = compare.uncommitted_paths(repository, *folders)

    def is_old(entry: Entry) -> bool:
        path = workspace.repository_path(entry.path)
        last = None if path in edited else history.last_commit(path)
        return last is not None and (snapshot.now - last.date).total_seconds() > days * _DAY_SECONDS

    return list(filter(is_old, entries))


def _remove(change: Change, entries: list[Entry]) -> DeleteResult:
    corpus, cases = Corpus.of(change.before), Cases.of(change.before)
    paths = {entry.path for entry in entries}
    # Where two files claim one id, its tests and edges stay with the file that stays.
    vanishing = [
        entry
        for entry in entries
        if all(twin.path in paths for twin in corpus.like(entry.id) if twin.id == entry.id)
    ]
    unlinked = {source for entry in vanishing for source in remove_edges_to(change, entry)}
    tests = {case.path for entry in vanishing for case in cases.for_entry(entry.id)}
    change.write_all(dict.fromkeys(paths | tests))
    vanished = {entry.id for entry in vanishing}
    _remove_exclusions(change, vanished)
    reviews = _remove_reviews(change, vanished)
    change.warnings += corpus.twin_warnings(entries)
    gone = set(map(change.workspace.display_path, paths))
    change.warnings = [notice for notice in change.warnings if notice.path not in gone]
    ids = [entry.id for entry in entries]
    subject = ids[0] if len(ids) == 1 else plural(len(ids), "entry", "entries")
    listed, omitted = cut(ids, _IDS_SHOWN)
    return DeleteResult(
        status="deleted" if ids else "nothing_to_delete",
        count=len(ids),
        deleted=listed,
        tests_deleted=len(tests),
        reviews_deleted=reviews,
        unlinked=sorted(unlinked.difference(ids)),
        omitted=omitted,
        **vars(change.apply(f"Delete {subject}", checkpoint=True)),
    )


def _remove_exclusions(change: Change, ids: set[str]) -> None:
    """Take the ids out of `must_not_return`, or they would forbid the next entry to use one."""
    cases = Cases.of(change.before)
    forbidding = {case.path: case for gone in ids for case in cases.that_forbid(gone)}
    for path, case in forbidding.items():
        if case.memory_id not in ids:
            kept = [other for other in case.must_not_return if other not in ids]
            editing.patch_json(change, path, {"must_not_return": kept or None})


def _remove_reviews(change: Change, ids: set[str]) -> list[str]:
    """Remove the pending reviews of these entries. Decided ones stay, as a record."""
    removed = []
    for review in read_reviews(change.before)[0]:
        if review.status != "pending":
            continue
        replaced = review.proposed.get("supersedes")
        if review.memory_id in ids:
            change.remove(review.path)
            removed.append(review.id)
        elif isinstance(replaced, list):
            # It could not be applied while it names one of them.
            kept = [other for other in replaced if str(other) not in ids]
            if kept != replaced:
                proposed = review.proposed | {"supersedes": kept}
                editing.patch_json(change, review.path, {"proposed": proposed})
    return removed
