"""A Cursor agent's transcript: JSON Lines of {role, message}, with no id and no times."""

import re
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
# What the button under a plan sends, after the plan's title.
_BUILD = r"\n?(?:.*\n\n)?Implement the plan as specified, it is attached.*(?:\n\nTo-do's from .*)?"
# In place of reasoning that the model keeps to itself.
_HIDDEN_THOUGHT = r"(?m)^\[REDACTED\]$"
_SPEAKER = r"(?:\A|\n\n)(user|assistant):\n"
_THOUGHT, _TOOL = r"(?s)<think>.*?</think>", r"(?m)^\[Tool (?:call|result)\]"


def matches(record: Json) -> bool:
    return isinstance(record.get("role"), str) and "content" in object_in(record.get("message"))


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    yield RawConversation(None, [message for record in records for message in _messages(record)])


def _messages(record: Json) -> Iterator[Message]:
    role, content = record.get("role"), object_in(record.get("message")).get("content")
    text = text_of(content)
    yield Message(role, _typed_in(text) if role == USER else re.sub(_HIDDEN_THOUGHT, "", text))
    yield from (action_of(block["input"]) for block in objects_in(content) if "input" in block)
    if record.get("status") == "aborted" or "User aborted" in text_of(record.get("error")):
        yield Message(REJECTION)


def _typed_in(text: str) -> str:
    # What Cursor adds to a prompt, and that changes often, is outside this element.
    _, opening, query = text.partition(_OPENING)
    typed = query.rsplit(_CLOSING, 1)[0] if opening else text
    return typed[button.end() :] if (button := re.match(_BUILD, typed)) else typed


def records_in_text(text: str) -> list[Json]:
    """The same records from the .txt that earlier versions wrote. Empty for any other text."""
    before, *pieces = re.split(_SPEAKER, text.replace("\r\n", "\n"))
    if before.strip() or _OPENING not in text:
        return []
    records = []
    for role, body in zip(pieces[::2], pieces[1::2], strict=True):
        said, *calls = [body] if role == USER else re.split(_TOOL, re.sub(_THOUGHT, "", body))
        inputs = [{"input": dict(re.findall(r"(?m)^  (\w+): (.*)", call))} for call in calls]
        blocks = [said, *(each for each in inputs if each["input"])]
        records.append({"role": role, "message": {"content": blocks}})
    return records
