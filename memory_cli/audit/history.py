"""A stretch of history, arranged for the audit's questions."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from memory_cli.git import changes
from memory_cli.git.changes import ON_DISK, PathChange
from memory_cli.references.instruction_files import is_instruction_file
from memory_cli.references.targets import runners_of
from memory_cli.references.tree import PathSet, Tree, stream_blobs

K = TypeVar("K")


class Removal(NamedTuple):
    # None if it is not committed yet.
    commit: str | None
    # The path that is gone, or the file that defined the name.
    path: str
    # What to write instead, if it was renamed.
    new_name: str | None
    # Whether it was still there when a document first named it.
    was_true: bool
    age: int
    was_only_in_tests: bool = False
    # Whether the line that names it was written, or edited, when it had gone.
    is_line_newer: bool = False


class ManifestChange(NamedTuple):
    change: PathChange
    old: str
    new: str
    removed_lines: str


class ChangeLog:
    """All of it, or what came after `since`. Git is asked only when something is needed."""

    def __init__(self, tree: Tree, documents: Iterable[str], since: str | None = None) -> None:
        self.tree = tree
        self.since = since
        self.has_blobs = since == tree.head or not changes.is_partial(tree.repository)
        self._document_names = set(map(posixpath.basename, documents))
        self._manifests: dict[object, list[ManifestChange]] = {}
        self._renames: dict[str | None, dict[str, str]] = {}

    @cached_property
    def changes(self) -> list[PathChange]:
        """Newest first."""
        if self.tree.head in (None, self.since):
            return self.tree.changes
        revisions = f"{self.since}..HEAD" if self.since else "HEAD"
        return self.tree.changes + changes.committed_changes(self.tree.repository, revisions)

    @cached_property
    def by_path(self) -> dict[str, list[PathChange]]:
        return _group_by_key((change.path, change) for change in self.changes)

    @cached_property
    def by_commit(self) -> dict[str | None, list[PathChange]]:
        return _group_by_key((change.commit, change) for change in self.changes)

    @cached_property
    def deletions(self) -> dict[str, PathChange]:
        """The last deletion of each file that is not there now."""
        deleted = (c for c in reversed(self.changes) if not c.new and c.path not in self.tree.blobs)
        return {change.path: change for change in deleted}

    @cached_property
    def deleted(self) -> PathSet:
        return PathSet(self.deletions)

    def renames(self, commit: str | None) -> dict[str, str]:
        if commit not in self._renames:
            self._renames[commit] = changes.renames_in(self.tree.repository, commit, self.has_blobs)
        return self._renames[commit]

    def removal(self, change: PathChange, name: str, new_name: str | None = None) -> Removal:
        was_true = change.age < self.first_mention(name)
        return Removal(change.commit, change.path, new_name, was_true, change.age)

    def line_age(self, line: str) -> int | None:
        """Of the first document to have this very line."""
        return None if self.since else self._line_ages.get(line.encode(errors="replace").strip())

    @cached_property
    def _line_ages(self) -> dict[bytes, int]:
        added = reversed(self._added_lines)
        return {line.strip(): age for age, text in added for line in text.split(b"\n")}

    def first_mention(self, name: str) -> int:
        """The age of the first document to have `name`. Blame would give a later edit."""
        if self.since:
            return len(self.changes) + 1
        wanted = name.encode(errors="replace")
        return next((age for age, text in self._added_lines if wanted in text), 0)

    def last_mention(self, name: str) -> int:
        wanted, added = name.encode(errors="replace"), [] if self.since else self._added_lines
        return next((age for age, text in reversed(added) if wanted in text), 0)

    @cached_property
    def _added_lines(self) -> list[tuple[int, bytes]]:
        """The lines that each version of a document was the first to have, oldest first."""
        versions = [
            change
            for path, its_changes in self.by_path.items()
            if path.rpartition("/")[2] in self._document_names or is_instruction_file(path)
            for change in its_changes
            if change.commit and change.new and self.has_blobs
        ]
        texts = dict(self.read(versions, "new"))
        seen: set[bytes] = set()
        added = []
        for change in sorted(versions, key=lambda change: -change.age):
            lines = set(texts.get(change.new, b"").split(b"\n")) - seen
            seen |= lines
            added.append((change.age, b"\n".join(lines)))
        return added

    def manifest_versions(
        self, runner: str, folders: tuple[str, ...] | None
    ) -> list[ManifestChange]:
        """Changes to a runner's files in these folders or in any, newest first, with texts."""
        if (runner, folders) not in self._manifests:
            paths = {path for path, runners in self._runners.items() if runner in runners}
            paths = {p for p in paths if folders is None or posixpath.dirname(p) in folders}
            wanted = [change for change in self.changes if change.old and change.path in paths]
            texts = zip(wanted, self.texts(wanted), strict=True)
            self._manifests[runner, folders] = [
                ManifestChange(c, old, new, "\n".join({*old.split("\n")} - {*new.split("\n")}))
                for c, (old, new) in texts
            ]
        return self._manifests[runner, folders]

    @cached_property
    def _runners(self) -> dict[str, list[str]]:
        return {path: runners for path in self.by_path if (runners := runners_of(path))}

    def last_drop(
        self, wanted: list[PathChange], has: Callable[[str], bool]
    ) -> tuple[PathChange, str, str] | None:
        """The first of `wanted` to remove what `has` looks for, with the text before and after."""
        for first in range(0, len(wanted), 200):
            batch = wanted[first : first + 200]
            for change, (old, new) in zip(batch, self.texts(batch), strict=True):
                if has(old) and not has(new):
                    return change, old, new
        return None

    def read(self, wanted: Iterable[PathChange], side: str) -> Iterator[tuple[str, bytes]]:
        """The "old" or the "new" content of these changes, by blob."""
        blobs = dict.fromkeys(getattr(change, side) for change in wanted)
        return stream_blobs(self.tree.repository, [b for b in blobs if b not in ("", ON_DISK)])

    def texts(self, wanted: list[PathChange]) -> list[tuple[str, str]]:
        """The text before and after each change."""
        sides = [*wanted, *(change._replace(old=change.new) for change in wanted)]
        stored = {blob: _as_text(data) for blob, data in self.read(sides, "old")}
        on_disk = dict(self.tree.read(change.path for change in wanted if change.new == ON_DISK))
        return [
            (
                stored.get(c.old, ""),
                _as_text(on_disk.get(c.path, b"")) if c.new == ON_DISK else stored.get(c.new, ""),
            )
            for c in wanted
        ]


def _as_text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace")


def _group_by_key(pairs: Iterable[tuple[K, PathChange]]) -> dict[K, list[PathChange]]:
    groups = defaultdict(list)
    for key, change in pairs:
        groups[key].append(change)
    return groups
