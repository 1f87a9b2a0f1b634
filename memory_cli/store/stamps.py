"""Whether a file's status can be trusted to change when the file does."""

import os

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 25
COARSE_TICK = 3 * _SECOND


def is_settled(status: os.stat_result, now: int) -> bool:
    """False for a file so new that another edit could land in the same clock tick."""
    latest = max(status.st_ctime_ns, status.st_mtime_ns)
    is_fine = status.st_ctime_ns % _SECOND and status.st_mtime_ns % _SECOND
    return now - latest > (_FINE_TICK if is_fine else COARSE_TICK)
