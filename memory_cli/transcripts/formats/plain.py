"""A list of {role, content}, as chat APIs take it."""

from collections.abc import Sequence
from typing import Any

from memory_cli.results import Json

NAME = "plain"
SKIP_FLAGS: Sequence[str] = ()
INSERTED_TAGS: Sequence[str] = ()
INSERTED_PREFIXES: Sequence[str] = ()


def matches(record: Json) -> bool:
    return isinstance(record.get("role"), str) and "content" in record


def message(record: Json) -> Json:
    return record


def session_id(record: Json) -> Any:
    return record.get("sessionId")
