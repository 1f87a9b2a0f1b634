"""Save the whole store under a name, and go back to it."""

from dataclasses import dataclass, field

from memory_cli.results import Refused, cut
from memory_cli.store import checkpoint, reading
from memory_cli.store.change import WriteOptions, Written, open_change, require_writable
from memory_cli.store.checkpoint import Checkpoint
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace

_PATHS_SHOWN = 100


@dataclass
class CheckpointList:
    checkpoints: list[Checkpoint]


@dataclass
class CheckpointResult:
    status: str  # created or deleted
    name: str
    # The checkpoint's own commit, on no branch.
    commit: str | None = None
    dry_run: bool = False


@dataclass
class RestoreResult(Written):
    status: str
    name: str
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    omitted: int = 0


def list_all(workspace: Workspace) -> CheckpointList:
    return CheckpointList(checkpoint.list_checkpoints(workspace))


def create(
    workspace: Workspace, name: str, reason: str = "", *, dry_run: bool = False
) -> CheckpointResult:
    checkpoint.check_new_name(workspace, name)
    if dry_run:
        return CheckpointResult("created", name, dry_run=True)
    require_writable(workspace)
    reading.read(workspace, lambda snapshot: checkpoint.save(snapshot, name, mask(reason)))
    return CheckpointResult("created", name, checkpoint.find(workspace, name).commit)


def delete(workspace: Workspace, name: str, *, dry_run: bool = False) -> CheckpointResult:
    saved = checkpoint.find(workspace, name)
    if not dry_run:
        require_writable(workspace)
        checkpoint.remove(workspace, [saved.name])
    return CheckpointResult("deleted", saved.name, saved.commit, dry_run)


def restore(workspace: Workspace, name: str, write: WriteOptions) -> RestoreResult:
    """Make the store what it was. What that replaces is saved first, so this can be undone too."""
    saved = checkpoint.find(workspace, name)
    wanted = checkpoint.saved_files(workspace, saved)
    with open_change(workspace, write) as change:
        paths = checkpoint.store_paths(change.before)
        present = checkpoint.read_files(change.before, paths | wanted.keys())
        change.write_all({path: data for path, data in wanted.items() if data != present.get(path)})
        # A file that is a page only under today's config is not the old store's to remove.
        newer = (present.keys() - wanted.keys()) & checkpoint.store_paths(change.after)
        change.write_all(dict.fromkeys(newer))
        written, more_written = cut(sorted(change.edits.keys() - newer), _PATHS_SHOWN)
        removed, more_removed = cut(sorted(newer), _PATHS_SHOWN)
        if path := min(change.edits.keys() & (present.keys() - paths), default=None):
            raise Refused(
                "exists",
                f"{workspace.display_path(path)} is no page under today's config, so no checkpoint "
                "would save it, and this would overwrite it. Move it away first.",
            )
        outcome = change.apply(f"Restore the checkpoint {name}", checkpoint=True, verbatim=True)
    return RestoreResult(
        "restored",
        saved.name,
        list(map(workspace.display_path, written)),
        list(map(workspace.display_path, removed)),
        more_written + more_removed,
        **vars(outcome),
    )
