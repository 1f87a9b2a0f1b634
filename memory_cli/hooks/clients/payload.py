"""Read what the clients' payloads have in common, and write the replies that they share."""

from __future__ import annotations

from memory_cli.hooks.event import Event, Moment
from memory_cli.hooks.quick_json import loads

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Mapping

    from memory_cli.results import Json

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCH_HEADINGS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
# What stands before the number, in Claude Code, Gemini CLI, Codex and VS Code.
_EXIT_LABELS = ("exit code", "exit code:", "process exited with code", "command exited with code")


def text(data: Json, *keys: str) -> str:
    """The first of these fields that is a string with something in it."""
    values = (value for key in keys if isinstance(value := data.get(key), str) and value)
    return next(values, "").encode(errors="replace").decode()


def member(data: Json, key: str) -> Json:
    """A field that is an object, which some clients send as a string of JSON."""
    value = data.get(key)
    if isinstance(value, str) and value.startswith("{"):
        try:
            value = loads(value.encode(errors="replace"))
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
    event.must_stop = bool(payload.get("stop_hook_active"))
    return event


def files_in(arguments: Json) -> list[str]:
    """The file that a tool's arguments name, or those that their patch does."""
    if path := text(arguments, *_PATH_KEYS):
        return [path]
    lines = text(arguments, *_PATCH_KEYS).splitlines()
    return [line.partition(": ")[2] for line in lines if line.startswith(_PATCH_HEADINGS)]


def exit_code_in(output: str) -> int | None:
    """For a client that gives it only as a line of the output."""
    codes = [code for code in map(_exit_code_of, output.splitlines()) if code is not None]
    return codes[-1] if codes else None


def without_exit_code(output: str) -> str:
    """That line is the client's. It would bring whatever the store says of exit codes."""
    return "\n".join(line for line in output.splitlines() if _exit_code_of(line) is None).strip()


def without_lines(output: str, *starts: str) -> str:
    return "\n".join(line for line in output.splitlines() if not line.startswith(starts))


def _exit_code_of(line: str) -> int | None:
    label, _, number = line.lower().removesuffix(">").rpartition(" ")
    # Such as `<shellId: 2 completed with exit code 1>`.
    is_copilots = label.startswith("<") and label.endswith(" with exit code")
    is_number = number.removeprefix("-").isdecimal()
    return int(number) if is_number and (is_copilots or label in _EXIT_LABELS) else None


def nested_reply(name: str, **fields: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": name, **fields}}
