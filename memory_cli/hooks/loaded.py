"""The instruction files that a client reads by itself, so that the hook does not repeat them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_cli.context.sessions.state import SentItems, digest
from memory_cli.results import Refused
from memory_cli.store.decoding import Unreadable, decode
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


class _Loading(NamedTuple):
    # Read in each folder from the top down to where the agent works.
    names: tuple[str, ...]
    # Read in such a folder only if none of `names` is there.
    fallback: tuple[str, ...] = ()
    # Where its rules are. One with a scope is read when the agent touches a file in that.
    rules: str | None = None
    follows_includes: bool = False
    # Whether it also reads `names` in the folders above a file that the agent touches.
    reads_nested: bool = False
    # Whether one of `names` where the agent works, or above, turns `fallback` off everywhere.
    has_one_kind: bool = False
    # It reads no further than this in all of its files together.
    most_bytes: int | None = None


_CLIENTS = {
    "claude": _Loading(
        ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
        ("AGENTS.md", ".claude/AGENTS.md"),
        ".claude/rules/",
        follows_includes=True,
        reads_nested=True,
        has_one_kind=True,
    ),
    "codex": _Loading(("AGENTS.override.md",), ("AGENTS.md",), most_bytes=32 * 1024),
    "cursor": _Loading(("AGENTS.md", ".cursorrules"), rules=".cursor/rules/", reads_nested=True),
    "gemini": _Loading(("GEMINI.md",), follows_includes=True, reads_nested=True),
    "copilot": _Loading(
        ("AGENTS.md", ".github/copilot-instructions.md"), rules=".github/instructions/"
    ),
    "opencode": _Loading(("AGENTS.md",), ("CLAUDE.md",)),
}
_INCLUDE_LEVELS = 4


class LoadedInstructions:
    """`touched` are the files of the event, and `sent` keeps what they made the client load."""

    def __init__(
        self, client: str, folder: Path, sent: SentItems, touched: Sequence[str] = ()
    ) -> None:
        self._client, self._folder, self._sent, self._touched = client, folder, sent, touched
        self._digests: set[str] | None = None

    def has(self, snapshot: Snapshot, entry: Entry) -> bool:
        """By the words: a memory that was reworded is news, and one from a twin file is not."""
        if not entry.source or self._client not in _CLIENTS or snapshot.workspace.is_personal:
            return False
        from memory_cli.statements import text_digest

        if self._digests is None:
            self._digests = self._standing_digests(snapshot)
        words, key = text_digest(entry.content), digest("loaded", entry.source)
        if words in self._digests:
            return True
        if self._touched and entry.applies_to and self._loads_on_touch(snapshot, entry.source):
            self._sent.add([key])
        is_loaded = key in self._sent.keys or self._is_standing_rule(snapshot, entry)
        return is_loaded and words in _digests_in(snapshot, [entry.source])

    def _standing_digests(self, snapshot: Snapshot) -> set[str]:
        from memory_cli.citations.imported import statement_digests

        files = self._files_in(snapshot, self._standing_folders(snapshot))
        room = _CLIENTS[self._client].most_bytes
        if room is None:
            return _digests_in(snapshot, files)
        for number, file in enumerate(files):
            data = _text_of(snapshot, file).encode()
            if len(data) > room:
                lines = data[: data.rfind(b"\n", 0, room) + 1]
                start = statement_digests(snapshot, f"{file}#start", lines)
                return _digests_in(snapshot, files[:number]) | start
            room -= len(data)
        return _digests_in(snapshot, files)

    def _standing_folders(self, snapshot: Snapshot) -> list[Path]:
        top, here = snapshot.workspace.boundary, self._folder.resolve()
        inside = here.relative_to(top) if here.is_relative_to(top) else Path()
        return [*reversed(inside.parents), inside]

    def _loads_on_touch(self, snapshot: Snapshot, source: str) -> bool:
        """For a memory whose scope has a touched file."""
        loading = _CLIENTS[self._client]
        if loading.rules and source.startswith(loading.rules):
            return True
        folders = {folder for file in self._touched for folder in Path(file).parents}
        return loading.reads_nested and source in self._files_in(snapshot, list(folders))

    def _is_standing_rule(self, snapshot: Snapshot, entry: Entry) -> bool:
        rules, source = _CLIENTS[self._client].rules, entry.source or ""
        if not rules or entry.applies_to or not source.startswith(rules):
            return False
        # Other clients leave a rule with no scope for the agent or the user to ask for.
        always = r"""(?m)^(?:alwaysApply: *true|applyTo: *["']?\*\*)"""
        return self._client == "claude" or bool(re.search(always, _text_of(snapshot, source)))

    def _files_in(self, snapshot: Snapshot, folders: list[Path]) -> list[str]:
        from memory_cli.references.instruction_files import included_names

        loading = _CLIENTS[self._client]
        is_turned_off = loading.has_one_kind and any(
            any(_existing_files(snapshot, folder.as_posix(), loading.names))
            for folder in self._standing_folders(snapshot)
        )
        fallback = () if is_turned_off else loading.fallback
        files: list[str] = []
        for folder in folders:
            own = list(_existing_files(snapshot, folder.as_posix(), loading.names))
            files += own or _existing_files(snapshot, folder.as_posix(), fallback)
        latest = files
        for _ in range(_INCLUDE_LEVELS if loading.follows_includes else 0):
            named = {
                posixpath.join(posixpath.dirname(file), name)
                for file in latest
                for name in included_names(_text_of(snapshot, file))
            }
            latest = [
                file for file in _existing_files(snapshot, ".", list(named)) if file not in files
            ]
            files = files + latest
        return files


def _existing_files(snapshot: Snapshot, folder: str, names: Sequence[str]) -> Iterator[str]:
    """With links followed."""
    from memory_cli.citations.checker import checker_of

    code = checker_of(snapshot).code
    for path in (posixpath.join(folder, name) for name in names):
        with suppress(Refused):
            if code.exists(path):
                yield code.resolve(path)


def _text_of(snapshot: Snapshot, path: str) -> str:
    from memory_cli.citations.checker import checker_of

    with suppress(Refused, Unreadable):
        return decode(checker_of(snapshot).code.read(path) or b"")
    return ""


def _digests_in(snapshot: Snapshot, paths: list[str]) -> set[str]:
    from memory_cli.citations.imported import source_state

    states = [source_state(snapshot, path) for path in paths]
    return {each for state in states if state for each in state.digests}
