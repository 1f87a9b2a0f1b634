"""ChatGPT's export, conversations.json: a list of {mapping, current_node}, each a tree."""

import re
from collections.abc import Iterator

from memory_cli.results import Json
from memory_cli.transcripts.message import (
    Message,
    RawConversation,
    branch_to,
    object_in,
    text_of,
)

NAME = "chatgpt"
# Private-use characters enclose what the app shows as a citation.
_CITATION = "\ue200[^\ue200\ue201]*\ue201"


def matches(record: Json) -> bool:
    nodes = object_in(record.get("mapping")).values()
    return any(isinstance(node, dict) and "message" in node for node in nodes)


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    for record in filter(matches, records):
        messages = [_message(item) for item in _shown_branch(record) if _is_visible(item)]
        yield RawConversation(record.get("conversation_id") or record.get("id"), messages)


def _shown_branch(record: Json) -> list[Json]:
    nodes = object_in(record["mapping"])
    leaf = record.get("current_node") or next(reversed(nodes))
    return [object_in(node.get("message")) for node in branch_to(leaf, nodes, "parent")]


def _is_visible(item: Json) -> bool:
    is_hidden = object_in(item.get("metadata")).get("is_visually_hidden_from_conversation")
    return not is_hidden and item.get("recipient") in (None, "all")


def _message(item: Json) -> Message:
    text = re.sub(_CITATION, "", text_of(object_in(item.get("content")).get("parts")))
    return Message(object_in(item.get("author")).get("role"), text, item.get("create_time"))
