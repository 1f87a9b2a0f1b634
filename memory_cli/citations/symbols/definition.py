"""What the finders of definitions return."""

import re
from collections.abc import Callable
from typing import NamedTuple

# The first and the last line, counted from 1.
Span = tuple[int, int]


class Definition(NamedTuple):
    # With the names around it, such as `Class.method`.
    name: str
    # Decorators are part of it.
    span: Span
    # What it says, whatever its layout. None if it was found by pattern.
    syntax: Callable[[], list[str]] | None = None
    # A field or a variant, which gives way to a function or a type of the same short name.
    is_member: bool = False
    # The grammar could not read all of it, and may have misjudged where it ends.
    has_error: bool = False


def name_parts(name: str) -> list[str]:
    """`Pool<T>::get`, `Pool#get` and `(*Pool).get` all give `Pool` and `get`."""
    plain = re.sub(r"(?<=\w)(?:<.*>|\[.*\])", "", name)
    parts = (part.strip(" \t\n()*&$\"'`") for part in re.split(r"[.#:]", plain))
    return [part for part in parts if part]
