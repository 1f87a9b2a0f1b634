"""What has happened in a client, in the same terms for every client."""

from collections.abc import Sequence
from enum import Enum, auto


class Moment(Enum):
    SESSION_START = auto()
    SUBAGENT_START = auto()
    PROMPT = auto()
    BEFORE_TOOL = auto()
    AFTER_TOOL = auto()
    TURN_END = auto()
    # The conversation is about to be replaced by a summary.
    COMPACTION = auto()
    SESSION_END = auto()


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
    # Why a session starts: startup, resume, clear, compact or fork. A client that gives every
    # conversation a new id says `new`.
    source = ""
    prompt = ""
    # What a tool reads or edits, each absolute or from `folder`.
    files: Sequence[str] = ()
    # The line of shell that a tool runs, and what it printed if it failed.
    command = ""
    error = ""
    # At the end of a turn: a hook's reply started this turn, so another could make a loop.
    is_continuation = False

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
