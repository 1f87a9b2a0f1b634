"""Whether the statement that a memory was imported from is still in its file."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from memory_cli import __version__
from memory_cli.citations.checker import checker_of
from memory_cli.citations.code import load_note, save_note
from memory_cli.citations.states import StaleCause
from memory_cli.git.deadline import OutOfTime, optional_work
from memory_cli.results import Json, Refused
from memory_cli.statements import DETACHED, followed_digest, text_digest
from memory_cli.store.decoding import Unreadable, decode_lossy
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


class SourceState(NamedTuple):
    # Where the file is now. None if it was deleted.
    path: str | None
    digests: frozenset[str] = frozenset()


def statement_causes(snapshot: Snapshot, entry: Entry) -> Iterator[StaleCause]:
    digest, source = followed_digest(entry), entry.source or ""
    if not entry.statement and _has_lost_unmarked_line(snapshot, entry, source):
        yield StaleCause(entry.id, source, loss_reason(source, is_deleted=False))
    state = source_state(snapshot, source) if digest else None
    if digest and state and state.digests.isdisjoint((digest, text_digest(entry.content))):
        yield StaleCause(
            entry.statement or digest, source, loss_reason(source, is_deleted=state.path is None)
        )


def _has_lost_unmarked_line(snapshot: Snapshot, entry: Entry, source: str) -> bool:
    """For what 0.1 imported. History is asked only once the file lacks the memory's words."""
    from memory_cli.references.instruction_files import is_instruction_file
    from memory_cli.statements import unmarked

    is_candidate = unmarked.may_be_imported(entry) and unmarked.has_imported_words(entry)
    if not (is_candidate and is_instruction_file(source)):
        return False
    code = checker_of(snapshot).code
    with suppress(OutOfTime, Refused), optional_work():
        if (data := code.read(source)) is None:
            if (state := source_state(snapshot, source)) is None:
                return False
            data = code.read(state.path) if state.path else None
        is_there = unmarked.stands_in(entry, decode_lossy(data or b""))
        return not is_there and bool(unmarked.once_stood_in(snapshot, entry, source))
    return False


def loss_reason(source: str, *, is_deleted: bool) -> str:
    if is_deleted:
        return f"it was imported from {source}, which is gone"
    return f"its line in {source} was changed or deleted"


def detach_if_lost(snapshot: Snapshot, entry: Entry) -> Json:
    """The patch for a memory that someone says still holds, whatever its source says now."""
    return {"statement": DETACHED} if any(statement_causes(snapshot, entry)) else {}


def source_state(snapshot: Snapshot, path: str) -> SourceState | None:
    """None if this checkout cannot tell, or has no time to."""
    known = snapshot.memoize(_known_states)
    if path not in known:
        known[path] = None
        with suppress(OutOfTime, Refused, Unreadable), optional_work():
            known[path] = _read_state(snapshot, path) or _state_of_missing(snapshot, path)
    return known[path]


def statement_digests(snapshot: Snapshot, path: str, data: bytes) -> frozenset[str]:
    """Parsing takes longer than a search, so each version of a file is parsed once."""
    version = f"{__version__} {sha256(data).hexdigest()}"
    note = load_note(snapshot.workspace, "statements", path)
    if note.get("version") != version:
        from memory_cli.statements.document import parse_instructions

        found = parse_instructions(posixpath.basename(path), data).statements
        note = {"version": version, "digests": [text_digest(each.text) for each in found]}
        save_note(snapshot.workspace, "statements", path, note)
    return frozenset(note["digests"])


def _known_states(_: Snapshot) -> dict[str, SourceState | None]:
    return {}


def _read_state(snapshot: Snapshot, path: str) -> SourceState | None:
    data = checker_of(snapshot).code.read(path)
    return None if data is None else SourceState(path, statement_digests(snapshot, path, data))


def _state_of_missing(snapshot: Snapshot, path: str) -> SourceState | None:
    from memory_cli.citations.visibility import why_unseen
    from memory_cli.git.file_history import versions_of
    from memory_cli.provenance.renames import renamed_to
    from memory_cli.references.instruction_files import is_instruction_file

    repository = snapshot.workspace.repository
    if not repository or not checker_of(snapshot).code.is_allowed(path):
        return None
    if (new := renamed_to(snapshot, path)) and (state := _read_state(snapshot, new)):
        return state
    # A scratch file that was imported and thrown away says nothing against its memories.
    is_loss = is_instruction_file(path) or versions_of(repository, path)
    return SourceState(None) if is_loss and not why_unseen(snapshot, path) else None
