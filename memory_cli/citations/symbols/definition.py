"""What the finders of definitions return."""

from typing import NamedTuple


class Definition(NamedTuple):
    # With the names around it, such as `Class.method`.
    name: str
    # The first and the last line, counted from 1. Decorators are part of it.
    span: tuple[int, int]
