"""The one write lock of a store, in a folder that is there only while it is needed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from memory_cli.results import Refused, UsageError
from memory_cli.store import journal, layout
from memory_cli.store.local_state import replace_file, retry_while_denied
from memory_cli.store.workspace import Workspace

_DEFAULT_TIMEOUT = 30.0
_POLL_SECONDS = 0.02


@contextmanager
def write_lock(workspace: Workspace) -> Iterator[None]:
    area = workspace.root / layout.WRITE_AREA
    if area.is_symlink() or area.is_file():
        raise Refused("unsafe_path", f"{area} must be a plain folder or absent. Remove it.")
    lock = _acquire(area)
    try:
        replace_file(area / ".gitignore", b"*\n")
        verb = next((word for word in sys.argv[1:] if word.isalpha()), "")
        since = time.strftime("%H:%M:%S")
        replace_file(area / "holder", f"process {os.getpid()} ({verb}, since {since})".encode())
        yield
    finally:
        _release(lock, area)


def holder(workspace: Workspace) -> str | None:
    """Who holds the lock right now, if anyone does."""
    area = workspace.root / layout.WRITE_AREA
    if area.is_symlink() or not (area / "lock").is_file():
        return None
    try:
        with FileLock(area / "lock", timeout=0):
            return None
    except Timeout:
        return _recorded_holder(area)
    except OSError:
        return None


def _recorded_holder(area: Path) -> str:
    with suppress(OSError):
        if not (area / "holder").is_symlink():
            return (area / "holder").read_text("utf-8", "replace")[:200]
    return "another process"


def _timeout() -> float:
    try:
        return float(os.environ.get("MEMORY_CLI_LOCK_TIMEOUT", _DEFAULT_TIMEOUT))
    except ValueError:
        raise UsageError("MEMORY_CLI_LOCK_TIMEOUT must be a number of seconds.") from None


def _acquire(area: Path) -> BaseFileLock:
    """Wait for as long as the lock keeps changing hands, and up to the time-out for one holder."""
    lock = FileLock(area / "lock")
    patience = _timeout()
    last_holder, deadline = None, 0.0

    def try_once() -> None:
        area.mkdir(exist_ok=True)
        lock.acquire(timeout=0)

    while True:
        # The holder removes the folder as it leaves, at any point in this.
        with suppress(Timeout, FileNotFoundError, FileExistsError):
            retry_while_denied(try_once)
            return lock
        if (named := _recorded_holder(area)) != last_holder:
            last_holder, deadline = named, time.monotonic() + patience
        if time.monotonic() >= deadline:
            raise Refused(
                "locked",
                f"{named} has held the write lock of {area.parent} for over {patience:g} s. Wait "
                "for it or stop it; MEMORY_CLI_LOCK_TIMEOUT sets how many seconds to wait.",
            )
        time.sleep(_POLL_SECONDS)


def _release(lock: BaseFileLock, area: Path) -> None:
    try:
        if not (area / journal.NAME).exists():
            # The lock file goes last: from then on a newcomer may lock a fresh one.
            for path in sorted(area.iterdir(), key=lambda path: path.name == "lock"):
                with suppress(OSError):
                    path.unlink()
    except FileNotFoundError:  # `git clean -x` was here
        pass
    finally:
        lock.release()
    with suppress(OSError):
        area.rmdir()
        journal.mark_generation(area.parent)
