"""Make several file writes happen whole or not at all.

The journal holds every new byte. Once it is in place the change has happened: readers see it as
applied, and the next writer finishes it if this one dies.
"""

import base64
import errno
import json
import os
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from memory_cli.git.repository import blob_id
from memory_cli.results import Notice, Refused
from memory_cli.store import layout, limits
from memory_cli.store.config import Config, parse_config
from memory_cli.store.ids import fold_id
from memory_cli.store.local_state import retry_while_denied
from memory_cli.store.snapshot import Edits, Snapshot, is_listed
from memory_cli.store.workspace import Workspace

NAME = "journal.json"
_PATH = f"{layout.WRITE_AREA}/{NAME}"
KEEP_FILE = ".gitkeep"


def check_path(workspace: Workspace, config: Config, path: str) -> None:
    """Refuse a path that is not one of a store's files, or that leads out of the repository."""
    folders = {config["pages.dir"]: ".md", layout.MEMORIES: ".json", **layout.OTHER_FOLDERS}
    belongs = path == layout.CONFIG or any(
        is_listed(path, folder, suffix) or path == layout.join_path(folder, KEEP_FILE)
        for folder, suffix in folders.items()
    )
    target = workspace.root / path
    if not belongs or "\0" in path or "\\" in path or not workspace.contains(target):
        raise Refused("unsafe_path", f"{path} is not a place in the store, so it is not written.")
    if target.is_symlink() or target.is_dir():
        raise Refused("unsafe_path", f"{path} is a link or a folder, so it is not written.")


def check_together(edits: Edits) -> None:
    """Refuse writes that could each be made, but not all of them."""
    written = {fold_id(path): path for path, data in edits.items() if data is not None}
    for name, path in written.items():
        while name := name.rpartition("/")[0]:
            if name in written:
                message = f"{written[name]} cannot be both a file and the folder of {path}."
                raise Refused("unsafe_path", f"{message} Rename one of them.")


def case_only_renames(edits: Edits) -> set[str]:
    """The written paths that, on macOS and Windows, are the same file as a removed one."""
    removed = {fold_id(path) for path, data in edits.items() if data is None}
    return {path for path, data in edits.items() if data is not None and fold_id(path) in removed}


def is_pending(workspace: Workspace) -> bool:
    return os.path.lexists(workspace.root / _PATH)


def write(on_disk: Snapshot, edits: Edits, before: Edits) -> None:
    """Apply `edits`. The caller holds the lock. All that can fail for lack of room comes first."""
    workspace = on_disk.workspace
    area = workspace.root / layout.WRITE_AREA
    text = _journal_text(edits, before)
    drafts = _draft(workspace, edits)
    _write_durably(area / "journal.draft", text)
    # Editors and git take no lock.
    for path in edits:
        if on_disk.read(path) != before[path]:
            raise Refused(
                "changed_meanwhile",
                f"{workspace.display_path(path)} was changed by another program while this command "
                "ran, so nothing was written. Run it again.",
            )
    retry_while_denied(os.replace, area / "journal.draft", area / NAME)
    _sync_folder(area)
    mark_generation(area)
    _put_in_place(workspace, edits, drafts)


def complete(on_disk: Snapshot) -> None:
    """Finish what a dead writer left. The caller holds the lock."""
    edits = _pending_edits(on_disk)
    if edits is not None:
        _put_in_place(on_disk.workspace, edits, _draft(on_disk.workspace, edits))


def with_pending_edits(on_disk: Snapshot) -> Snapshot:
    try:
        edits = _pending_edits(on_disk)
    except Refused as refusal:
        on_disk.notices.append(Notice("parse_failure", _PATH, refusal.message))
        return on_disk
    return on_disk.with_edits(edits) if edits else on_disk


def mark_generation(folder: Path) -> None:
    """Advance the folder's mtime, which readers watch, even within one tick of the clock."""
    with suppress(OSError):
        os.utime(folder, ns=(time.time_ns(), time.time_ns()))


def _journal_text(edits: Edits, before: Edits) -> bytes:
    records = {
        path: {
            "before": _digest(before[path]),
            "after": None if data is None else base64.b64encode(data).decode(),
        }
        for path, data in edits.items()
    }
    text = json.dumps(records).encode()
    if len(text) > limits.INPUT_BYTES:
        message = f"This change is over the limit of {limits.INPUT_BYTES >> 20} MiB."
        raise Refused("too_large", f"{message} Make it in parts.")
    return text


def _digest(data: bytes | None) -> str | None:
    return None if data is None else blob_id(data)


def _pending_edits(on_disk: Snapshot) -> Edits | None:
    """What the journal has yet to do. It may have come with a clone, so it is checked."""
    workspace = on_disk.workspace
    file = workspace.root / _PATH
    try:
        if file.is_symlink() or file.parent.is_symlink():
            raise ValueError("it is a link")
        if file.stat().st_size > limits.INPUT_BYTES:
            raise ValueError("it is too large")
        records = json.loads(retry_while_denied(file.read_bytes))
        before = {path: record["before"] for path, record in records.items()}
        edits = {
            path: None if record["after"] is None else base64.b64decode(record["after"])
            for path, record in records.items()
        }
        config = parse_config(edits[layout.CONFIG]) if layout.CONFIG in edits else on_disk.config
        for path in edits:
            check_path(workspace, config, path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (AttributeError, KeyError, OSError, RecursionError, Refused, TypeError, ValueError) as e:
        raise Refused(
            "bad_journal", f"{file} is not a journal of this store ({e}). Delete it to go on."
        ) from None
    found = {path: _digest(on_disk.read(path)) for path in edits}
    half_renamed = {path for path in case_only_renames(edits) if found[path] is None}
    # A file that someone has edited or removed since is theirs now.
    return {p: data for p, data in edits.items() if found[p] == before[p] or p in half_renamed}


def _draft(workspace: Workspace, edits: Edits) -> dict[str, Path]:
    drafts: dict[str, Path] = {}
    for path, data in edits.items():
        target = workspace.root / path
        if data is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = workspace.root / layout.WRITE_AREA / f"draft-{len(drafts)}"
            _write_durably(drafts[path], data)
            with suppress(FileNotFoundError):
                shutil.copymode(target, drafts[path])
        if target.parent.exists() and not os.access(target.parent, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(target.parent))
    return drafts


def _put_in_place(workspace: Workspace, edits: Edits, drafts: Mapping[str, Path]) -> None:
    # Removals first: where case is ignored, a renamed file and its old name can be one file.
    for path in edits.keys() - drafts.keys():
        retry_while_denied((workspace.root / path).unlink, True)
    for path, draft in drafts.items():
        try:
            retry_while_denied(os.replace, draft, workspace.root / path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            beside = (workspace.root / path).with_name(".memory-cli-draft")
            _write_durably(beside, draft.read_bytes())
            os.replace(beside, workspace.root / path)
    for folder in {(workspace.root / path).parent for path in edits}:
        _sync_folder(folder)
    retry_while_denied((workspace.root / _PATH).unlink, True)
    mark_generation(workspace.root / layout.WRITE_AREA)


def _write_durably(path: Path, data: bytes) -> None:
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
