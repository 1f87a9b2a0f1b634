"""What a format makes of its records, and helpers for reading records of any shape."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory_cli.results import Json

USER, ASSISTANT = "user", "assistant"
# Roles of what is no turn: a command or file of a tool call, and the user's stopping the agent.
ACTION, REJECTION = "<action>", "<rejection>"
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_ACTION_KEYS = ("command", "cmd", "file_path", "filePath", "path")


class Message(NamedTuple):
    role: Any
    # A string, or a list of strings and blocks.
    content: Any = None
    at: Any = None
    # Typed while the agent worked. The client may record it again when it hands it over.
    is_queued: bool = False


class RawConversation(NamedTuple):
    session: Any
    messages: list[Message]


def object_in(value: Any) -> Json:
    """`value` if it is an object or the JSON of one, and else an empty one."""
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except (RecursionError, ValueError):
            return {}
    return value if isinstance(value, dict) else {}


def objects_in(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_blocks(content: Any) -> Iterator[str]:
    for block in content if isinstance(content, list) else [content]:
        is_text = isinstance(block, dict) and block.get("type", "text") in _TEXT_BLOCKS
        if isinstance(text := block.get("text") if is_text else block, str):
            yield text


def text_of(content: Any) -> str:
    return "\n".join(text_blocks(content))


def first_of(records: list[Json], key: str) -> Any:
    return next((record[key] for record in records if record.get(key)), None)


def branch_to(leaf: Any, nodes: Json, parent_key: str) -> list[Json]:
    """An edited prompt or a regenerated reply starts a branch. This is one, from its root."""
    branch, rest = [], dict(nodes)
    while node := object_in(rest.pop(str(leaf), None)):
        branch.append(node)
        leaf = node.get(parent_key)
    return branch[::-1]


def is_slash_command(text: str) -> bool:
    return re.match(r"/[\w:-]+(\s|$)", text) is not None


def action_of(arguments: Any) -> Message:
    """The command that a tool call runs, or the file that it touches."""
    value = next(filter(None, map(object_in(arguments).get, _ACTION_KEYS)), arguments)
    text = " ".join(text_blocks(value))
    patched = re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)", text)
    return Message(ACTION, " ".join(patched) or ("" if value is arguments else text))
