"""A page's text exactly as it is saved, so that an edit can keep every other byte."""

import codecs
import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memory_cli.store.decoding import check_size, decode

_LINE_END = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Source:
    def __init__(self, data: bytes) -> None:
        """Raises Unreadable."""
        check_size(data)
        self.text = decode(data)
        self._encoding = json.detect_encoding(data).removesuffix("-sig")
        # These two codecs write in the machine's byte order, which may not be the file's.
        if self._encoding in ("utf-16", "utf-32"):
            self._encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        self._mark = data[: len(data) - len(self.text.encode(self._encoding))]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    @property
    def newline(self) -> str:
        first = _LINE_END.search(self.text)
        return first[0] if first else "\n"

    def line_at(self, offset: int) -> int:
        """Counted from 1, as editors do."""
        return bisect_right(self.line_starts, offset)

    def start_of(self, line: int) -> int:
        return self.line_starts[line - 1] if line <= len(self.line_starts) else len(self.text)

    def apply_splices(self, splices: Iterable[Splice]) -> bytes:
        return self._mark + apply_splices(self.text, splices).encode(self._encoding)


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    parts, position = [], 0
    for start, end, new in sorted(splices):
        parts += [text[position:start], new]
        position = end
    return "".join(parts) + text[position:]


def with_unix_line_ends(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text
