"""The transcript formats. Each module here is a `TranscriptFormat`."""

from collections.abc import Sequence
from typing import Any, Protocol

from memory_cli.results import Json
from memory_cli.transcripts.formats import claude_code, codex, plain


class TranscriptFormat(Protocol):
    NAME: str
    # Keys that mark a record as no part of the conversation.
    SKIP_FLAGS: Sequence[str]
    # The tags around, and the openings of, text that the client adds to a message.
    INSERTED_TAGS: Sequence[str]
    INSERTED_PREFIXES: Sequence[str]

    def matches(self, record: Json) -> bool: ...

    def message(self, record: Json) -> Json:
        """The object that has the record's `role` and `content`."""

    def session_id(self, record: Json) -> Any: ...


# The first that matches wins.
FORMATS: tuple[TranscriptFormat, ...] = (claude_code, codex, plain)
