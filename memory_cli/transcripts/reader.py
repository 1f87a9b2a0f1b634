"""Read the turns of a conversation, in any of the `formats`.

Tools' output, reasoning, text that a client inserts and text marked <private> are left out.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.results import Json, Notice, Refused
from memory_cli.store import fields, limits
from memory_cli.store.decoding import Unreadable, decode, parse_documents
from memory_cli.store.ids import generate_id
from memory_cli.store.secrets import mask
from memory_cli.text.analysis import fold
from memory_cli.transcripts.formats import FORMATS, TranscriptFormat, cursor
from memory_cli.transcripts.inserted import strip_inserted_text
from memory_cli.transcripts.message import ACTION, REJECTION, USER, Message, text_blocks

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
# By their first bytes: how Codex keeps an old session, and how a chat export arrives.
_ARCHIVES = {
    b"\x28\xb5\x2f\xfd": "Unpack it first, with `zstd -d`.",
    b"PK\x03\x04": "Unzip it, and give the conversations.json inside.",
}
_ACTIONS_KEPT, _ACTION_CHARS = 5, 300


class Turn(NamedTuple):
    role: str
    # With secrets masked.
    text: str
    at: str | None
    had_secret: bool
    # Of a user's turn: whether they had just stopped the agent or refused a tool call,
    follows_rejection: bool = False
    # and the commands and files of the agent's last tool calls.
    actions: tuple[str, ...] = ()


class Transcript(NamedTuple):
    name: str
    # The NAME of its format.
    format: str
    session: str
    turns: list[Turn]
    warnings: list[Notice]


def is_transcript(data: bytes) -> bool:
    try:
        return _format_of(_parse_records(data)[0]) is not None
    except Unreadable:
        return False


def read_transcript_file(path: Path) -> list[Transcript]:
    try:
        with path.open("rb") as file:
            data = file.read(limits.INPUT_BYTES)
    except OSError as error:
        raise Refused("unreadable", f"Cannot read {path}: {error.strerror}.") from None
    return read_transcripts(data, str(path))


def read_transcripts(data: bytes, name: str) -> list[Transcript]:
    """One for a session's file, and one for each conversation of an export. Never none."""
    shown = "standard input" if name == "-" else name
    if advice := _ARCHIVES.get(data[:4]):
        raise Refused("unreadable", f"{shown} is compressed. {advice}")
    try:
        records, damaged = _parse_records(data)
    except Unreadable as fault:
        raise fault.refusal(shown) from None
    if (found := _format_of(records)) is None:
        raise Refused(
            "not_a_transcript",
            f"{shown} is not a transcript. Give a session of Claude Code, Codex, Copilot, "
            "Cursor, Gemini CLI or OpenCode, the conversations.json of Claude.ai or ChatGPT, or "
            'a JSON list of {"role", "content"}.',
        )
    message = "The line is not JSON, and was passed over."
    warnings = [Notice("parse_failure", name, message, line) for line in damaged[:10]]
    transcripts = []
    for session, messages in found.conversations(records):
        turns = list(_turns(messages))
        if not (isinstance(session, str) and session.strip()):
            # A conversation with no id is known by how it opens, which stays the same as it grows.
            session = generate_id(["chat"], "\0".join(turn.text for turn in turns[:2]))
        session = mask(_replace_lone_surrogates(session))
        transcripts.append(Transcript(name, found.NAME, session, turns, warnings))
        warnings = []
    return transcripts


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
    values = values or cursor.records_in_text(text) or parse_documents(text)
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


def _format_of(records: list[Json]) -> TranscriptFormat | None:
    return next((each for each in FORMATS if any(map(each.matches, records))), None)


def _turns(messages: list[Message]) -> Iterator[Turn]:
    actions: list[str] = []
    queued: list[str] = []
    rejected = False
    for message in messages:
        if message.role == REJECTION:
            rejected = True
        elif message.role == ACTION:
            actions += filter(None, [message.content])
        elif (turn := _parse_turn(message)) and turn.role != USER:
            yield turn
        elif turn and (message.is_queued or not _take_queued(queued, turn.text)):
            last = (mask(_without_private(a))[:_ACTION_CHARS] for a in actions[-_ACTIONS_KEPT:])
            yield turn._replace(follows_rejection=rejected, actions=tuple(last))
            queued += [turn.text] * message.is_queued
            actions, rejected = [], False


def _take_queued(queued: list[str], text: str) -> bool:
    """Whether `text` only repeats queued messages, one or several. They leave the queue."""
    words, taken = text.split(), []
    for each in [text] if text in queued else queued:
        if words[: len(each.split())] == each.split():
            del words[: len(each.split())]
            taken.append(each)
    for each in () if words else taken:
        queued.remove(each)
    return not words


def _parse_turn(message: Message) -> Turn | None:
    role = re.sub(r"[\W_]", "", fold(mask(str(message.role or ""))))
    if role in _NOT_SPEAKERS:
        return None
    blocks = map(strip_inserted_text, text_blocks(message.content))
    said = _without_private("\n\n".join(filter(None, blocks)))
    text, at = mask(said), _parse_timestamp(message.at)
    return Turn(_ROLE_ALIASES.get(role, role), text, at, text != said) if text else None


def _without_private(text: str) -> str:
    """A <private> that is never closed holds to the end."""
    kept, depth = [], 0
    for piece in re.split(r"(?i)(</?private>)", _replace_lone_surrogates(text)):
        if step := {"<private>": 1, "</private>": -1}.get(piece.lower()):
            depth = max(0, depth + step)
        elif not depth:
            kept.append(piece)
    return "".join(kept).strip()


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
