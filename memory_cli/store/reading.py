"""Read a store as one state of it, while other processes write."""

import os
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TypeVar

from memory_cli.store import layout
from memory_cli.store.snapshot import Snapshot, StoreChanged
from memory_cli.store.work_tree import WorkTree
from memory_cli.store.workspace import Workspace

T = TypeVar("T")
_TRIES_WITHOUT_LOCK = 20


def read(
    workspace: Workspace,
    work: Callable[[Snapshot], T],
    *,
    at: str | None = None,
    staged: bool = False,
) -> T:
    """`work(snapshot)` for the work tree, a commit or the staging area.

    Readers take no lock. `work` starts again if a writer got in between its reads, so whatever
    else it does must be safe to repeat.
    """
    if at is not None or staged:
        from memory_cli.store.revision import Revision

        return work(Revision.staged(workspace) if at is None else Revision.at(workspace, at))
    while True:
        for _ in range(_TRIES_WITHOUT_LOCK):
            with suppress(StoreChanged):
                return _run_and_confirm(current(workspace, watch_writers=True), work)
        from memory_cli.store.lock import write_lock

        with ExitStack() as held:
            try:
                held.enter_context(write_lock(workspace))
            except OSError:  # the store is read-only to this process
                continue
            return work(current(workspace))


def _run_and_confirm(snapshot: Snapshot, work: Callable[[Snapshot], T]) -> T:
    try:
        return work(snapshot)
    finally:
        # A refusal too may come of seeing half a change.
        if not isinstance(sys.exception(), KeyboardInterrupt):
            snapshot.confirm()


def current(workspace: Workspace, *, watch_writers: bool = False) -> Snapshot:
    """The work tree, with a change that is under way or was cut short seen as done."""
    on_disk = WorkTree(workspace, watch_writers=watch_writers)
    if not os.path.lexists(workspace.root / layout.WRITE_AREA):
        return on_disk
    from memory_cli.store import journal

    return journal.with_pending_edits(on_disk)
