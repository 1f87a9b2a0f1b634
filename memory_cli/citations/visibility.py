"""Tell a cited file that is gone from one that this checkout only cannot see."""

from memory_cli.citations.checker import checker_of
from memory_cli.citations.notation import cited_path
from memory_cli.citations.states import CitationState
from memory_cli.git import compare
from memory_cli.git.submodules import Submodules, folders_above
from memory_cli.provenance.renames import fate_of, revision_under
from memory_cli.store.snapshot import Snapshot


def doubt_about(snapshot: Snapshot, found: CitationState) -> str | None:
    """Why a citation that is stale or in another file might be otherwise in a full clone."""
    path, root = cited_path(found.citation), snapshot.workspace.boundary
    if found.state == "missing":
        return why_unseen(snapshot, path)
    if snapshot.workspace.repository is None or revision_under(snapshot):
        return None
    if found.path != path and not (root / path).exists():
        # A definition with the same text elsewhere may be a twin, so git has to agree.
        return why_unseen(snapshot, path)
    return None


def why_unseen(snapshot: Snapshot, path: str) -> str | None:
    """Why a file that was not found may be there in a full clone. None if it is really gone."""
    if snapshot.workspace.repository is None or "\0" in path:
        return None
    reason = _why_not_checked_out(snapshot, path)
    if reason is None:
        name, doubt = fate_of(snapshot, path)
        reason = _why_not_checked_out(snapshot, name) if name else doubt
    # Asked last, since it runs git. No clone would read such a file.
    return reason if reason and checker_of(snapshot).code.is_allowed(path) else None


def _why_not_checked_out(snapshot: Snapshot, path: str) -> str | None:
    revision = revision_under(snapshot)
    if revision and path in revision.blobs:
        return "this clone lacks the file's content"
    left_out = not revision and snapshot.memoize(_left_out)
    if left_out and not left_out.isdisjoint([path, *folders_above(path)]):
        return "it is outside this sparse checkout"
    has_submodules = revision or (snapshot.workspace.boundary / ".gitmodules").exists()
    if pinned := has_submodules and snapshot.memoize(_submodules).find(path):
        if pinned.repository is None:
            return f"the submodule {pinned.folder} is not checked out"
        if revision and not compare.has_file(pinned.repository, pinned.commit, ""):
            return f"the submodule {pinned.folder} lacks the commit {pinned.commit[:12]}"
    return None


def _left_out(snapshot: Snapshot) -> set[str]:
    """The files that a sparse checkout leaves out, and the folders of which it has nothing."""
    repository = snapshot.workspace.require_git("Listing a sparse checkout")
    files = compare.skipped_files(repository)
    folders = {folder for path in files for folder in folders_above(path)}
    return files | {folder for folder in folders if not (repository.root / folder).exists()}


def _submodules(snapshot: Snapshot) -> Submodules:
    revision = revision_under(snapshot)
    repository = snapshot.workspace.require_git("Listing submodules")
    return Submodules(repository, revision.commit if revision else None)
