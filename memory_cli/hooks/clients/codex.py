"""Codex: https://developers.openai.com/codex/hooks"""

from __future__ import annotations

from memory_cli.hooks.clients import claude
from memory_cli.hooks.clients.payload import (
    common_event,
    exit_code_in,
    files_in,
    member,
    text,
    without_exit_code,
    without_lines,
)
from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

NAME = "codex"
EVENTS: Mapping[str, Moment] = {
    name: moment for name, moment in claude.EVENTS.items() if name != claude.FAILURE
}
TAKES_CONTEXT_BEFORE_TOOL = True
PATCH_TOOL, SHELL_TOOL = "apply_patch", "Bash"
# What Codex puts above a command's output.
_HEADER = ("Chunk ID: ", "Wall time: ", "Original token count: ", "Output:", "Final output:")
_LAST_CHARS = 2000
_SIGNS = ("err", "fail", "fatal", "panic", ": ")

reply, deny = claude.reply, claude.deny


def parse(payload: Json) -> Event | None:
    if event := common_event(payload, EVENTS):
        tool, arguments = text(payload, "tool_name"), member(payload, "tool_input")
        if tool == PATCH_TOOL:
            event.files = files_in(arguments)
        elif tool == SHELL_TOOL:
            event.command = text(arguments, "command")
            event.error = _error_in(text(payload, "tool_response"), event.command)
    return event


def _error_in(output: str, command: str) -> str:
    """Codex 0.144 often gives no exit code (openai/codex#34289). Then lines of errors stand in."""
    if (code := exit_code_in(output)) is not None:
        return without_exit_code(without_lines(output, *_HEADER)) if code else ""
    end = output[-_LAST_CHARS:]
    # Most output is let go before `re` is imported.
    if not any(sign in end.lower() for sign in _SIGNS):
        return ""
    from memory_cli.hooks.failure import suspected_error_in

    return suspected_error_in(end, command)
