"""A Gemini CLI session: one object with `messages`, or JSON Lines that update such an object."""

import re
from collections.abc import Iterator
from typing import Any

from memory_cli.results import Json
from memory_cli.transcripts.message import (
    ASSISTANT,
    REJECTION,
    USER,
    Message,
    RawConversation,
    action_of,
    first_of,
    is_slash_command,
    object_in,
    objects_in,
    text_of,
)

NAME = "gemini"
# What follows is the text of each file that the prompt names with `@`.
_FILES = "--- Content from referenced files ---"
_QUESTION_TOOL, _PLAN_TOOL = "ask_user", "exit_plan_mode"
# What the user typed mid-turn, inside instructions to the model.
_STEERING = r"(?s)User (?:steering update|hints):\n<user_input>(.*)</user_input>"
_PLAN_FEEDBACK = r"(?s)Plan rejected\. (?:User feedback:(.*)\n\nThe plan is stored|No feedback)"


def matches(record: Json) -> bool:
    if "projectHash" in record or record.get("type") == NAME:
        return "sessionId" in record or "timestamp" in record
    return "sessionId" in record and any("type" in m for m in objects_in(record.get("messages")))


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    """A message is written again as it grows. One that a rewind or a compression drops stays."""
    by_id: dict[str, Json] = {}
    for record in records:
        for item in objects_in(object_in(record.get("$set", record)).get("messages")):
            by_id.setdefault(str(item.get("id", len(by_id))), item)
        if "type" in record:
            by_id[str(record.get("id", len(by_id)))] = record
    messages = [message for item in by_id.values() for message in _messages(item)]
    yield RawConversation(first_of(records, "sessionId"), messages)


def _messages(item: Json) -> Iterator[Message]:
    content, at = item.get("displayContent") or item.get("content"), item.get("timestamp")
    if item.get("type") == USER:
        if not is_slash_command(typed := text_of(content).partition(_FILES)[0]):
            steering = re.match(_STEERING, typed)
            yield Message(USER, steering[1] if steering else typed, at)
    elif item.get("type") == "info" and content == "Request cancelled.":
        yield Message(REJECTION)
    elif item.get("type") == NAME:
        parts = content if isinstance(content, list) else [content]
        yield Message(ASSISTANT, [p for p in parts if not object_in(p).get("thought")], at)
        for call in objects_in(item.get("toolCalls")):
            yield action_of(call.get("args"))
            yield from _replies(call, at)


def _replies(call: Json, at: Any) -> Iterator[Message]:
    responses = [object_in(part.get("functionResponse")) for part in objects_in(call.get("result"))]
    output = first_of([object_in(each.get("response")) for each in responses], "output")
    if call.get("status") == "cancelled":
        yield Message(REJECTION)
    elif call.get("name") == _PLAN_TOOL and (found := re.match(_PLAN_FEEDBACK, text_of(output))):
        yield Message(REJECTION)
        yield Message(USER, found[1], at)
    elif call.get("name") == _QUESTION_TOOL and output:
        answers = object_in(object_in(output).get("answers"))
        for number, asked in enumerate(objects_in(object_in(call.get("args")).get("questions"))):
            yield Message(ASSISTANT, asked.get("question"), at)
            yield Message(USER, answers.get(str(number)), at)
