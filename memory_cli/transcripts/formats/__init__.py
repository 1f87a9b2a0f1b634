"""The transcript formats. Each module here is a `TranscriptFormat`."""

from collections.abc import Iterator
from typing import Protocol

from memory_cli.results import Json
from memory_cli.transcripts.formats import (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    copilot,
    cursor,
    gemini,
    opencode,
    plain,
)
from memory_cli.transcripts.message import RawConversation


class TranscriptFormat(Protocol):
    NAME: str

    def matches(self, record: Json) -> bool:
        """Whether this record shows that the file has the format."""

    def conversations(self, records: list[Json]) -> Iterator[RawConversation]:
        """Of all the file's records. As a file grows, its earlier messages stay as they were."""


# The first that matches any record wins.
FORMATS: tuple[TranscriptFormat, ...] = (
    *(claude_code, codex, copilot, gemini, cursor, opencode),
    *(claude_ai, chatgpt, plain),
)
