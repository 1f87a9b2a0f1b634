"""Take an entry out of search, and bring it back."""

from memory_cli.advice import Advice, Argument
from memory_cli.authoring import editing
from memory_cli.authoring.add import with_force
from memory_cli.authoring.editing import EditResult
from memory_cli.authoring.proof import prove
from memory_cli.browse.selection import select
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.fields import fields_of
from memory_cli.results import Json, Refused
from memory_cli.store.change import Change, WriteOptions, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.workspace import Workspace


def retire(
    workspace: Workspace,
    entry_id: str | None,
    write: WriteOptions,
    *,
    reason: str | None = None,
    match: str | None = None,
) -> EditResult:
    with open_change(workspace, write) as change:
        entry = select(change.before, entry_id, match)
        previous = editing.retire_in(change, entry, reason)
        # An earlier reason, or a `status` that a page's author used for something else.
        lost = {name: old for name, old in previous.items() if old not in (None, "active")}
        path = editing.absolute_path(change, entry.path)
        change.warnings += Corpus.of(change.before).twin_warnings([entry])
        written = change.apply(f"Retire {entry.id}")
        return EditResult("retired", entry.id, path, lost, **vars(written))


def restore(
    workspace: Workspace,
    entry_id: str | None,
    write: WriteOptions,
    *,
    match: str | None = None,
    at: str | None = None,
) -> EditResult:
    """Undo `retire`, or go back to the version in the commit `at`.

    An undo is not refused for what the checks find: that comes back as warnings.
    """
    with open_change(workspace, with_force(write)) as change:
        if at is None:
            entry, previous = _revive(change, entry_id, match)
            message = f"Restore {entry.id}"
        else:
            from memory_cli.authoring.old_version import bring_back

            entry, previous, commit = bring_back(change, entry_id, match, at)
            message = f"Restore {entry.id} as of {commit[:8]}"
        _warn_if_superseded(change, entry)
        prove(change, change.before, entry.id)
        overwrites = at is not None and any(map(change.before.read, change.edits))
        written = change.apply(message, checkpoint=overwrites, verbatim=at is not None)
        path = editing.absolute_path(change, entry.path)
        return EditResult("restored", entry.id, path, previous, **vars(written))


def _revive(change: Change, entry_id: str | None, match: str | None) -> tuple[Entry, Json]:
    try:
        entry = select(change.before, entry_id, match)
    except Refused as refusal:
        if refusal.code == "not_found" and entry_id:
            hint = "If it was deleted, `history` finds a commit to give to {}."
            refusal.advise(Advice(hint, Argument("at")))
        raise
    undone: Json = {"expires_at": None} if entry.is_expired(change.before.now) else {}
    if entry.status == "retired":
        former = fields_of(entry.path, change.before.read(entry.path)).get("former_status")
        undone |= dict.fromkeys(editing.RETIREMENT) | {"status": former}
    return entry, editing.patch_memory(change, entry, undone)


def _warn_if_superseded(change: Change, entry: Entry) -> None:
    for other in Corpus.of(change.after).successors_of(entry.id):
        if other.is_live(change.after.now):
            change.warn("superseded", entry.path, f"{other.id} supersedes it, and is active.")
