"""Folders for what is kept beside a store and never committed: caches and logs."""

import os
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
APP = "memory-cli"
_WAITS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8) if sys.platform == "win32" else ()


def retry_while_denied(act: Callable[..., T], *arguments: Any) -> T:
    """Windows denies a file for as long as a reader or a virus scanner has it open."""
    for seconds in _WAITS:
        with suppress(PermissionError):
            return act(*arguments)
        time.sleep(seconds)
    return act(*arguments)


def writable_folder(git_dir: Path | None, owner: Path, store: str, work_tree: Path) -> Path | None:
    """The first that takes a write: the git directory, the user's cache, a private temporary one.

    An agent's sandbox often makes the first two read-only. None is ever in the work tree, whose
    files may come from anyone.
    """
    for folder in _candidates(git_dir, owner, work_tree):
        place = folder / _name(store)
        with suppress(OSError):
            place.mkdir(parents=True, exist_ok=True)
            # A sandbox can deny a write that the permission bits, and so os.access, allow.
            os.close(os.open(place / ".writable", os.O_WRONLY | os.O_CREAT, 0o666))
            return place
    return None


def replace_file(path: Path, data: bytes) -> None:
    """Write a cache file so that a reader sees the old bytes or the new ones."""
    draft = path.with_name(f"{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        draft.write_bytes(data)
        retry_while_denied(os.replace, draft, path)
    finally:
        draft.unlink(missing_ok=True)


def save_cache(path: Path, data: bytes) -> None:
    """Keep `data` with a checksum. A cache that cannot be saved is only slower."""
    with suppress(OSError):
        replace_file(path, zlib.crc32(data).to_bytes(4) + data)


def load_cache(path: Path) -> bytes | None:
    """What `save_cache` kept, or None if it is gone or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    data = stored[4:]
    return data if data and zlib.crc32(data).to_bytes(4) == stored[:4] else None


def _name(key: str) -> str:
    encoded = os.fsencode(key)
    return f"{zlib.crc32(encoded):08x}{zlib.adler32(encoded):08x}" if key else "store"


def _candidates(git_dir: Path | None, owner: Path, work_tree: Path) -> Iterator[Path]:
    if git_dir:
        yield git_dir / APP
    for find in (_user_cache, _private_temporary):
        folder = find()
        if folder and folder.is_absolute() and not folder.resolve().is_relative_to(work_tree):
            yield folder / _name(str(owner))


def _user_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path(APP, appauthor=False)


def _private_temporary() -> Path | None:
    from tempfile import gettempdir

    user = os.geteuid() if hasattr(os, "geteuid") else None
    try:
        folder = Path(gettempdir(), f"{APP}-{user}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    private = user is None or (status.st_uid == user and not status.st_mode & 0o077)
    return folder if stat.S_ISDIR(status.st_mode) and private else None
