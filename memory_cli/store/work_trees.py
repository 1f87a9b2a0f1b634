"""Follow a path into another work tree of the same repository."""

import os
from collections.abc import Iterable
from pathlib import Path

from memory_cli.git.repository import Repository
from memory_cli.results import Refused
from memory_cli.store.layers import Layers
from memory_cli.store.workspace import HIDDEN, Workspace, is_store


def store_for_paths(workspace: Workspace, paths: Iterable[str]) -> Workspace:
    """The same store in the first other work tree that holds one of `paths`, else this one."""
    for path in paths:
        place = (Path.cwd() if path.startswith("..") else workspace.boundary) / path
        top = work_tree_of(workspace, place)
        if top and top != workspace.boundary:
            return _store_in_work_tree(workspace, top)
    return workspace


def store_for_folder(workspace: Workspace, folder: Path) -> Workspace:
    """The store of one who works in `folder`, which must be of the same repository."""
    top = work_tree_of(workspace, folder)
    if top is None and workspace.repository:
        raise Refused("outside_repository", f"{folder} is in no work tree of {workspace.boundary}.")
    if top is None:
        return workspace
    same = _store_in_work_tree(workspace, top)
    # A store that had to be named, since no folder leads to it, stays the one that is meant.
    if same.root.name != HIDDEN and not folder.is_relative_to(same.root):
        return same
    inside = folder.relative_to(top).as_posix()
    own = (layer.workspace for layer in Layers(same, [inside]) if layer.is_own)
    return next((store for store in own if folder.is_relative_to(store.folder)), same)


def work_tree_of(workspace: Workspace, place: Path) -> Path | None:
    """The top of the work tree around `place`, if it is of the workspace's repository."""
    if workspace.repository is None or "\0" in str(place) or workspace.is_remote(place):
        return None
    found = Repository.find(Path(os.path.realpath(place)))
    while found and found.common_dir != workspace.repository.common_dir:  # as in a submodule
        found = Repository.find(found.root.parent) if found.root.parents else None
    return found.root if found else None


def _store_in_work_tree(workspace: Workspace, top: Path) -> Workspace:
    root = top / workspace.prefix
    if not (is_store(root) and root.resolve().is_relative_to(top)):
        raise Refused(
            "not_in_work_tree",
            f"The work tree {top} has no store in {workspace.prefix}. Commit the store, and merge "
            "it into that work tree's branch.",
            path=str(top),
        )
    return workspace.open(root)
