"""Cursor: https://cursor.com/docs/hooks"""

from __future__ import annotations

from memory_cli.hooks.clients.payload import common_event, files_in, member, text, without_exit_code
from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

NAME = "cursor"
FAILURE = "postToolUseFailure"
# Its subagentStart can only allow or deny.
EVENTS: Mapping[str, Moment] = {
    "sessionStart": Moment.SESSION_START,
    "beforeSubmitPrompt": Moment.PROMPT,
    "preToolUse": Moment.BEFORE_TOOL,
    "postToolUse": Moment.AFTER_TOOL,
    FAILURE: Moment.AFTER_TOOL,
    "stop": Moment.TURN_END,
    "preCompact": Moment.COMPACTION,
    "sessionEnd": Moment.SESSION_END,
}
TAKES_CONTEXT_BEFORE_TOOL = False
FILE_TOOLS = ("Read", "Write")
SHELL_TOOL = "Shell"


def parse(payload: Json) -> Event | None:
    if event := common_event(payload, EVENTS):
        # Only a tool's event has `cwd`, and that can be empty.
        event.folder = event.folder or next(iter(payload.get("workspace_roots") or ()), "")
        event.source = "new"
        is_cut_short = payload.get("status") in ("aborted", "error")
        event.must_stop = is_cut_short or bool(payload.get("loop_count"))
        tool, arguments = text(payload, "tool_name"), member(payload, "tool_input")
        if tool in FILE_TOOLS:
            event.files = files_in(arguments)
        elif tool == SHELL_TOOL:
            event.command, event.error = text(arguments, "command"), _error_of(payload)
    return event


def reply(payload: Json, event: Event, text: str) -> Json:
    if event.moment is Moment.TURN_END:
        return {"followup_message": text}
    # For a prompt the docs list no context, but Cursor 3.20 passes it on.
    return {"additional_context": text} | ({"continue": True} if event.prompt else {})


def deny(reason: str) -> Json:
    return {"permission": "deny", "agent_message": reason, "user_message": reason}


def _error_of(payload: Json) -> str:
    output = member(payload, "tool_output")
    if output.get("exitCode"):
        return f"{text(output, 'output', 'stdout')}\n{text(output, 'stderr')}".strip()
    # The guard's own denial comes back as a failure.
    if payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied":
        return ""
    return without_exit_code(message) if (message := text(payload, "error_message")) else ""
