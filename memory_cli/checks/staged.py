"""Compare what is about to be committed with its parents, so that only new faults count."""

from __future__ import annotations

import posixpath
from functools import cached_property

from memory_cli.git import compare
from memory_cli.git.hooks import commits_being_merged, staged_changes
from memory_cli.index.documents import is_entry_file
from memory_cli.results import Refused
from memory_cli.store import layout
from memory_cli.store.config import Config
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot, is_listed


class Staged:
    """Paths are relative to the store, so one outside it starts with `..`."""

    def __init__(self, snapshot: Snapshot, parent: str = "HEAD") -> None:
        self.snapshot = snapshot
        self._parent = parent
        self.repository = snapshot.workspace.require_git("--staged")
        self.changed = {store_path(snapshot, path) for path in staged_changes(self.repository)}

    @staticmethod
    def of(snapshot: Snapshot) -> Staged | None:
        """None unless the snapshot is the staging area."""
        is_staged = isinstance(snapshot, Revision) and snapshot.commit is None
        return snapshot.memoize(Staged) if is_staged else None

    @cached_property
    def head(self) -> Snapshot | None:
        return _readable_revision(self.snapshot, self._parent)

    @cached_property
    def merge_parents(self) -> list[Staged]:
        """The staging area compared with each commit that is being merged in, instead of HEAD."""
        return [Staged(self.snapshot, commit) for commit in commits_being_merged(self.repository)]

    @cached_property
    def touches_store(self) -> bool:
        return layout.CONFIG in self.changed or any(
            _is_store_file(self.snapshot.config, path) for path in self.changed
        )

    def old_path(self, path: str) -> str:
        """The name in `head` of a file that this commit may rename."""
        return self._renamed_from.get(path, path)

    @cached_property
    def _renamed_from(self) -> dict[str, str]:
        renames = compare.renames(self.repository, self._parent, staged=True).items()
        before = self.head or self.snapshot
        return {store_path(self.snapshot, new): store_path(before, old) for old, new in renames}


def baseline(snapshot: Snapshot) -> Snapshot | None:
    """The commit that a snapshot builds on, if there is one that this version can read."""
    own = snapshot.commit if isinstance(snapshot, Revision) else None
    return _readable_revision(snapshot, f"{own}^" if own else "HEAD")


def _readable_revision(snapshot: Snapshot, revision: str) -> Snapshot | None:
    """The revision, if it can be read. It has the snapshot's date, so expiry is no change."""
    repository = snapshot.workspace.repository
    commit = repository and repository.find_commit(revision)
    if not commit:
        return None
    before = Revision(snapshot.workspace, commit, snapshot.now)
    try:
        return before if before.config else None
    except Refused:
        return None


def store_path(snapshot: Snapshot, repository_path: str) -> str:
    """The inverse of `Snapshot.repository_path`."""
    prefix = snapshot.prefix
    if prefix == ".":
        return repository_path
    return posixpath.relpath(f"/{repository_path}", f"/{prefix}")


def _is_store_file(config: Config, path: str) -> bool:
    return (
        path == layout.CONFIG
        or is_entry_file(config, path)
        or any(is_listed(path, folder, suffix) for folder, suffix in layout.OTHER_FOLDERS.items())
    )
