"""The repository's files as a snapshot has them. Evidence is read through here and nowhere else."""

import json
import os
import stat
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_cli.git import ignored
from memory_cli.results import Refused
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.snapshot import Edited, Snapshot
from memory_cli.store.work_tree import WorkTree
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.git.submodules import Submodules

_MOST_BYTES = 16 * 1024 * 1024
_MOST_COPIED_BYTES = 400_000
# Past this many files, one listing of all that git tracks is quicker than asking about each.
_MOST_ASKED_SINGLY = 8


class Code:
    """The files on disk."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._asked = 0

    def exists(self, path: str) -> bool:
        return self._may_look_at(path) and os.path.lexists(self.workspace.boundary / path)

    def _may_look_at(self, path: str) -> bool:
        return "\0" not in path and not self.workspace.is_remote(self.workspace.boundary / path)

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if it is gone. Refused if it may not serve as evidence."""
        real = self.resolve(path)
        place = self.workspace.boundary / real
        try:
            status = place.stat()
            if not stat.S_ISREG(status.st_mode):
                raise Refused("bad_citation", f"{path} is not a file")
            if status.st_size > _MOST_BYTES:
                raise Refused("bad_citation", f"{path} is over {_MOST_BYTES >> 20} MiB")
            if self._is_ignored(real):
                raise Refused("unsafe_citation", f"{path} is ignored by git")
            return place.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise Refused("bad_citation", f"{path} cannot be read ({error.strerror})") from None

    def resolve(self, path: str) -> str:
        """`path` from the top of the repository, with its links followed."""
        boundary = self.workspace.boundary
        if "\0" in path or not self.workspace.contains(boundary / path):
            raise Refused("unsafe_citation", f"{path} is outside the repository or in .git")
        return Path(os.path.realpath(boundary / path)).relative_to(boundary).as_posix()

    def is_allowed(self, path: str) -> bool:
        """Whether a file of this name may serve as evidence, in an old commit too."""
        try:
            return not self._is_ignored(self.resolve(path))
        except Refused:
            return False

    @cached_property
    def _tracked(self) -> set[str]:
        return ignored.tracked_files(self.workspace.require_git("Listing tracked files"))

    def _is_ignored(self, path: str) -> bool:
        """Search must not wait for git, so a "no" is kept until a file that decided it changes."""
        repository = self.workspace.repository
        if repository is None:
            return False
        cleared = load_note(self.workspace, "not-ignored", path)
        if cleared and all(_stamp(file) == stamp for file, stamp in cleared.items()):
            return False
        self._asked += 1
        if self._asked > _MOST_ASKED_SINGLY and path in self._tracked:
            return False
        stamps = {file: _stamp(file) for file in ignored.rule_files(repository, path)}
        if ignored.has_ignore_rule(repository, path):
            index = str(repository.git_dir / "index")
            stamps = {index: _stamp(index)}
            if not ignored.is_tracked(repository, path):
                return True
        save_note(self.workspace, "not-ignored", path, stamps)
        return False


class StoredCode(Code):
    """The files of a commit, or of the staging area if that is None."""

    def __init__(self, workspace: Workspace, commit: str | None, blobs: dict[str, str]) -> None:
        super().__init__(workspace)
        self.repository = workspace.require_git("Reading a commit or the staging area")
        self.commit = commit
        self.blobs = blobs

    def exists(self, path: str) -> bool:
        return path in self.blobs or self._read_in_submodule(path) is not None

    def read(self, path: str) -> bytes | None:
        from memory_cli.git.trees import read_blobs

        if path in self.blobs:
            return read_blobs(self.repository, [self.blobs[path]])[0]
        return self._read_in_submodule(path)

    def _read_in_submodule(self, path: str) -> bytes | None:
        """As of the commit to which the submodule is pinned."""
        from memory_cli.git.compare import file_at

        pinned = self._submodules.find(path) if ".gitmodules" in self.blobs else None
        if pinned and pinned.repository:
            return file_at(pinned.repository, pinned.commit, pinned.path)
        return None

    @cached_property
    def _submodules(self) -> "Submodules":
        from memory_cli.git.submodules import Submodules

        return Submodules(self.repository, self.commit)


def code_of(snapshot: Snapshot) -> Code:
    while isinstance(snapshot, Edited):
        snapshot = snapshot.base
    if not isinstance(snapshot, WorkTree):
        from memory_cli.store.revision import Revision

        if isinstance(snapshot, Revision):
            return StoredCode(snapshot.workspace, snapshot.commit, snapshot.blobs)
    return Code(snapshot.workspace)


def load_note(workspace: Workspace, topic: str, path: str) -> dict[str, Any]:
    """What `save_note` kept about a file or an id, if anything."""
    place = _cache_file(workspace, topic, path)
    data = load_cache(place) if place else None
    return dict(json.loads(data)) if data else {}


def save_note(workspace: Workspace, topic: str, path: str, facts: dict[str, Any]) -> None:
    if place := _cache_file(workspace, topic, path):
        save_cache(place, json.dumps(facts).encode())


def load_copy(workspace: Workspace, path: str) -> bytes | None:
    """A file as it was when last cited in this work tree. It may never have been committed so."""
    place = _cache_file(workspace, "copy", path)
    return load_cache(place) if place else None


def save_copy(workspace: Workspace, path: str, data: bytes) -> None:
    if len(data) <= _MOST_COPIED_BYTES and (place := _cache_file(workspace, "copy", path)):
        save_cache(place, data)


def _cache_file(workspace: Workspace, topic: str, path: str) -> Path | None:
    name = f"{topic}-{sha256(os.fsencode(path)).hexdigest()[:32]}"
    return workspace.cache_dir / name if workspace.cache_dir else None


def _stamp(file: str) -> str | None:
    """A digest of the content: rule files are small, and a time can miss a quick second edit."""
    try:
        return sha256(Path(file).read_bytes()).hexdigest() if _is_plain(file) else None
    except OSError:
        return None


def _is_plain(file: str) -> bool:
    # Git does not follow a .gitignore that is a link, and a cloned one could lead anywhere.
    linked = os.path.basename(file) == ".gitignore" and os.path.islink(file)
    return os.path.isfile(file) and not linked
