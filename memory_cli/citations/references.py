"""Whether the things that a memory's text names, as noted in `references`, are still there."""

import re
from collections.abc import Iterator
from contextlib import suppress

from memory_cli.citations.checker import checker_of
from memory_cli.citations.code import Code, StoredCode
from memory_cli.citations.states import StaleCause
from memory_cli.git.deadline import OutOfTime, optional_work
from memory_cli.results import Refused
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


def reference_causes(snapshot: Snapshot, entry: Entry) -> Iterator[StaleCause]:
    """What this checkout may not read, or has no time to, is not held against the entry."""
    for note in entry.references:
        reason = None
        with suppress(OutOfTime, Refused), optional_work():
            reason = _why_gone(snapshot, note)
        if reason:
            yield StaleCause(note, note, reason)


def _why_gone(snapshot: Snapshot, note: str) -> str | None:
    code = checker_of(snapshot).code
    path, _, name = note.partition("::")
    if _has_name(code, path, name) if name else _has_path(code, path):
        return None
    from memory_cli.citations.visibility import why_unseen
    from memory_cli.provenance.renames import renamed_to

    new = None if _has_path(code, path) else renamed_to(snapshot, path)
    is_seen = _has_path(code, new or path)
    if not code.is_allowed(path) or (not is_seen and why_unseen(snapshot, path)):
        return None
    if not name:
        return f"it names {path}, which is " + (f"now {new}" if new else "gone")
    if any(_has_name(code, other, name) for other in _code_files_with(code, name.split()[-1])):
        return None
    command = re.sub("^(npm|uv) ", r"\1 run ", name)
    return f"it names {command}, which is gone from {path}"


def _has_path(code: Code, path: str) -> bool:
    if code.exists(path):
        return True
    if not isinstance(code, StoredCode):
        return False
    return any(file.startswith(f"{path}/") for file in code.blobs) or _is_stored_link(code, path)


def _is_stored_link(code: StoredCode, path: str) -> bool:
    """`blobs` leaves out symbolic links, such as a CLAUDE.md that leads to AGENTS.md."""
    return (
        code.repository.attempt("cat-file", "-e", f"{code.commit or ':0'}:{path}").returncode == 0
    )


def _has_name(code: Code, path: str, name: str) -> bool:
    text = (code.read(path) or b"").decode("utf-8-sig", "replace")
    runner, _, word = name.rpartition(" ")
    if not runner:
        return re.search(rf"{re.escape(word)}(?<!\w{re.escape(word)})(?!\w)", text) is not None
    from memory_cli.references.targets import RUNNERS, defines, runners_of

    return bool(text) and runner in runners_of(path) and defines(RUNNERS[runner].parse(text), word)


def _code_files_with(code: Code, word: str) -> list[str]:
    from memory_cli.git.changes import files_with_word
    from memory_cli.references.tree import is_code

    repository = code.workspace.require_git("Looking for a name")
    commit = code.commit if isinstance(code, StoredCode) else None
    paths = files_with_word(repository, word, commit, staged=isinstance(code, StoredCode))
    return list(filter(is_code, paths))
