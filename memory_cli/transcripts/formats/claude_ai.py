"""Claude.ai's export, conversations.json: a list of {uuid, chat_messages}."""

from collections.abc import Iterator

from memory_cli.results import Json
from memory_cli.transcripts.message import Message, RawConversation, branch_to, objects_in

NAME = "claude-ai"
_PARENT = "parent_message_uuid"


def matches(record: Json) -> bool:
    return isinstance(record.get("chat_messages"), list)


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    for record in filter(matches, records):
        # `text` has the reasoning too, so it serves only where an old export has no `content`.
        messages = [
            Message(m.get("sender"), m.get("content") or m.get("text"), m.get("created_at"))
            for m in _shown_branch(record)
        ]
        yield RawConversation(record.get("uuid"), messages)


def _shown_branch(record: Json) -> list[Json]:
    """The list has every branch. All of it counts where the parents do not lead to its start."""
    items = objects_in(record["chat_messages"])
    nodes = {str(item.get("uuid")): item for item in items}
    leaf = record.get("current_leaf_message_uuid") or next(reversed(nodes), None)
    branch = branch_to(leaf, nodes, _PARENT)
    root = branch[0].get(_PARENT) if branch else None
    return branch if root and root == items[0].get(_PARENT) else items
