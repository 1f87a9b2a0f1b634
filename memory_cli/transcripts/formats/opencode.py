"""An OpenCode session, as `opencode export` and our plugin give it: {info, messages}."""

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
    object_in,
    objects_in,
    text_of,
)

NAME = "opencode"
_REJECTED = "The user rejected permission"
_QUESTION_TOOL = "question"


def matches(record: Json) -> bool:
    return any("info" in each and "parts" in each for each in objects_in(record.get("messages")))


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    for record in filter(matches, records):
        messages = [m for item in objects_in(record["messages"]) for m in _messages(item)]
        yield RawConversation(object_in(record.get("info")).get("id"), messages)


def _messages(item: Json) -> Iterator[Message]:
    info, parts = object_in(item.get("info")), objects_in(item.get("parts"))
    at = object_in(info.get("time")).get("created")
    # Of a user's message, `summary` is an object. True marks what a compaction wrote.
    if info.get("summary") is not True:
        typed = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
        yield Message(info.get("role"), typed, at)
    for part in parts:
        if part.get("type") == "tool":
            yield from _call(part.get("tool"), object_in(part.get("state")), at)
    if object_in(info.get("error")).get("name") == "MessageAbortedError":
        yield Message(REJECTION)


def _call(tool: Any, state: Json, at: Any) -> Iterator[Message]:
    yield action_of(state.get("input"))
    answers = object_in(state.get("metadata")).get("answers")
    if (error := text_of(state.get("error"))).startswith(_REJECTED):
        yield Message(REJECTION)
        yield Message(USER, error.partition("the following feedback:")[2], at)
    elif tool == _QUESTION_TOOL and isinstance(answers, list):
        questions = objects_in(object_in(state.get("input")).get("questions"))
        for asked, answer in zip(questions, answers, strict=False):
            yield Message(ASSISTANT, asked.get("question"), at)
            yield Message(USER, answer, at)
