"""The snapshot of the files on disk."""

import errno
import os
import time
from collections.abc import Iterable, Iterator

from memory_cli.results import Notice
from memory_cli.store import layout, limits
from memory_cli.store.config import Config, is_passed_over
from memory_cli.store.decoding import Unreadable
from memory_cli.store.dialect import FORMAT_1
from memory_cli.store.local_state import retry_while_denied
from memory_cli.store.snapshot import Snapshot, Stamp, StoreChanged
from memory_cli.store.stamps import COARSE_TICK, is_settled, items_in
from memory_cli.store.workspace import Workspace, is_store

# The stamp of a file so new that another edit could land in the same clock tick.
UNSETTLED = 0
_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)
_READ_FLAGS = os.O_RDONLY | _NO_FOLLOW | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)


class WorkTree(Snapshot):
    def __init__(self, workspace: Workspace, *, watch_writers: bool = False) -> None:
        super().__init__(workspace, workspace.now)
        self._generation = self._current_generation() if watch_writers else None
        self._unconfirmed = False
        self._safe_folders: dict[str, bool] = {}
        # Asked for and not read. The next try may succeed with the file just as it is.
        self.unread: set[str] = set()
        if not is_store(workspace.root):
            # A dry run on a store that is yet to be made.
            self.config = Config(FORMAT_1, {}, [])

    def listing(self, folder: str, suffix: str) -> dict[str, Stamp]:
        files: dict[str, Stamp] = {}
        self._unconfirmed = True
        if self._is_safe(folder):
            self._scan(folder, suffix, files)
        else:
            self._note("outside_repository", folder, "It leads out of the repository: not read.")
        return files

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        for path in paths:
            if not self._is_safe(path.rpartition("/")[0]):
                continue
            self._unconfirmed = True
            try:
                yield path, _read_file(f"{self.workspace.root}/{path}")
            except OSError as error:
                self.unread.add(path)
                if isinstance(error, FileNotFoundError | NotADirectoryError):
                    continue
                linked = os.path.islink(self.workspace.root / path)
                cause = "It is a symbolic link" if linked else error.strerror
                yield path, Unreadable(f"The file cannot be read. {cause}.")

    def confirm(self) -> None:
        if (
            self._unconfirmed
            and self._generation
            and self._generation != self._current_generation()
        ):
            raise StoreChanged
        self._unconfirmed = False

    def _current_generation(self) -> list[int]:
        """Every write moves one of these two times: see `journal.mark_generation`."""
        times = []
        for folder in (self.workspace.root / layout.WRITE_AREA, self.workspace.root):
            try:
                times.append(folder.stat().st_mtime_ns)
            except OSError:
                times.append(0)
        return times

    def _is_safe(self, folder: str) -> bool:
        if folder not in self._safe_folders:
            self._safe_folders[folder] = self.workspace.contains(self.workspace.root / folder)
        return self._safe_folders[folder]

    def _note(self, code: str, path: str, message: str) -> None:
        if (notice := Notice(code, path, message)) not in self.notices:
            self.notices.append(notice)

    def _scan(self, folder: str, suffix: str, files: dict[str, Stamp]) -> None:
        """The hot loop of every search: one stat a file, and little else."""
        start = layout.join_path(folder, "")
        now = time.time_ns()
        long_ago = now - COARSE_TICK
        try:
            for item in items_in(self.workspace.root / folder):
                name = item.name
                if name.endswith(suffix) and name[0] != "." and item.is_file(follow_symlinks=False):
                    try:
                        status = item.stat()
                    except FileNotFoundError:
                        continue
                    # Unlike the modification time, the change time cannot be put back.
                    changed, modified = status.st_ctime_ns, status.st_mtime_ns
                    if (changed < long_ago and modified < long_ago) or is_settled(status, now):
                        files[start + name] = hash(
                            (changed, modified, status.st_size, status.st_ino)
                        )
                    else:
                        files[start + name] = UNSETTLED
                elif is_passed_over(name):
                    continue
                elif item.is_dir(follow_symlinks=False):
                    self._scan(start + name, suffix, files)
                elif name.endswith(suffix):
                    self._note("not_a_file", start + name, "Links and special files are not read.")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self._note("parse_failure", folder, f"The folder cannot be read. {error.strerror}.")


def _read_file(path: str) -> bytes:
    """At most one byte over the size limit, which is enough for a parser to refuse the file."""
    if not _NO_FOLLOW and os.path.islink(path):
        raise OSError(errno.ELOOP, "A link is not followed", path)
    descriptor = retry_while_denied(os.open, path, _READ_FLAGS)
    try:
        size = min(os.fstat(descriptor).st_size, limits.FILE_BYTES) + 1
        return os.read(descriptor, size)
    finally:
        os.close(descriptor)
