"""Where a file that is missing went.

Search asks this, so it does not use the ledger, whose first build reads all of history. Git goes
back only as far as the rename, and after HEAD moves, only as far as the last answer.
"""

import json
import os

from memory_cli.git import compare
from memory_cli.git.repository import Repository
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Edited, Snapshot
from memory_cli.store.workspace import Workspace


def renamed_to(snapshot: Snapshot, path: str) -> str | None:
    """The name that git says `path` has in the snapshot's code, after an uncommitted move too."""
    repository = snapshot.workspace.repository
    tip = snapshot.derived(_tip)
    if repository is None or tip is None or "\0" in path:
        return None
    name = _committed_name(snapshot.workspace, repository, tip, path)
    revision = revision_under(snapshot)
    if name and not (
        name in revision.blobs if revision else os.path.lexists(repository.root / name)
    ):
        name = snapshot.derived(_uncommitted_renames).get(name)
    return name if name != path else None


def revision_under(snapshot: Snapshot) -> Revision | None:
    """The commit or staging area that a snapshot shows or edits. None for the work tree."""
    while isinstance(snapshot, Edited):
        snapshot = snapshot.base
    return snapshot if isinstance(snapshot, Revision) else None


def _tip(snapshot: Snapshot) -> str | None:
    repository, revision = snapshot.workspace.repository, revision_under(snapshot)
    if revision and revision.commit:
        return revision.commit
    return repository.find_commit("HEAD") if repository else None


def _uncommitted_renames(snapshot: Snapshot) -> dict[str, str]:
    repository, revision = snapshot.workspace.repository, revision_under(snapshot)
    if repository is None or (revision and revision.commit):
        return {}
    return compare.renames(repository, "HEAD", staged=revision is not None)


def _committed_name(
    workspace: Workspace, repository: Repository, tip: str, path: str
) -> str | None:
    cache = workspace.cache_dir / "renames" if workspace.cache_dir else None
    # Deepening a shallow clone changes the answer without moving HEAD.
    depth = "shallow" if compare.is_shallow(repository) else "whole"
    known = json.loads((cache and load_cache(cache)) or "{}").get(depth, {})
    name: str | None
    since, name = known.get(path, (None, None))
    if since != tip:
        if not (since and compare.is_untouched(repository, since, tip, path)):
            name = path
        name = name and compare.committed_name(repository, tip, name)
        if cache:
            save_cache(cache, json.dumps({depth: known | {path: (tip, name)}}).encode())
    return name
