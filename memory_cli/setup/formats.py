"""Read and write a client's settings, keeping the layout and comments of what stays."""

import json
from typing import Any

from memory_cli.results import Json
from memory_cli.store import json_edit
from memory_cli.store.decoding import Unreadable, decode, parse_object


class Text:
    """A file's text with `\\n` for line ends, and the way back to the file's own form."""

    def __init__(self, data: bytes) -> None:
        self._encoding = json.detect_encoding(data)
        if not self._encoding.startswith("utf-8"):
            raise Unreadable(f"The encoding is {self._encoding.upper()}. Save the file as UTF-8.")
        text = decode(data)
        self._newline = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
        self.text = text.replace(self._newline, "\n")

    def with_block(self, block: str) -> str:
        return (self.text.removesuffix("\n") + "\n\n" if self.text else "") + block

    def to_bytes(self, text: str) -> bytes:
        return text.replace("\n", self._newline).encode(self._encoding) if text.strip() else b""


class Settings:
    """A JSON file's object, `document`, to edit in place."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.document: Json = {}
        if (text := decode(data)).strip():
            self.document = parse_object(data)
            _require_plain(text)

    def member(self, name: str) -> Any:
        """The object at the top that has this name. It is made if there is none."""
        return expect(self.document.setdefault(name, {}), dict, name)

    def to_bytes(self) -> bytes:
        return json_edit.rewrite(self._data, self.document) if self.document else b""


def expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        raise Unreadable(f"'{name}' should be {'a list' if kind is list else 'an object'}.")
    return value


def _require_plain(text: str) -> None:
    """The store's reader forgives what a rewrite would drop."""
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(
            "This is not plain JSON, so it cannot be edited without loss. Take out comments, "
            "trailing commas and anything around the object.",
            error.lineno,
        ) from None
