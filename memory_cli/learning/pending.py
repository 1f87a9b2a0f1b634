"""The transcripts that wait to be learned from, and the last failure to do so.

This is local state, which the hook writes at the end of a session, so it imports little.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_cli.context.sessions.state import prune, state_file
from memory_cli.results import Json
from memory_cli.store.local_state import load_cache, replace_file, save_cache
from memory_cli.store.workspace import Workspace, is_store, store_in, stores_around

_KIND = "pending"


class LearningFailure(NamedTuple):
    at: str
    message: str


def note_pending(workspace: Workspace, transcript: Path) -> None:
    """It goes to the end of the queue."""
    if note := _note_of(workspace, transcript):
        prune(workspace, _KIND)
        save_cache(note, os.fsencode(f"{os.path.realpath(transcript)}\0{workspace.root}"))


def save_transcript(workspace: Workspace, session: str, record: Json) -> Path | None:
    """For a client that keeps no file of a session."""
    if path := state_file(workspace, "transcript", session):
        prune(workspace, "transcript")
        replace_file(path, json.dumps(record).encode())
    return path


def clear_pending(workspace: Workspace, transcript: Path) -> None:
    if note := _note_of(workspace, transcript):
        with suppress(OSError):
            note.unlink()


def is_pending(workspace: Workspace, transcript: Path) -> bool:
    return bool((note := _note_of(workspace, transcript)) and note.exists())


def list_pending(workspace: Workspace) -> list[Path]:
    """Oldest first, without those that their client has deleted.

    A lesson belongs on the branch that taught it, so a session waits for its own work tree for as
    long as that exists.
    """
    found = []
    for note in workspace.log_dir.glob(f"{_KIND}-*") if workspace.log_dir else ():
        with suppress(OSError):
            path, _, store = os.fsdecode(load_cache(note) or b"").partition("\0")
            is_ours = Path(store) == workspace.root or not is_store(Path(store))
            if is_ours and not note.suffix and os.path.isfile(path):
                found.append((note.stat().st_mtime_ns, Path(path)))
    return [path for _, path in sorted(found)]


def save_failure(workspace: Workspace, message: str | None) -> None:
    """None says that the last run went well."""
    if workspace.log_dir:
        failure = message and LearningFailure(workspace.now.isoformat(), message)
        save_cache(workspace.log_dir / "learning-failure", json.dumps(failure).encode())


def last_failure(workspace: Workspace) -> LearningFailure | None:
    saved = workspace.log_dir and load_cache(workspace.log_dir / "learning-failure")
    fields = json.loads(saved or "null")
    return LearningFailure(*fields) if fields else None


def retrospective_command(workspace: Workspace, source: str, folder: Path = Path()) -> str:
    """To run in `folder` or at the top of the project. `source` is a quoted path or `--pending`."""
    import shlex

    command = f"memory-cli retrospective run {source}"
    if workspace.is_personal:
        return f"{command} --user"
    top = workspace.boundary
    is_found = store_in(top) == workspace.root and not any(
        root != workspace.root for root in stores_around(folder.resolve(), top)
    )
    return command if is_found else f"{command} --store {shlex.quote(str(workspace.root))}"


def _note_of(workspace: Workspace, transcript: Path) -> Path | None:
    return state_file(workspace, _KIND, os.path.realpath(transcript))
