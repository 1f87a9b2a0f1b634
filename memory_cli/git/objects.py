"""Commits and trees, read through libgit2. Importing this module costs about 70 ms."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import pygit2
from pygit2.enums import DeltaStatus, DiffFind, RepositoryOpenFlag

from memory_cli.git.repository import Repository
from memory_cli.results import Refused

# A tree is a run of entries: mode, space, name, NUL, and the 20 bytes of an id.
_ENTRY = re.compile(rb"[^\0]+\0.{20}", re.DOTALL)
_FOLDER = b"40000"
# Older releases of pygit2 raise a plain ValueError for a malformed object.
_LACKING = (KeyError, ValueError, pygit2.GitError)


class RawCommit(NamedTuple):
    parents: tuple[str, ...]
    tree: str
    time: int
    utc_offset_minutes: int
    author: str
    email: str
    subject: str


class TreeChange(NamedTuple):
    path: str
    # Blob ids. `before` is from the first parent that has the file.
    before: str | None
    after: str | None


class Objects:
    def __init__(self, repository: Repository) -> None:
        self._root = repository.root
        try:
            self._git = pygit2.Repository(str(repository.git_dir), RepositoryOpenFlag.NO_SEARCH)
        except (*_LACKING, OSError) as error:
            raise Refused(
                "history_unavailable",
                f"pygit2 cannot open the repository {repository.root}, so its history cannot be "
                f"read ({error}). It reads no SHA-256 or reftable repository. `git log` still "
                "works, as does every command that needs no history.",
            ) from None
        # A commit's trees are read again for its child.
        self._entries = lru_cache(maxsize=256)(self._read_entries)

    def commit(self, commit_id: str) -> RawCommit:
        try:
            commit = self._object(commit_id).peel(pygit2.Commit)
        except _LACKING:
            raise self._missing_object_refusal(commit_id) from None
        author = commit.author
        encoding = commit.message_encoding
        return RawCommit(
            tuple(map(str, commit.parent_ids)),
            str(commit.tree_id),
            author.time,
            author.offset,
            _text(author.raw_name, encoding),
            _text(author.raw_email, encoding),
            _text(commit.raw_message.lstrip().partition(b"\n")[0], encoding).strip(),
        )

    def blob(self, blob_id: str) -> bytes | None:
        """None if this clone lacks it."""
        try:
            return self._object(blob_id).read_raw()
        except _LACKING:
            return None

    def changes(
        self, tree: str | None, parents: Sequence[str | None], folder: str = ""
    ) -> Iterator[TreeChange]:
        """The files in which `tree` differs from every parent. With no parent, all of its files.

        libgit2's own diff visits every file of both trees. This skips the folders that are equal.
        """
        entries = self._entries(tree)
        sides = [
            (_by_name(old - entries), _by_name(entries - old))
            for old in map(self._entries, parents or [None])
        ]
        for key in sorted(set.intersection(*({*gone, *come} for gone, come in sides))):
            name, is_folder = key
            new, olds = sides[0][1].get(key), [gone.get(key) for gone, _ in sides]
            if is_folder:
                yield from self.changes(new, olds, f"{folder}{name}/")
            else:
                yield TreeChange(folder + name, next(filter(None, olds), None), new)

    def similar(self, old_tree: str, new_tree: str) -> dict[str, str]:
        """Renames with edits, as git finds them: the old path by the new one."""
        try:
            old, new = (self._object(tree).peel(pygit2.Tree) for tree in (old_tree, new_tree))
            diff = old.diff_to_tree(new)
            diff.find_similar(DiffFind.FIND_RENAMES)
        except _LACKING:
            return {}
        return {
            os.fsdecode(delta.new_file.raw_path): os.fsdecode(delta.old_file.raw_path)
            for delta in diff.deltas
            if delta.status == DeltaStatus.RENAMED
        }

    def _object(self, object_id: str) -> pygit2.Object:
        try:
            return self._git[object_id]
        except OSError as error:
            message = f"The history of {self._root} cannot be read: {error}."
            raise Refused("history_unavailable", message) from None

    def _read_entries(self, tree: str | None) -> frozenset[bytes]:
        try:
            return frozenset(_ENTRY.findall(self._object(tree).read_raw()) if tree else ())
        except _LACKING:
            raise self._missing_object_refusal(str(tree)) from None

    def _missing_object_refusal(self, object_id: str) -> Refused:
        return Refused(
            "history_unavailable",
            f"The repository {self._root} lacks the object {object_id[:12]}, so its history cannot "
            "be read. A clone made with --filter=tree:0 needs `git fetch --refetch --no-filter`. "
            "In any other, `git fsck` shows the damage.",
        )


def _by_name(entries: frozenset[bytes]) -> dict[tuple[str, bool], str]:
    """Ids by name and by whether that is a folder, since one can replace the other."""
    split = ((*entry[:-21].split(b" ", 1), entry[-20:]) for entry in entries)
    return {(os.fsdecode(name), mode.lstrip(b"0") == _FOLDER): id.hex() for mode, name, id in split}


def _text(raw: bytes, encoding: str | None) -> str:
    try:
        return raw.decode(encoding or "utf-8", errors="replace")
    except (LookupError, ValueError):
        return raw.decode(errors="replace")
