"""GitHub Copilot, in its CLI and in VS Code, which read one file of hooks.

See https://docs.github.com/en/copilot/reference/hooks-reference and
https://code.visualstudio.com/docs/agent-customization/hooks. The CLI reads a reply's top level and
VS Code its nested part, so a reply has both.
"""

from __future__ import annotations

from memory_cli.hooks.clients.payload import (
    common_event,
    exit_code_in,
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

NAME = "copilot"
# Only the CLI has these two. Their payloads do not name the event.
_CLI_PROMPT, _CLI_SUBAGENT = "userPromptTransformed", "subagentStart"
EVENTS: Mapping[str, Moment] = {
    "SessionStart": Moment.SESSION_START,
    "SubagentStart": Moment.SUBAGENT_START,
    _CLI_SUBAGENT: Moment.SUBAGENT_START,
    "UserPromptSubmit": Moment.PROMPT,
    _CLI_PROMPT: Moment.PROMPT,
    "PreToolUse": Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    "Stop": Moment.TURN_END,
    "PreCompact": Moment.COMPACTION,
    "SessionEnd": Moment.SESSION_END,
}
TAKES_CONTEXT_BEFORE_TOOL = False
_SHELL_TOOLS = ("Bash", "bash", "powershell", "run_in_terminal")
_FILE_TOOLS = (
    *("Read", "Write", "Edit", "view", "create", "edit", "str_replace_editor", "apply_patch"),
    *("read_file", "create_file", "insert_edit_into_file", "edit_notebook_file", "editFiles"),
    *("replace_string_in_file", "multi_replace_string_in_file"),
)


def parse(payload: Json) -> Event | None:
    name = _CLI_PROMPT if "transformedPrompt" in payload else ""
    event = common_event(payload, EVENTS, _CLI_SUBAGENT if "agentName" in payload else name)
    is_cli = payload.keys().isdisjoint(("transcript_path", "hookEventName"))
    # The CLI drops what UserPromptSubmit prints. Its prompt comes again as _CLI_PROMPT.
    if not event or (is_cli and event.name == "UserPromptSubmit"):
        return None
    event.source = "resume" if event.source == "resume" else "new"
    tool, arguments = text(payload, "tool_name"), member(payload, "tool_input")
    if tool in _FILE_TOOLS:
        event.files = _files_of(arguments or {"input": payload.get("tool_input")})
    elif tool in _SHELL_TOOLS:
        event.command = text(arguments, "command")
        output = text(member(payload, "tool_result"), "text_result_for_llm")
        output = output or text(payload, "tool_response")
        event.error = without_exit_code(output) if exit_code_in(output) else ""
    return event


def reply(payload: Json, event: Event, text: str) -> Json:
    if event.name == _CLI_PROMPT:
        return {"modifiedTransformedPrompt": f"{payload['transformedPrompt']}\n\n{text}"}
    if event.moment is Moment.TURN_END:
        return _for_both(event.name, decision="block", reason=text)
    return _for_both(event.name, additionalContext=text)


def deny(reason: str) -> Json:
    return _for_both("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)


def _for_both(name: str, **fields: str) -> Json:
    return fields | nested_reply(name, **fields)


def _files_of(arguments: Json) -> list[str]:
    edits = [arguments, *arguments.get("replacements", ())]
    return [*arguments.get("files", ()), *(file for edit in edits for file in files_in(edit))]
