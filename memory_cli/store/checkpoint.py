"""Checkpoints: the store's files, committed or not, saved under a git ref of their own."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from memory_cli.advice import Advice, Argument
from memory_cli.git import refs, trees
from memory_cli.git.repository import Repository, blob_id
from memory_cli.results import Refused, nearest
from memory_cli.store import ids, layout, limits
from memory_cli.store.decoding import Unreadable, too_large
from memory_cli.store.relocation import prefix_among
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

AUTOMATIC_KEPT = 50
_REFS = "refs/memory-cli/checkpoints"
_AUTOMATIC = re.compile(r"auto-([0-9]+)", re.IGNORECASE)
_NOT_IN_A_REF = re.compile(r"[\s~^\[]|\.\.|@\{|\.lock$|^-")


@dataclass
class Checkpoint:
    name: str
    created: str
    commit: str
    reason: str = ""
    automatic: bool = False


def list_checkpoints(workspace: Workspace) -> list[Checkpoint]:
    """Newest first."""
    found = [
        Checkpoint(name, ref.date, ref.commit, ref.subject, bool(_number(name)))
        for name, ref in _refs(workspace).items()
    ]
    return sorted(found, key=lambda saved: (saved.created, _number(saved.name)), reverse=True)


def find(workspace: Workspace, name: str) -> Checkpoint:
    known = {saved.name: saved for saved in list_checkpoints(workspace)}
    if name not in known:
        meant = nearest(name, known)
        hint = f"Did you mean '{meant}'?" if meant else "`memory-cli checkpoint list` shows them."
        raise Refused("not_found", f"There is no checkpoint '{name}'. {hint}", name=name)
    return known[name]


def check_new_name(workspace: Workspace, name: str) -> None:
    fault = ids.name_fault(name)
    if not fault and (found := _NOT_IN_A_REF.search(name)):
        fault = f"git does not allow '{found[0]}' there"
    if not fault and _AUTOMATIC.fullmatch(name):
        fault = "such names are kept for automatic checkpoints"
    if fault:
        raise Refused("invalid", f"{name!r} cannot name a checkpoint: {fault}.", name=name)
    for saved in list_checkpoints(workspace):
        if ids.fold_id(saved.name) == ids.fold_id(name):
            raise Refused(
                "exists",
                f"The checkpoint '{saved.name}' exists. Pick another name, or delete that one.",
                name=saved.name,
            )


def save(snapshot: Snapshot, name: str, reason: str = "") -> None:
    workspace = snapshot.workspace
    files = read_files(snapshot, store_paths(snapshot))
    refs.save_files(
        _repository(workspace),
        f"{_folder(workspace)}/{name}",
        {workspace.repository_path(path): data for path, data in files.items()},
        reason,
        workspace.now,
    )


def save_automatic(before: Snapshot, reason: str) -> str:
    """Save `before` ahead of a change that destroys something, and return the checkpoint's name."""
    workspace = before.workspace
    try:
        names = _save_next(before, f"Before: {reason}")
    except Refused as refusal:
        raise Refused(
            "no_checkpoint",
            f"No checkpoint could be saved, so nothing was changed. {refusal.message}",
            Advice("To go on with no way back, pass {}.", Argument("checkpoint", False)),
        ) from None
    with suppress(Refused):  # the next one clears them away
        remove(workspace, names[:-AUTOMATIC_KEPT])
    return names[-1]


def _save_next(before: Snapshot, reason: str) -> list[str]:
    """The names of the automatic checkpoints, oldest first, with the new one."""
    workspace, number = before.workspace, 0
    while True:
        names = _automatic_names(workspace)
        number = max([number, *map(_number, names)]) + 1
        name = f"auto-{number}"
        try:
            save(before, name, reason)
        except Refused:
            # Another work tree may have been first, or a killed git may have left its lock.
            is_locked = refs.is_locked(_repository(workspace), f"{_folder(workspace)}/{name}")
            if not is_locked and name not in _automatic_names(workspace):
                raise
        else:
            return [*names, name]


def _automatic_names(workspace: Workspace) -> list[str]:
    names = [saved.name for saved in list_checkpoints(workspace) if saved.automatic]
    return sorted(names, key=_number)


def remove(workspace: Workspace, names: list[str]) -> None:
    known = _refs(workspace) if names else {}
    doomed = (f"{_REFS}/{known[name].name}" for name in names if name in known)
    refs.delete_refs(_repository(workspace), doomed)


def saved_files(workspace: Workspace, saved: Checkpoint) -> dict[str, bytes]:
    snapshot = Revision(workspace, saved.commit, workspace.now, limit=limits.INPUT_BYTES)
    return read_files(snapshot, store_paths(snapshot))


def store_paths(snapshot: Snapshot) -> set[str]:
    """Every file that belongs to the store. The config is named even if there is none."""
    return {
        layout.CONFIG,
        *snapshot.entry_files(),
        *snapshot.case_files(),
        *snapshot.listing(layout.REVIEWS, ".json"),
        *snapshot.listing(layout.PROFILE, ".md"),
    }


def read_files(snapshot: Snapshot, paths: Iterable[str]) -> dict[str, bytes]:
    """Whole files or a refusal: a checkpoint with a gap would lose that file on restore."""
    workspace = snapshot.workspace
    files = {}
    for path, data in snapshot.read_many(sorted(paths)):
        if isinstance(data, Unreadable):
            raise data.refusal(workspace.display_path(path))
        # The work tree's reader stops just past the size limit.
        cut_short = len(data) > limits.FILE_BYTES and not isinstance(snapshot, Revision)
        if cut_short and (workspace.root / path).stat().st_size > limits.INPUT_BYTES:
            raise too_large(limits.FILE_BYTES).refusal(workspace.display_path(path))
        files[path] = (workspace.root / path).read_bytes() if cut_short else data
    snapshot.confirm()
    return files


def _repository(workspace: Workspace) -> Repository:
    return workspace.require_git("A checkpoint")


def _refs(workspace: Workspace) -> dict[str, refs.Ref]:
    """By the checkpoint's name, with those that were saved before the store was moved."""
    repository = _repository(workspace)
    folders: dict[str, dict[str, refs.Ref]] = {}
    for ref in refs.refs_under(repository, _REFS):
        folder, _, name = ref.name.partition("/")
        folders.setdefault(f"{_REFS}/{folder}", {})[name] = ref
    found = folders.pop(_folder(workspace), {})
    for saved in folders.values():
        newest = max(saved.values(), key=lambda ref: ref.date)
        files = trees.committed_files(repository, newest.commit)
        if prefix_among(workspace, files) != workspace.prefix:
            found = saved | found
    return found


def _folder(workspace: Workspace) -> str:
    """One for each store of the repository. A hash, since not every path is a valid ref."""
    return f"{_REFS}/{blob_id(os.fsencode(workspace.prefix))[:8]}"


def _number(name: str) -> int:
    found = _AUTOMATIC.fullmatch(name)
    return int(found[1]) if found else 0
