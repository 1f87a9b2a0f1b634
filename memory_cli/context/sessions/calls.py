"""Log the memory calls of a session, for `session trace` to replay."""

from collections.abc import Mapping
from typing import Any

from memory_cli.context import sessions
from memory_cli.store import usage
from memory_cli.store.workspace import Workspace

_UNLOGGED_COMMANDS = ("hook", "mcp", "merge-driver")
_NOT_ARGUMENTS = ("command", "json", "session", "text")
_JSON_TYPES = (str, int, float, list, dict)


def record_call(
    workspace: Workspace,
    command: str,
    arguments: Mapping[str, Any],
    *,
    session: str | None = None,
    outcome: str = "ok",
) -> None:
    """Outside a session this does nothing. `outcome` is "ok" or the code of the refusal."""
    if session := session or sessions.current(workspace):
        given = {
            name: value
            for name, value in arguments.items()
            if isinstance(value, _JSON_TYPES) and value is not False and value not in ("", [], {})
        }
        usage.record(
            workspace, "call", command=command, arguments=given, session=session, outcome=outcome
        )


def record_command(parsed: Mapping[str, Any], outcome: str = "ok") -> None:
    """The same for a command that has run, given the `vars` of its parsed arguments."""
    workspace, command = parsed.get("workspace"), parsed["command"]
    looks_back = command == "session" and parsed.get("action") in ("list", "trace")
    if (
        workspace
        and command not in _UNLOGGED_COMMANDS
        and not (looks_back or parsed.get("no_record"))
    ):
        arguments = {name: value for name, value in parsed.items() if name not in _NOT_ARGUMENTS}
        record_call(workspace, command, arguments, session=parsed.get("session"), outcome=outcome)
