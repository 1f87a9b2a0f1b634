"""A session of GitHub Copilot, in its CLI or in VS Code: JSON Lines of {type, data}."""

import re
from collections.abc import Iterator

from memory_cli.results import Json
from memory_cli.transcripts.message import (
    ASSISTANT,
    REJECTION,
    USER,
    Message,
    RawConversation,
    action_of,
    first_of,
    object_in,
    text_of,
)

NAME = "copilot"
_ROLES = {"user.message": USER, "assistant.message": ASSISTANT}
_REJECTED = "The user rejected this tool call"
_QUESTION_TOOL = "ask_user"
# In autopilot, the client answers for the user.
_ANSWER = r"(?s)\AUser (?:responded|selected):(?! The user is not available to respond)(.*)"


def matches(record: Json) -> bool:
    return record.get("type") in ("session.start", *_ROLES) and isinstance(record.get("data"), dict)


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    session = first_of([object_in(record.get("data")) for record in records], "sessionId")
    yield RawConversation(session, list(_messages(records)))


def _messages(records: list[Json]) -> Iterator[Message]:
    questions = set()
    for record in records:
        kind, at = str(record.get("type")), record.get("timestamp")
        data = object_in(record.get("data"))
        call, error = (
            str(data.get("toolCallId")),
            text_of(object_in(data.get("error")).get("message")),
        )
        # A subagent's records are in the same file, and `source` names what sent a message.
        is_subagent = record.get("agentId") or data.get("parentToolCallId")
        if is_subagent or data.get("source") not in (None, USER):
            continue
        if kind in _ROLES:
            yield Message(_ROLES[kind], data.get("content"), at)
        elif kind == "tool.execution_start" and data.get("toolName") == _QUESTION_TOOL:
            questions.add(call)
            yield Message(ASSISTANT, object_in(data.get("arguments")).get("question"), at)
        elif kind == "tool.execution_start":
            yield action_of(data.get("arguments"))
        elif kind == "abort" or error.startswith(_REJECTED):
            yield Message(REJECTION)
            yield Message(USER, error.partition("User feedback:")[2], at)
        elif kind == "tool.execution_complete" and call in questions:
            answer = text_of(object_in(data.get("result")).get("content"))
            yield Message(USER, re.findall(_ANSWER, answer), at)
