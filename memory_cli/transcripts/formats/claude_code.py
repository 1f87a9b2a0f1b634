"""A Claude Code session: JSON Lines of {type, message, sessionId}."""

from collections.abc import Sequence
from typing import Any

from memory_cli.results import Json

NAME = "claude-code"
SKIP_FLAGS: Sequence[str] = (
    "isMeta",
    "isSidechain",
    "isCompactSummary",
    "isApiErrorMessage",
    "teamName",
)
INSERTED_TAGS: Sequence[str] = (
    *("system-reminder", "session-start-hook", "user-prompt-submit-hook"),
    *("command-name", "command-message", "task-notification", "ide_opened_file", "ide_selection"),
    *("local-command-stdout", "local-command-stderr", "local-command-caveat"),
    *("bash-input", "bash-stdout", "bash-stderr", "ide_diagnostics", "teammate-message"),
)
INSERTED_PREFIXES: Sequence[str] = (
    "[Request interrupted by user",
    "This session is being continued from a previous conversation",
)


def matches(record: Json) -> bool:
    return record.get("type") in ("user", "assistant") and isinstance(record.get("message"), dict)


def message(record: Json) -> Json:
    return {**record["message"], "role": record["message"].get("role") or record["type"]}


def session_id(record: Json) -> Any:
    return record.get("sessionId")
