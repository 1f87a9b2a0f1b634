"""What has happened in a client, in the same terms for every client."""

from __future__ import annotations

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Sequence
    from enum import Enum

    from memory_cli.results import Json
else:
    # `enum` is slow to import, and plain constants compare as its members do.
    Enum = object


class Moment(Enum):
    SESSION_START = "session_start"
    SUBAGENT_START = "subagent_start"
    PROMPT = "prompt"
    BEFORE_TOOL = "before_tool"
    AFTER_TOOL = "after_tool"
    TURN_END = "turn_end"
    # The conversation is about to be replaced by a summary.
    COMPACTION = "compaction"
    SESSION_END = "session_end"


class Event:
    """Not a dataclass, whose module takes longer to import than an idle hook may run.

    What the client did not say is empty.
    """

    # The client's own name for the event.
    name = ""
    session = ""
    # The subagent, which has a context window of its own.
    agent = ""
    # Where the agent works.
    folder = ""
    # The path of the session's transcript.
    transcript = ""
    # The transcript itself, from a client that keeps no file.
    record: Json | None = None
    # Why a session starts: startup, resume, clear, compact or fork. A client that gives every
    # conversation a new id says `new`.
    source = ""
    prompt = ""
    # What a tool reads or edits, each absolute or from `folder`.
    files: Sequence[str] = ()
    # The line of shell that a tool runs, and what it printed if it failed.
    command = ""
    error = ""
    # At the end of a turn: the user ended it, or a hook's reply began it and another could loop.
    must_stop = False

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
