"""The snapshots that git holds: a commit, and the staging area."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cached_property

from memory_cli.git import trees
from memory_cli.store import layout, limits
from memory_cli.store.decoding import Unreadable, too_large
from memory_cli.store.relocation import prefix_among
from memory_cli.store.snapshot import Snapshot, Stamp, is_listed
from memory_cli.store.workspace import Workspace


class Revision(Snapshot):
    """The store in `commit`, or in the staging area if that is None."""

    def __init__(
        self,
        workspace: Workspace,
        commit: str | None,
        now: datetime,
        *,
        limit: int = limits.FILE_BYTES,
    ) -> None:
        super().__init__(workspace, now)
        self.commit = commit
        self._limit = limit
        self.repository = workspace.require_git("Reading a commit or the staging area")
        self._blobs: dict[str, str] | None = None

    @classmethod
    def at(cls, workspace: Workspace, revision: str) -> Revision:
        """As of a commit, on the day of that commit unless the date is fixed."""
        repository = workspace.require_git(f"Reading the store at '{revision}'")
        commit = repository.commit_id(revision)
        return cls(workspace, commit, workspace.fixed_now or trees.commit_time(repository, commit))

    @classmethod
    def staged(cls, workspace: Workspace) -> Revision:
        return cls(workspace, None, workspace.now)

    @property
    def blobs(self) -> dict[str, str]:
        """The blob id of every file of the repository, by path from its root."""
        if self._blobs is None:
            self._blobs = (
                trees.committed_files(self.repository, self.commit)
                if self.commit
                else trees.staged_files(self.repository)
            )
        return self._blobs

    @cached_property
    def prefix(self) -> str:
        return prefix_among(self.workspace, self.blobs)

    def listing(self, folder: str, suffix: str) -> dict[str, Stamp]:
        place = self.repository_path(folder)
        cut = len(layout.join_path(place, ""))
        return {
            layout.join_path(folder, path[cut:]): blob
            for path, blob in self.blobs.items()
            if is_listed(path, place, suffix)
        }

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        in_git = {path: self.repository_path(path) for path in paths}
        present = {path: self.blobs[name] for path, name in in_git.items() if name in self.blobs}
        large = trees.larger_blobs(self.repository, list(present.values()), self._limit)
        yield from ((p, too_large(self._limit)) for p, blob in present.items() if blob in large)
        small = {path: blob for path, blob in present.items() if blob not in large}
        contents = trees.read_blobs(self.repository, list(small.values()))
        for path, data in zip(small, contents, strict=True):
            yield path, Unreadable("This clone lacks the file's content.") if data is None else data
