"""Claude.ai's export, conversations.json: a list of {uuid, chat_messages}."""

from collections.abc import Iterator

from memory_cli.results import Json
from memory_cli.transcripts.message import Message, RawConversation, objects_in

NAME = "claude-ai"


def matches(record: Json) -> bool:
    return isinstance(record.get("chat_messages"), list)


def conversations(records: list[Json]) -> Iterator[RawConversation]:
    for record in filter(matches, records):
        # `text` has the reasoning too, so it serves only where an old export has no `content`.
        messages = [
            Message(m.get("sender"), m.get("content") or m.get("text"), m.get("created_at"))
            for m in objects_in(record["chat_messages"])
        ]
        yield RawConversation(record.get("uuid"), messages)
