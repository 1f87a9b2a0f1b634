"""A Codex session: JSON Lines of {type, payload}."""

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
    objects_in,
    text_blocks,
    text_of,
)

NAME = "codex"
_QUESTION_TOOL = "request_user_input"
_REJECTED = (
    r"(?:exec command|patch) rejected by user"
    r"|(?s:(?:exec_command|Script) failed.*Rejected\([^()]*rejected by user)"
)
# The marks around an attached image, and the agent's plan as a button sends it back.
_NOT_TYPED = r"(?s)</?image\b[^<>]*>|PLEASE IMPLEMENT THIS PLAN:.*"


def matches(record: Json) -> bool:
    is_known = record.get("type") in ("session_meta", "response_item")
    return is_known and isinstance(record.get("payload"), dict)


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    headers = [object_in(r.get("payload")) for r in records if r.get("type") == "session_meta"]
    yield RawConversation(first_of(headers, "id"), list(_messages(records)))


def _messages(records: list[Json]) -> Iterator[Message]:
    questions: dict[str, list[Json]] = {}
    for record in records:
        item, at = object_in(record.get("payload")), record.get("timestamp")
        call = str(item.get("call_id"))
        if item.get("type") == "turn_aborted" and item.get("reason") == "interrupted":
            yield Message(REJECTION)
        # An `event_msg` repeats each message.
        elif record.get("type") != "response_item":
            continue
        elif item.get("name") == _QUESTION_TOOL:
            questions[call] = objects_in(object_in(item.get("arguments")).get("questions"))
        elif item.get("type") in ("function_call", "custom_tool_call"):
            yield action_of(item.get("arguments") or item.get("input"))
        elif call in questions:
            answers = object_in(object_in(item.get("output")).get("answers"))
            for asked in questions[call]:
                yield Message(ASSISTANT, asked.get("question"), at)
                yield Message(USER, object_in(answers.get(str(asked.get("id")))).get("answers"), at)
        elif re.match(_REJECTED, text_of(item.get("output"))):
            yield Message(REJECTION)
        else:
            blocks = [
                b for b in text_blocks(item.get("content")) if not re.fullmatch(_NOT_TYPED, b)
            ]
            yield Message(item.get("role"), blocks, at)
