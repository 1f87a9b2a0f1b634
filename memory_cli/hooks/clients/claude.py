"""Claude Code: https://code.claude.com/docs/en/hooks"""

from __future__ import annotations

from memory_cli.hooks.clients.payload import (
    common_event,
    files_in,
    member,
    nested_reply,
    text,
    without_exit_code,
)
from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

NAME = "claude"
FAILURE = "PostToolUseFailure"
EVENTS: Mapping[str, Moment] = {
    "SessionStart": Moment.SESSION_START,
    "SubagentStart": Moment.SUBAGENT_START,
    "UserPromptSubmit": Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    FAILURE: Moment.AFTER_TOOL,
    "Stop": Moment.TURN_END,
    "PreCompact": Moment.COMPACTION,
    "SessionEnd": Moment.SESSION_END,
}
TAKES_CONTEXT_BEFORE_TOOL = True
FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")


def parse(payload: Json) -> Event | None:
    if event := common_event(payload, EVENTS):
        tool, arguments = text(payload, "tool_name"), member(payload, "tool_input")
        if tool in FILE_TOOLS:
            event.files = files_in(arguments)
        elif tool in SHELL_TOOLS:
            event.command = text(arguments, "command")
            if event.name == FAILURE and not payload.get("is_interrupt"):
                event.error = without_exit_code(text(payload, "error"))
    return event


def reply(payload: Json, event: Event, text: str) -> Json:
    if event.moment is Moment.TURN_END:
        return {"decision": "block", "reason": text}
    return nested_reply(event.name, additionalContext=text)


def deny(reason: str) -> Json:
    return nested_reply("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)
