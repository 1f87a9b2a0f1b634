"""A list of {role, content}, as chat APIs take it, alone or as the `messages` of an object."""

from collections.abc import Iterator
from typing import Any

from memory_cli.results import Json
from memory_cli.transcripts.formats.claude_code import is_spoken
from memory_cli.transcripts.message import Message, RawConversation, first_of, objects_in

NAME = "plain"


def matches(record: Json) -> bool:
    return any(isinstance(r.get("role"), str) and "content" in r for r in _items(record))


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    lists = [_items(record) for record in records if objects_in(record.get("messages"))]
    for items in filter(None, [[r for r in records if not objects_in(r.get("messages"))], *lists]):
        # A list that was made from a Claude Code session may still have its flags.
        messages = [
            Message(m.get("role"), m.get("content"), _time(m)) for m in items if is_spoken(m)
        ]
        yield RawConversation(first_of(items, "sessionId"), messages)


def _items(record: Json) -> list[Json]:
    return objects_in(record.get("messages")) or [record]


def _time(item: Json) -> Any:
    return item.get("timestamp") or item.get("occurred_at") or item.get("created_at")
