"""Follow a path into the submodule that holds it."""

import os
from pathlib import PurePosixPath
from typing import NamedTuple

from memory_cli.git.repository import Repository
from memory_cli.git.trees import hook_index

_GITLINK = b"160000"


class PinnedPath(NamedTuple):
    """A path inside a submodule, and the commit to which the outer repository pins that."""

    folder: str
    path: str
    commit: str
    # None if it is not checked out.
    repository: Repository | None


class Submodules:
    """Those of a commit, or of the staging area if that is None."""

    def __init__(self, repository: Repository, commit: str | None) -> None:
        self._root = repository.root
        if commit:
            listed, id_column = repository.attempt("ls-tree", "-r", "-z", commit).stdout, 2
        else:
            listed, id_column = repository.run("ls-files", "--stage", "-z", env=hook_index()), 1
        rows = (row.split(b"\t", 1) for row in listed.split(b"\0") if row.startswith(_GITLINK))
        self._commits = {os.fsdecode(name): head.split()[id_column].decode() for head, name in rows}

    def find(self, path: str) -> PinnedPath | None:
        """In the innermost submodule, where they are nested."""
        folder = next((f for f in (path, *folders_above(path)) if f in self._commits), None)
        if folder is None:
            return None
        place = self._root / folder
        found = Repository.find(place) if place.resolve() == place else None
        checkout = found if found and found.root == place else None
        pinned = PinnedPath(folder, path[len(folder) + 1 :], self._commits[folder], checkout)
        is_nested = checkout and (checkout.root / ".gitmodules").exists()
        inner = checkout and is_nested and Submodules(checkout, pinned.commit).find(pinned.path)
        return inner._replace(folder=f"{folder}/{inner.folder}") if inner else pinned


def folders_above(path: str) -> list[str]:
    """The nearest first, without the top of the repository."""
    return [folder.as_posix() for folder in PurePosixPath(path).parents][:-1]
