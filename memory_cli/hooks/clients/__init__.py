"""Each client's events and replies. Every module here but `payload` is a `Client`."""

from __future__ import annotations

from memory_cli.hooks.clients import claude, codex, copilot, cursor, gemini, opencode

TYPE_CHECKING = False  # as in `typing`, which an idle hook need not import

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Protocol

    from memory_cli.hooks.event import Event, Moment
    from memory_cli.results import Json

    class Client(Protocol):
        NAME: str
        # By the client's name for each. `setup` wires up those whose moment it wants.
        EVENTS: Mapping[str, Moment]
        # Whether `reply` reaches the agent at BEFORE_TOOL.
        TAKES_CONTEXT_BEFORE_TOOL: bool

        def parse(self, payload: Json) -> Event | None:
            """None for an event that is of no use, or whose reply the client would drop."""

        def reply(self, payload: Json, event: Event, text: str) -> Json:
            """Put `text` before the agent. At TURN_END, that starts another turn."""

        def deny(self, reason: str) -> Json:
            """Keep a tool from running, and tell the agent why."""


_ALL: tuple[Client, ...] = (claude, codex, copilot, cursor, gemini, opencode)
CLIENTS = {client.NAME: client for client in _ALL}
# Copilot's CLI names no transcript at the end of a session, and VS Code has no such event.
NOTED_EACH_TURN = (copilot.NAME,)
WITHOUT_TRANSCRIPT = (opencode.NAME,)


def sender_of(payload: Json) -> Client:
    """For a hook with no `--client`: an old one, or Claude Code's, which others run too."""
    name = payload.get("hook_event_name")
    if name in cursor.EVENTS:
        return cursor
    if name in gemini.EVENTS and name not in claude.EVENTS:
        return gemini
    if "timestamp" in payload:
        return copilot
    return codex if "turn_id" in payload or payload.get("tool_name") == codex.PATCH_TOOL else claude
