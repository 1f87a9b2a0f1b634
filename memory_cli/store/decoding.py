"""Bytes to text and JSON, as people, editors and models really save them."""

import json
import re
from typing import Any

from memory_cli.results import Json, Notice, Refused
from memory_cli.store import limits

CONFLICT_MARKER = r"(?m)^<{7}(?: .*)?\r?$"
# Both match even if they are never closed. To fail and start again would take quadratic time.
_FENCED = (
    r"(?ms)^[ \t]*+(`{3,}+|~{3,}+)[ \t]*+[\w-]*+[ \t]*+\r?\n(.*?)(?:(?<![`~])\1[ \t]*+\r?$|\Z)"
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'


class Unreadable(Exception):
    """Why some bytes or a value cannot be used, for the caller to attach to a file."""

    def __init__(self, message: str, line: int | None = None, code: str = "parse_failure") -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.code = code

    def notice(self, path: str) -> Notice:
        return Notice(self.code, path, self.message, self.line)

    def refusal(self, name: str, **details: Any) -> Refused:
        place = f"{name}:{self.line}" if self.line else name
        return Refused(self.code, f"{place}: {self.message}", **details)


def too_large(limit: int) -> Unreadable:
    return Unreadable(f"The file is over the limit of {limit >> 20} MiB. Split it.")


def check_size(data: bytes, limit: int = limits.FILE_BYTES) -> None:
    if len(data) > limit:
        raise too_large(limit)


def decode(data: bytes) -> str:
    """Text without its byte order mark. An 8-bit code page is refused, since it cannot be told."""
    try:
        return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        encoding, read = error.encoding, error.object
        guess = " It may be Windows-1252 or another code page." if encoding == "utf-8" else ""
        raise Unreadable(
            f"The encoding is not valid {encoding.upper()} (byte 0x{read[error.start]:02x})."
            f"{guess} Save the file as UTF-8.",
            read.count(b"\n", 0, error.start) + 1,
        ) from None


def decode_lossy(data: bytes) -> str:
    """For a prompt or a reply, which is of use even with a bad byte in it."""
    return data.decode(json.detect_encoding(data), errors="replace")


def line_with(data: bytes | None, text: str) -> int | None:
    """The first line of a file that has `text`."""
    start = data.find(text.encode(errors="replace")) if data else -1
    return data.count(b"\n", 0, start) + 1 if data and start >= 0 else None


def line_of(data: bytes | None, key: str) -> int | None:
    """The same for a key or a string of JSON."""
    return line_with(data, json.dumps(key, ensure_ascii=False))


def parse_documents(text: str) -> list[Any]:
    """Every JSON value in `text`: one, or several as in JSON Lines."""
    try:
        documents = _strict_documents(text)
    except json.JSONDecodeError:
        documents = _repaired_documents(text)
    if not documents:
        raise Unreadable("The file is empty. It should hold JSON.")
    for document in documents:
        check_plain(document)
    return documents


def parse_object(data: bytes) -> Json:
    """The one JSON object that a store's file holds."""
    check_size(data)
    first, *others = parse_documents(decode(data))
    if others or not isinstance(first, dict):
        raise Unreadable("The file should hold one JSON object, in { and }.", 1)
    return first


def check_plain(value: Any, depth: int = 0) -> None:
    """Refuse what could not be written back as UTF-8 JSON of a sane depth."""
    if isinstance(value, str):
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise Unreadable("The text has a broken character (a lone surrogate). Use UTF-8.")
    elif isinstance(value, dict | list):
        if depth >= limits.NESTING:
            raise _too_deep()
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            check_plain(item, depth + 1)


def _too_deep() -> Unreadable:
    return Unreadable(f"The JSON is nested deeper than the limit of {limits.NESTING} levels.")


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members and members[key] != value:
            raise Unreadable(f"'{key}' is given twice, with different values. Keep one.")
        members[key] = value
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
_SPACE = re.compile(r"[\s\x1a\ufeff]*")


def skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position


def _strict_documents(text: str) -> list[Any]:
    documents = []
    position = 0
    while (position := skip_space(text, position)) < len(text):
        try:
            document, position = _DECODER.raw_decode(text, position)
        except RecursionError:
            raise _too_deep() from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise Unreadable("A number has too many digits. Put it in quotes.") from None
        documents.append(document)
    return documents


def _repaired_documents(text: str) -> list[Any]:
    """Read past a code fence, comments and trailing commas. Line numbers stay as they were."""
    if marker := re.search(CONFLICT_MARKER, text):
        raise Unreadable(
            "The file has git conflict markers. Keep one side of each, and remove the markers.",
            text.count("\n", 0, marker.start()) + 1,
            "conflict_markers",
        )
    if fences := list(re.finditer(_FENCED, text)):
        text = "\n" * text.count("\n", 0, fences[0].start(2)) + "\n".join(f[2] for f in fences)
    for noise in (r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*+[}\]])"):
        text = re.sub(f"({_STRING})|{noise}", lambda m: m[1] or "\n" * m[0].count("\n"), text)
    try:
        return _strict_documents(text)
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 1]
        if not found and text.strip():
            message = "The JSON stops before it is complete. Close every { and [."
            raise Unreadable(message, text.rstrip().count("\n") + 1) from None
        hint = ' JSON needs straight double quotes (").' if found and found in "'‘’“”" else ""
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise Unreadable(
            f"Not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}.{hint}",
            error.lineno,
        ) from None
