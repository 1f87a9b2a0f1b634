"""A time limit on work that an answer can do without, such as checking citations in a hook."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEADLINE: ContextVar[float | None] = ContextVar("deadline", default=None)
_IS_OPTIONAL = ContextVar("is_optional", default=False)


class OutOfTime(Exception):
    """Optional work was not begun, or git was stopped in the middle of it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Inside, all `optional_work` ends within `seconds` from now."""
    token = _DEADLINE.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _DEADLINE.reset(token)


@contextmanager
def optional_work() -> Iterator[None]:
    token = _IS_OPTIONAL.set(True)
    try:
        seconds_left()
        yield
    finally:
        _IS_OPTIONAL.reset(token)


def seconds_left() -> float | None:
    """None if the work at hand has no limit. Raises OutOfTime once it has passed."""
    deadline = _DEADLINE.get()
    if deadline is None or not _IS_OPTIONAL.get():
        return None
    if (left := deadline - time.monotonic()) <= 0:
        raise OutOfTime
    return left
