"""A Claude Code session: JSON Lines of {type, message, sessionId}."""

import re
from collections.abc import Iterator
from typing import Any

from memory_cli.results import Json
from memory_cli.transcripts.inserted import INTERRUPTED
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

NAME = "claude-code"
_SKIP_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "teamName")
_REJECTED = "The user doesn't want to "
_QUESTION_TOOL = "AskUserQuestion"
_ANSWERED = ("User has answered", "The user answered", "Your questions have been answered")
_ANSWER = r'(?s)"(.*?)"="(.*?)"(?=, "|\. You can now|\. Read the| (?:user )?notes:| selected|\.?\Z)'


def matches(record: Json) -> bool:
    if record.get("type") in (USER, ASSISTANT):
        return isinstance(record.get("message"), dict)
    return record.get("type") in ("queue-operation", "attachment") and "sessionId" in record


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    tools: dict[str, Any] = {}
    messages = [m for r in records if is_spoken(r) for m in _messages(r, tools)]
    yield RawConversation(first_of(records, "sessionId"), messages)


def is_spoken(record: Json) -> bool:
    """False for what the client, a subagent or another agent wrote."""
    origin = object_in(record.get("origin")).get("kind", "human")
    return origin in ("human", USER) and not any(map(record.get, _SKIP_FLAGS))


def _messages(record: Json, tools: dict[str, Any]) -> Iterator[Message]:
    """`tools` gathers the name of each call, by its id."""
    kind, at = record.get("type"), record.get("timestamp")
    attachment = object_in(record.get("attachment"))
    if kind == "queue-operation" and record.get("operation", "enqueue") == "enqueue":
        if not is_slash_command(text_of(record.get("content"))):
            yield Message(USER, record.get("content"), at, is_queued=True)
    elif attachment.get("type") == "queued_command" and is_spoken(attachment):
        yield Message(USER, attachment.get("prompt"), at)
    elif kind == USER and record.get("planContent"):
        # The agent's plan, with which the client opens a new session in the user's name.
        yield Message(ASSISTANT, record["planContent"], at)
    elif kind in (USER, ASSISTANT):
        content = object_in(record.get("message")).get("content")
        for block in objects_in(content):
            if block.get("type") == "tool_use":
                tools[str(block.get("id"))] = block.get("name")
                yield action_of(block.get("input"))
            elif block.get("type") == "tool_result":
                yield from _replies(record, block, tools.get(str(block.get("tool_use_id"))))
        if text_of(content).startswith(INTERRUPTED):
            yield Message(REJECTION)
        yield Message(kind, content, at)


def _replies(record: Json, result: Json, tool: Any) -> Iterator[Message]:
    """The user's words in a tool's result. A page or a file that only reads so does not count."""
    text, at = text_of(result.get("content")), record.get("timestamp")
    if text.startswith(_REJECTED) and result.get("is_error", tool is None):
        said = re.split(r"the user said:|reason for the rejection:", text, maxsplit=1)[1:]
        yield Message(REJECTION)
        yield Message(USER, "".join(said).partition("\n\nNote: The user's next message")[0], at)
    elif text.startswith(_ANSWERED) and tool in (None, _QUESTION_TOOL):
        details = object_in(record.get("toolUseResult"))
        answers = object_in(details.get("answers")) or dict(re.findall(_ANSWER, text))
        for question, answer in answers.items():
            notes = object_in(object_in(details.get("annotations")).get(question)).get("notes")
            yield Message(ASSISTANT, question, at)
            yield Message(USER, [text_of(answer), notes], at)
        if not answers:
            yield Message(USER, text.partition(":")[2], at)
    elif text.startswith("The user responded:") and tool == _QUESTION_TOOL:
        yield Message(USER, text.partition(":")[2], at)
