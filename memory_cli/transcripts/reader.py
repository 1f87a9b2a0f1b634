"""Read the turns of a conversation, in any of the `formats`.

Tool calls, their output, reasoning, and text that a client inserts are left out.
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
from memory_cli.transcripts.formats import FORMATS, TranscriptFormat, plain
from memory_cli.transcripts.inserted import strip_inserted_text

_ROLE_ALIASES = {"human": "user", "ai": "assistant", "model": "assistant"}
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
# These apply in every format, since a plain list may have been exported from any client.
_SKIP_FLAGS = tuple(flag for each in FORMATS for flag in each.SKIP_FLAGS)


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
        return any(map(_format_of, _parse_records(data)[0]))
    except Unreadable:
        return False


def read_transcript(data: bytes, name: str) -> Transcript:
    shown = "standard input" if name == "-" else name
    try:
        records, damaged = _parse_records(data)
    except Unreadable as fault:
        raise fault.refusal(shown) from None
    formats = set(map(_format_of, records))
    found = next((each for each in FORMATS if each in formats), None)
    if found is None:
        raise Refused(
            "not_a_transcript",
            f"{shown} is not a transcript. Give the JSON Lines of a Claude Code or Codex session, "
            'or a JSON list of {"role", "content"}.',
        )
    turns = [turn for record in records if (turn := _parse_turn(record))]
    # A conversation with no id is known by how it opens, which stays the same as it grows.
    opening = generate_id(["chat"], "\0".join(turn.text for turn in turns[:2]))
    session = mask(_replace_lone_surrogates(next(_session_ids(records), opening)))
    message = "The line is not JSON, and was passed over."
    warnings = [Notice("parse_failure", name, message, line) for line in damaged[:10]]
    return Transcript(name, found.NAME, session, turns, warnings)


def _parse_records(data: bytes) -> tuple[list[Json], list[int]]:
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


def _format_of(record: Json) -> TranscriptFormat | None:
    return next((each for each in FORMATS if each.matches(record)), None)


def _session_ids(records: list[Json]) -> Iterator[str]:
    for record in records:
        found = (_format_of(record) or plain).session_id(record)
        if isinstance(found, str) and found.strip():
            yield found


def _parse_turn(record: Json) -> Turn | None:
    message = (_format_of(record) or plain).message(record)
    role = re.sub(r"[\W_]", "", fold(mask(str(message.get("role") or ""))))
    if role in _NOT_SPEAKERS or any(map(record.get, _SKIP_FLAGS)):
        return None
    blocks = map(strip_inserted_text, _text_blocks(message.get("content")))
    said = _replace_lone_surrogates("\n\n".join(filter(None, blocks)))
    text = mask(said)
    at = _parse_timestamp(
        record.get("timestamp") or record.get("occurred_at") or record.get("created_at")
    )
    return Turn(_ROLE_ALIASES.get(role, role), text, at, text != said) if text else None


def _text_blocks(content: Any) -> Iterator[str]:
    for block in content if isinstance(content, list) else [content]:
        is_text = isinstance(block, dict) and block.get("type", "text") in _TEXT_BLOCKS
        if isinstance(text := block.get("text") if is_text else block, str):
            yield text


def _replace_lone_surrogates(text: str) -> str:
    """A client that cuts a string may leave half of a surrogate pair."""
    return text.encode(errors="replace").decode()


def _parse_timestamp(value: Any) -> str | None:
    with suppress(OSError, OverflowError, ValueError):
        if isinstance(value, int | float):
            seconds = value / 1000 if value > 1e11 else value
            return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
        return fields.moment(value)
    return None
