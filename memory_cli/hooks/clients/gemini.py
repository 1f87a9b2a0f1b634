"""Gemini CLI: docs/hooks/reference.md in google-gemini/gemini-cli."""

from __future__ import annotations

from memory_cli.hooks.clients.payload import (
    common_event,
    exit_code_in,
    files_in,
    member,
    nested_reply,
    text,
    without_exit_code,
    without_lines,
)
from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

NAME = "gemini"
EVENTS: Mapping[str, Moment] = {
    "SessionStart": Moment.SESSION_START,
    "BeforeAgent": Moment.PROMPT,
    "BeforeTool": Moment.BEFORE_TOOL,
    "AfterTool": Moment.AFTER_TOOL,
    "AfterAgent": Moment.TURN_END,
    "PreCompress": Moment.COMPACTION,
    "SessionEnd": Moment.SESSION_END,
}
TAKES_CONTEXT_BEFORE_TOOL = False
FILE_TOOLS = ("read_file", "write_file", "replace")
SHELL_TOOL = "run_shell_command"
# What Gemini CLI puts around a command's output.
_WRAPPING = (
    "<untrusted_context>",
    "</untrusted_context>",
    "Process Group PGID: ",
    "Background PIDs: ",
)


def parse(payload: Json) -> Event | None:
    event = common_event(payload, EVENTS)
    # It fires PreCompress with `auto` on every turn, before it checks whether there is any need
    # (chatCompressionService.ts). To forget then would repeat everything each turn.
    if not event or (event.moment is Moment.COMPACTION and payload.get("trigger") == "auto"):
        return None
    tool, arguments = text(payload, "tool_name"), member(payload, "tool_input")
    if tool in FILE_TOOLS:
        event.files = files_in(arguments)
    elif tool == SHELL_TOOL:
        event.command = text(arguments, "command")
        response = member(payload, "tool_response")
        output = text(response, "llmContent")
        if response.get("error") or exit_code_in(output):
            error = output or text(member(response, "error"), "message")
            event.error = without_exit_code(without_lines(error, *_WRAPPING)).removeprefix(
                "Output: "
            )
    return event


def reply(payload: Json, event: Event, text: str) -> Json:
    if event.moment is Moment.TURN_END:
        return deny(text)
    # It would turn our frame's brackets into entities, and has a frame of its own.
    bare = text.removeprefix("<memory-context>").removesuffix("</memory-context>")
    return nested_reply(event.name, additionalContext=bare.strip())


def deny(reason: str) -> Json:
    return {"decision": "deny", "reason": reason}
