"""Where a store was before its folder was moved. A prefix is a folder from the repository's top."""

import os
import posixpath
from collections.abc import Callable, Collection, Iterable

from memory_cli.git import compare, trees
from memory_cli.git.repository import Repository
from memory_cli.store import layout
from memory_cli.store.workspace import Workspace, is_store


def prefix_among(workspace: Workspace, files: Collection[str]) -> str:
    """The store's prefix among the files of a commit. Today's, if they have it nowhere."""
    if layout.join_path(workspace.prefix, layout.CONFIG) in files:
        return workspace.prefix
    prefixes = store_prefixes(files)
    gone = set() if workspace.prefix in prefixes else _gone(workspace, prefixes)
    if not gone:
        return workspace.prefix
    if former := [prefix for prefix in former_prefixes(workspace) if prefix in gone]:
        return former[0]
    # No commit behind HEAD shows the move: it is on another branch, or nothing was committed.
    memories = (path for path in files if _memory_prefix(path) in gone)
    return _most_alike(gone, memories, _is_in(workspace)) or workspace.prefix


def former_prefixes(workspace: Workspace) -> list[str]:
    """Newest first. A move is one store going as another comes, in a commit or since HEAD."""
    repository = workspace.repository
    tip = repository and repository.find_commit("HEAD")
    if not repository or not tip:
        return []
    found: list[str] = []
    prefix: str | None = workspace.prefix
    if not compare.has_file(repository, tip, workspace.repository_path(layout.CONFIG)):
        files = trees.committed_files(repository, tip)
        prefixes = store_prefixes(files)
        gone = set() if prefix in prefixes else _gone(workspace, prefixes)
        prefix = _most_alike(gone, files, _is_in(workspace))
        found += [prefix] if prefix else []
    while prefix and (move := _last_move(repository, tip, prefix)):
        tip, prefix = move
        found.append(prefix)
    return [prefix for prefix in dict.fromkeys(found) if prefix != workspace.prefix]


def moved_store(repository: Repository, prefix: str) -> Workspace | None:
    """The store that was at `prefix`, which a hook may still name."""
    for now in sorted(store_prefixes(trees.staged_files(repository))):
        workspace = Workspace(repository.root / now)
        if workspace.boundary == repository.root and prefix in former_prefixes(workspace):
            return workspace
    return None


def store_prefixes(files: Iterable[str]) -> set[str]:
    found = set()
    for path in files:
        if posixpath.basename(path) == layout.CONFIG:
            found.add(posixpath.dirname(path) or ".")
        elif prefix := _memory_prefix(path):
            found.add(prefix)
    return found


def _memory_prefix(path: str) -> str | None:
    before, folder, _ = f"/{path}".partition(f"/{layout.MEMORIES}/")
    return (before[1:] or ".") if folder and path.endswith(".json") else None


def _last_move(repository: Repository, tip: str, prefix: str) -> tuple[str, str] | None:
    """The commit before the store came to `prefix`, and its prefix there."""
    commit = compare.last_addition(repository, tip, layout.join_path(prefix, layout.CONFIG))
    parent = commit and repository.find_commit(f"{commit}^")
    if not commit or not parent:
        return None
    before, after = (trees.committed_files(repository, each) for each in (parent, commit))
    gone = store_prefixes(before) - store_prefixes(after)
    old = _most_alike(gone, before, lambda name: layout.join_path(prefix, name) in after)
    return (parent, old) if old else None


def _gone(workspace: Workspace, prefixes: set[str]) -> set[str]:
    """Those that hold no store now. One that a sparse checkout leaves out is still there."""
    absent = {prefix for prefix in prefixes if not is_store(workspace.boundary / prefix)}
    if absent and workspace.repository:
        absent -= store_prefixes(compare.skipped_files(workspace.repository))
    return absent


def _is_in(workspace: Workspace) -> Callable[[str], bool]:
    return lambda name: os.path.exists(workspace.root / name)


def _most_alike(
    prefixes: set[str], files: Iterable[str], has_name: Callable[[str], bool]
) -> str | None:
    """The prefix under which most files have a name that the store has. None if none does."""
    shared = dict.fromkeys(sorted(prefixes), 0)
    for path in files:
        for prefix in prefixes:
            start = layout.join_path(prefix, "")
            shared[prefix] += path.startswith(start) and has_name(path[len(start) :])
    return max(filter(shared.get, shared), key=shared.__getitem__, default=None)
