"""What is kept of a session between commands, such as which items it has been sent.

Small files of their own, so that the prompt hook never reads the usage log.
"""

import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memory_cli.store.layers import outermost
from memory_cli.store.workspace import Workspace

_KEPT_SECONDS = 30 * 86400


def digest(*parts: str) -> str:
    """Short, and safe as a file name. Not `hashlib`, which is slow to import."""
    data = "\0".join(parts).encode(errors="replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def state_file(workspace: Workspace, kind: str, name: str) -> Path | None:
    """Where to keep something about `name`, which may be any text."""
    return workspace.log_dir / f"{kind}-{digest(name)}" if workspace.log_dir else None


def prune(workspace: Workspace, kind: str) -> None:
    """Remove the files of this kind that a month has not touched."""
    for path in workspace.log_dir.glob(f"{kind}-*") if workspace.log_dir else ():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()


class SentItems:
    """The keys of what one reader has been given. With no reader, it stays empty."""

    def __init__(self, workspace: Workspace, reader: str | None) -> None:
        # One record for all packages, between which an agent moves.
        self._workspace = workspace = outermost(workspace)
        self._path = state_file(workspace, "told", reader) if reader else None
        self.keys: set[str] = set()
        if self._path:
            with suppress(OSError):
                self.keys.update(self._path.read_bytes().decode(errors="replace").split())

    def add(self, keys: Iterable[str]) -> bool:
        """False if all of them were there, also if another process has only just added them."""
        new = set(keys) - self.keys
        if self._path and new:
            if not self.keys:
                prune(self._workspace, "told")
            self.keys |= new
            line = f" {' '.join(new)} ".encode()
            with suppress(OSError), self._path.open("a+b", buffering=0) as file:
                file.write(line)
                start = file.tell() - len(line)
                file.seek(0)
                new -= set(file.read(start).decode(errors="replace").split())
        return bool(new)

    def forget(self) -> None:
        self.keys.clear()
        if self._path:
            with suppress(OSError):
                self._path.unlink()
