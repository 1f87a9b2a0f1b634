"""Where a file that is missing went.

Search asks this, so it does not use the ledger, whose first build reads all of history. Git goes
back only as far as the commit that removed the file, and all that this commit removed is kept.
"""

import json
import os
from functools import cached_property
from typing import NamedTuple

from memory_cli.git import compare, trees
from memory_cli.git.repository import Repository
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Edited, Snapshot

_CACHE = "removals"
# In place of a new name, for a path that no commit of this clone has.
_NEVER_SEEN = ""


class Fate(NamedTuple):
    # The file's last known name. None if it was deleted, or if that cannot be told.
    name: str | None = None
    # Why this clone cannot tell.
    doubt: str | None = None


def renamed_to(snapshot: Snapshot, path: str) -> str | None:
    """The name that git says `path` has in the snapshot's code, after an uncommitted move too."""
    name = fate_of(snapshot, path).name
    return name if name != path else None


def fate_of(snapshot: Snapshot, path: str) -> Fate:
    removals = snapshot.memoize(_removals)
    return removals.follow(path) if removals and "\0" not in path else Fate()


def revision_under(snapshot: Snapshot) -> Revision | None:
    """The commit or staging area that a snapshot shows or edits. None for the work tree."""
    while isinstance(snapshot, Edited):
        snapshot = snapshot.base
    return snapshot if isinstance(snapshot, Revision) else None


class _Removals:
    """The paths that history removed on its way to `tip`, learnt a commit at a time."""

    def __init__(self, snapshot: Snapshot, repository: Repository, tip: str) -> None:
        self._workspace, self._revision = snapshot.workspace, revision_under(snapshot)
        self._repository, self._tip = repository, tip
        self._boundary = compare.shallow_boundary(repository)
        # None for a commit whose old files this clone lacks.
        self._by_commit: dict[str, dict[str, str | None] | None] = {}
        self._undecided: set[str] = set()
        self._new_names: dict[str, str | None] = {}
        self._load()

    def follow(self, path: str) -> Fate:
        seen: set[str] = set()
        name: str | None = path
        while name and name not in seen:
            if seen and self._exists(name):
                return Fate(name)
            seen.add(name)
            if name not in self._new_names and name not in self._undecided:
                if name in self._committed:
                    return Fate(self._uncommitted.get(name, name))
                self._learn_removal(name)
            if name in self._undecided:
                return Fate(doubt="this clone lacks the old files that would show a rename")
            name = self._new_names[name]
        if name == _NEVER_SEEN and self._boundary:
            return Fate(doubt="this clone is shallow, so a rename would not show")
        return Fate()

    def _exists(self, path: str) -> bool:
        if self._revision:
            return path in self._revision.blobs
        return os.path.lexists(self._repository.root / path)

    @cached_property
    def _committed(self) -> dict[str, str]:
        if self._revision and self._revision.commit:
            return self._revision.blobs
        return trees.committed_files(self._repository, self._tip)

    @cached_property
    def _uncommitted(self) -> dict[str, str]:
        if self._revision and self._revision.commit:
            return {}
        return compare.renames(self._repository, "HEAD", staged=self._revision is not None)

    def _learn_removal(self, path: str) -> None:
        commits = compare.last_change(self._repository, self._tip, path)
        if commits is None or (commits[1:] and self._removed_by(*commits[:2]) is None):
            self._undecided.add(path)
            return
        removed = self._by_commit[commits[0]] if commits[1:] else None
        self._new_names[path] = removed.get(path) if removed is not None else _NEVER_SEEN
        self._save()

    def _removed_by(self, commit: str, parent: str) -> dict[str, str | None] | None:
        if commit not in self._by_commit:
            removed = self._by_commit[commit] = compare.removals(self._repository, parent, commit)
            if removed:
                back = compare.paths_added(self._repository, commit, self._tip)
                self._new_names |= {old: new for old, new in removed.items() if old not in back}
        return self._by_commit[commit]

    def _load(self) -> None:
        """What was learnt at an ancestor still holds, but for paths that came back since."""
        kept = json.loads(self._workspace.load_cache(_CACHE) or "{}")
        if kept.get("boundary") != self._boundary:
            return
        if kept["tip"] == self._tip:
            self._new_names = kept["names"]
        elif compare.merge_base(self._repository, kept["tip"], self._tip) == kept["tip"]:
            back = compare.paths_added(self._repository, kept["tip"], self._tip)
            self._new_names = {old: new for old, new in kept["names"].items() if old not in back}
            self._save()

    def _save(self) -> None:
        kept = {"tip": self._tip, "boundary": self._boundary, "names": self._new_names}
        self._workspace.save_cache(_CACHE, json.dumps(kept).encode())


def _removals(snapshot: Snapshot) -> _Removals | None:
    repository, revision = snapshot.workspace.repository, revision_under(snapshot)
    if repository is None:
        return None
    tip = (revision and revision.commit) or repository.find_commit("HEAD")
    return _Removals(snapshot, repository, tip) if tip else None
