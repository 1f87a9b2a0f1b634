"""Bring back an entry, and its test, as a commit had them."""

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring import editing
from memory_cli.browse.history import default_path, version_in
from memory_cli.browse.selection import named_entry, select
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.fields import changed_fields, fields_of
from memory_cli.results import Json, Refused
from memory_cli.store import layout
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot


def bring_back(
    change: Change, entry_id: str | None, match: str | None, revision: str
) -> tuple[Entry, Json, str]:
    """The entry as it is after this, the values that it lost, and the commit's id.

    An entry that was renamed keeps today's name, since that is what others link to.
    """
    now, then = change.before, Revision.at(change.workspace, revision)
    if entry_id is None or match is not None:
        entry_id = _matching_id(now, then, entry_id, match)
    elif not Corpus.of(then).get(entry_id) and (named := named_entry(now, entry_id)):
        entry_id = named.id
    current, old = Corpus.of(now).get(entry_id), version_in(then, now, entry_id)
    if old is None:
        raise Refused(
            "not_found",
            f"'{revision}' has no entry '{entry_id}'. `memory-cli history` lists its commits.",
            status="not_found",
            id=entry_id,
        )
    path = current.path if current else _restore_path(change, old, entry_id)
    change.write(path, then.read(old.path))
    if old.id != entry_id and not old.is_page:
        editing.patch_json(change, path, {"id": entry_id})
    _bring_back_tests(change, then, old.id, entry_id)
    entry = Corpus.of(change.after).require(entry_id)
    if not entry.is_live(now.now):
        advice = Advice("`restore` with no {} makes it active.", Argument("at"))
        message = with_advice("That version is retired or has expired.", [advice])
        change.warn("not_live", path, message)
    was, restored = (fields_of(path, side.read(path)) for side in (now, change.after))
    previous = {name: was.get(name) for name in changed_fields(was, restored)} if was else {}
    return entry, previous, then.commit or ""


def _matching_id(now: Snapshot, then: Snapshot, entry_id: str | None, match: str | None) -> str:
    try:
        return select(now, entry_id, match).id
    except Refused as refusal:
        if refusal.code != "not_found":
            raise
        return select(then, entry_id, match).id


def _restore_path(change: Change, old: Entry, entry_id: str) -> str:
    """Where to write an entry that is gone, or whose file can no longer be read."""
    if twins := Corpus.of(change.before).like(entry_id):
        raise Refused(
            "exists",
            f"'{entry_id}' would differ from '{twins[0].id}' only in case or Unicode form. "
            "Rename or delete that one first.",
            id=twins[0].id,
        )
    path = default_path(change.before, entry_id) if old.is_page or old.id != entry_id else old.path
    holder = None if old.is_page else fields_of(path, change.before.read(path)).get("id")
    return path if holder in (None, entry_id) else editing.free_path(change, path)


def _bring_back_tests(change: Change, then: Snapshot, old_id: str, entry_id: str) -> None:
    """Restore the old test, which fits the old wording. If there was none, today's stays."""
    places = [case.path for case in Cases.of(change.before).for_entry(entry_id)]
    for case in Cases.of(then).for_entry(old_id):
        path = case.path if old_id == entry_id else layout.test_case_path(entry_id)
        if places:
            path = places.pop(places.index(path) if path in places else 0)
        elif fields_of(path, change.after.read(path)).get("memory_id"):
            path = editing.free_path(change, path)
        change.write(path, then.read(case.path))
        editing.patch_json(change, path, {"memory_id": entry_id})
