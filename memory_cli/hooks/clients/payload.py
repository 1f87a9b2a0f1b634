"""Read what the clients' payloads have in common, and write the replies that they share."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping

from memory_cli.hooks.event import Event, Moment

TYPE_CHECKING = False

if TYPE_CHECKING:
    from memory_cli.results import Json

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
# As Claude Code and Gemini CLI, Codex and VS Code, and Copilot CLI write it.
_EXIT_LINE = (
    r"(?im)^(?:exit code:?|(?:process|command) exited with code"
    r"|<(?:exited|shellId: \S+ completed) with exit code) (-?\d+)>?\r?$"
)


def text(data: Json, *keys: str) -> str:
    """The first of these fields that is a string with something in it."""
    values = (value for key in keys if isinstance(value := data.get(key), str) and value)
    return next(values, "").encode(errors="replace").decode()


def member(data: Json, key: str) -> Json:
    """A field that is an object, which some clients send as a string of JSON."""
    value = data.get(key)
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}


def common_event(payload: Json, events: Mapping[str, Moment], name: str = "") -> Event | None:
    """The fields that are not a tool's, under Claude Code's names, which the others follow."""
    name = name or text(payload, "hook_event_name", "hookEventName")
    if name not in events:
        return None
    event = Event(events[name])
    event.name = name
    event.session = text(payload, "conversation_id", "session_id", "sessionId")
    event.agent = text(payload, "agent_id")
    event.folder = text(payload, "cwd")
    event.transcript = text(payload, "transcript_path", "transcriptPath")
    event.source = text(payload, "source")
    event.prompt = text(payload, "prompt")
    event.is_continuation = bool(payload.get("stop_hook_active"))
    return event


def files_in(arguments: Json) -> list[str]:
    """The file that a tool's arguments name, or those that their patch does."""
    if path := text(arguments, *_PATH_KEYS):
        return [path]
    return re.findall(_PATCHED_FILE, text(arguments, *_PATCH_KEYS))


def exit_code_in(output: str) -> int | None:
    """For a client that gives it only as a line of the output."""
    # Most outputs have no such line, and the expression is slow to compile.
    found = re.findall(_EXIT_LINE, output) if "exit" in output.lower() else []
    return int(found[-1]) if found else None


def without_exit_code(output: str) -> str:
    """That line is the client's. It would bring whatever the store says of exit codes."""
    return re.sub(_EXIT_LINE, "", output).strip()


def nested_reply(name: str, **fields: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}
