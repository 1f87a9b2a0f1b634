"""Read the status of many files, and tell whether it would show an edit."""

from __future__ import annotations

import os

TYPE_CHECKING = False  # as in `typing`, which an idle hook need not import

if TYPE_CHECKING:
    from collections.abc import Iterator

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 25
COARSE_TICK = 3 * _SECOND


def is_settled(status: os.stat_result, now: int) -> bool:
    """False for a file so new that another edit could land in the same clock tick."""
    latest = max(status.st_ctime_ns, status.st_mtime_ns)
    is_fine = status.st_ctime_ns % _SECOND and status.st_mtime_ns % _SECOND
    return now - latest > (_FINE_TICK if is_fine else COARSE_TICK)


def items_in(folder: str | os.PathLike[str]) -> Iterator[os.DirEntry[str]]:
    if os.scandir not in os.supports_fd:
        yield from os.scandir(folder)
        return
    # Through a descriptor, the kernel does not walk the folder's path again for each file.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield from os.scandir(descriptor)
    finally:
        os.close(descriptor)
