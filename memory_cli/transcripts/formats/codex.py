"""A Codex session: JSON Lines of {type, payload}."""

from collections.abc import Sequence
from typing import Any

from memory_cli.results import Json

NAME = "codex"
SKIP_FLAGS: Sequence[str] = ()
INSERTED_TAGS: Sequence[str] = (
    *("environment_context", "user_instructions", "user_shell_command", "turn_aborted"),
    *("skill", "subagents", "subagent_notification"),
    *("recommended_plugins", "goal_context", "codex_internal_context"),
)
INSERTED_PREFIXES: Sequence[str] = ("# AGENTS.md instructions",)


def matches(record: Json) -> bool:
    # Not `event_msg`, which repeats each message.
    is_known = record.get("type") in ("session_meta", "response_item")
    return is_known and isinstance(record.get("payload"), dict)


def message(record: Json) -> Json:
    payload: Json = record["payload"]
    return payload


def session_id(record: Json) -> Any:
    is_meta = record["type"] == "session_meta"
    return record["payload"].get("id") if is_meta else record.get("sessionId")
