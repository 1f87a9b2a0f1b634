"""Read what was said in a conversation, from Claude Code, Codex, or plain [{role, content}].

Tool calls, their output, reasoning, and what a client puts in the user's mouth are left out.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memory_cli.results import Json, Notice, Refused
from memory_cli.store import fields
from memory_cli.store.decoding import Unreadable, decode, parse_documents
from memory_cli.store.ids import generate_id
from memory_cli.store.secrets import mask
from memory_cli.text.analysis import fold

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant"}
# Any other role is someone who speaks.
_NOT_SPEAKERS = (
    "",
    "system",
    "developer",
    "tool",
    "function",
    "ipython",
    "toolresult",
    "observation",
)
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_CLAUDE_ASIDES = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage", "teamName")
# Our own block is among them, or what was recalled would be learnt again.
_INSERTED_TAGS = (
    *("memory-context", "system-reminder", "session-start-hook", "user-prompt-submit-hook"),
    *("command-name", "command-message", "task-notification", "ide_opened_file", "ide_selection"),
    *("local-command-stdout", "local-command-stderr", "local-command-caveat"),
    *("bash-input", "bash-stdout", "bash-stderr"),
    *("environment_context", "user_instructions", "user_shell_command", "turn_aborted"),
    *("skill", "subagents", "subagent_notification"),
)
_INSERTED_STARTS = ("[Request interrupted by user", "# AGENTS.md instructions")


class Turn(NamedTuple):
    role: str
    # With secrets masked.
    text: str
    at: str | None
    had_secret: bool


class Transcript(NamedTuple):
    name: str
    # claude-code, codex or plain.
    format: str
    session: str
    turns: list[Turn]
    warnings: list[Notice]


def is_transcript(data: bytes) -> bool:
    try:
        return any(map(_format_of, _records(data)[0]))
    except Unreadable:
        return False


def read_transcript(data: bytes, name: str) -> Transcript:
    shown = "standard input" if name == "-" else name
    try:
        records, damaged = _records(data)
    except Unreadable as fault:
        raise fault.refusal(shown) from None
    formats = set(map(_format_of, records))
    found = next((each for each in ("claude-code", "codex", "plain") if each in formats), None)
    if found is None:
        raise Refused(
            "not_a_transcript",
            f"{shown} is not a transcript. Give the JSON Lines of a Claude Code or Codex session, "
            'or a JSON list of {"role", "content"}.',
        )
    turns = [turn for record in records if (turn := _turn(record))]
    # A conversation with no id is known by how it opens, which stays the same as it grows.
    opening = generate_id(["chat"], "\0".join(turn.text for turn in turns[:2]))
    session = mask(_sound(next(_session_ids(records), opening)))
    message = "The line is not JSON, and was passed over."
    warnings = [Notice("parse_failure", name, message, line) for line in damaged[:10]]
    return Transcript(name, found, session, turns, warnings)


def _records(data: bytes) -> tuple[list[Json], list[int]]:
    """The objects in the file, and the numbers of its damaged lines."""
    try:
        text = decode(data)
    except Unreadable:
        # A client that is still writing may be in the middle of a character.
        whole, _, last = data.rpartition(b"\n")
        if not whole.startswith(b'{"') or last.rstrip().endswith(b"}"):
            raise
        text = decode(whole) + "\n{"
    values, damaged = _json_lines(text) if re.match(r"\s*\{.*\}\s*(\n|$)", text) else ([], [])
    values = values or parse_documents(text)
    if len(values) == 1 and isinstance(values[0], dict) and "messages" in values[0]:
        values = [values[0]["messages"]]
    flat = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in flat if isinstance(item, dict)], damaged


def _json_lines(text: str) -> tuple[list[Any], list[int]]:
    values, damaged = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += [json.loads(line, strict=False)] if line.strip() else []
        except (RecursionError, ValueError):
            damaged.append(number)
    return values, damaged


def _format_of(record: Json) -> str | None:
    kind = record.get("type")
    if kind in ("user", "assistant") and isinstance(record.get("message"), dict):
        return "claude-code"
    if kind in ("session_meta", "response_item") and isinstance(record.get("payload"), dict):
        return "codex"
    return "plain" if isinstance(record.get("role"), str) and "content" in record else None


def _session_ids(records: list[Json]) -> Iterator[str]:
    for record in records:
        is_meta = record.get("type") == "session_meta" and _format_of(record)
        found = record["payload"].get("id") if is_meta else record.get("sessionId")
        if isinstance(found, str) and found.strip():
            yield found


def _turn(record: Json) -> Turn | None:
    # Codex repeats each message as an `event_msg`, which has no format here.
    inner = {"claude-code": "message", "codex": "payload"}.get(_format_of(record) or "")
    message = record[inner] if inner else record
    named = message.get("role") or (record["type"] if inner == "message" else "")
    role = re.sub(r"[\W_]", "", fold(mask(str(named))))
    if role in _NOT_SPEAKERS or any(map(record.get, _CLAUDE_ASIDES)):
        return None
    said = "\n\n".join(filter(None, map(_spoken, _texts(message.get("content")))))
    text = mask(said)
    at = _moment(record.get("timestamp") or record.get("occurred_at") or record.get("created_at"))
    return Turn(_ROLES.get(role, role), text, at, text != said) if text else None


def _texts(content: Any) -> Iterator[str]:
    for block in content if isinstance(content, list) else [content]:
        is_text = isinstance(block, dict) and block.get("type", "text") in _TEXT_BLOCKS
        if isinstance(text := block.get("text") if is_text else block, str):
            yield text


def _spoken(text: str) -> str:
    for tag in _INSERTED_TAGS if "</" in text else ():
        head, *rest = text.split(f"<{tag}>")
        ends = (piece.partition(f"</{tag}>") for piece in rest)
        text = head + "".join(after if end else f"<{tag}>{inside}" for inside, end, after in ends)
    text = re.sub("</?command-args>", "", text).strip()
    return "" if text.startswith(_INSERTED_STARTS) else _sound(text)


def _sound(text: str) -> str:
    """Without the half characters that a client leaves where it cuts a string."""
    return text.encode(errors="replace").decode()


def _moment(value: Any) -> str | None:
    with suppress(OSError, OverflowError, ValueError):
        if isinstance(value, int | float):
            seconds = value / 1000 if value > 1e11 else value
            return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
        return fields.moment(value)
    return None
