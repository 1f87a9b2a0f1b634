"""A Cursor agent's transcript: JSON Lines of {role, message}, with no id and no times."""

from collections.abc import Iterator

from memory_cli.results import Json
from memory_cli.transcripts.message import (
    REJECTION,
    USER,
    Message,
    RawConversation,
    action_of,
    object_in,
    objects_in,
    text_of,
)

NAME = "cursor"
_OPENING, _CLOSING = "<user_query>", "</user_query>"


def matches(record: Json) -> bool:
    return isinstance(record.get("role"), str) and "content" in object_in(record.get("message"))


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    yield RawConversation(None, [message for record in records for message in _messages(record)])


def _messages(record: Json) -> Iterator[Message]:
    role, content = record.get("role"), object_in(record.get("message")).get("content")
    # Whatever Cursor adds to a prompt, and that changes often, is outside this element.
    _, opening, query = text_of(content).partition(_OPENING)
    yield Message(role, query.rsplit(_CLOSING, 1)[0] if opening and role == USER else content)
    yield from (action_of(block["input"]) for block in objects_in(content) if "input" in block)
    if record.get("type") == "turn_ended" and "User aborted" in text_of(record.get("error")):
        yield Message(REJECTION)
