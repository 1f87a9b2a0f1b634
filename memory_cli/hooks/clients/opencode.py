"""OpenCode, which has no command hooks. The plugin that `setup` writes sends these events."""

from __future__ import annotations

from memory_cli.hooks.clients.payload import common_event, files_in, member, text
from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

NAME = "opencode"
EVENTS: Mapping[str, Moment] = {
    "session.start": Moment.SESSION_START,
    "subagent.start": Moment.SUBAGENT_START,
    "chat.message": Moment.PROMPT,
    "tool.execute.before": Moment.BEFORE_TOOL,
    "tool.execute.after": Moment.AFTER_TOOL,
    "session.idle": Moment.TURN_END,
    "session.compacted": Moment.COMPACTION,
    "session.deleted": Moment.SESSION_END,
}
TAKES_CONTEXT_BEFORE_TOOL = False
_FILE_TOOLS = ("read", "edit", "multiedit", "write", "patch", "apply_patch")


def parse(payload: Json) -> Event | None:
    if event := common_event(payload, EVENTS):
        # The plugin cannot tell a new session from one that goes on after a restart.
        event.source = "resume"
        event.record = member(payload, "transcript")
        tool, arguments = text(payload, "tool"), member(payload, "args")
        if tool in _FILE_TOOLS:
            event.files = files_in(arguments)
        elif tool == "bash":
            event.command = text(arguments, "command")
            event.error = text(payload, "output") if payload.get("exit") else ""
    return event


def reply(payload: Json, event: Event, text: str) -> Json:
    return {"context": text}


def deny(reason: str) -> Json:
    return {"deny": reason}
