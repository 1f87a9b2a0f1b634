"""Find a citation's text in a file by its digest."""

import json
import re
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, islice

from memory_cli.store.entry import Citation

# The first and the last line, counted from 1.
Span = tuple[int, int]
# Wrapped or spaced anew, the same words may take twice their lines and this many more.
_REWRAPPED_LINES = 8
_LINES_HASHED = 2_000_000


class CitedFile:
    def __init__(self, path: str, data: bytes, encoding: str | None = None) -> None:
        self.path = path
        self.data = data
        self._encoding = encoding or json.detect_encoding(data)

    @cached_property
    def text(self) -> str:
        """With `\\n` for every line end. Bytes of an unknown code page still count in a digest."""
        text = self.data.decode(self._encoding, errors="backslashreplace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @property
    def whole(self) -> Span:
        return 1, len(self.lines)

    def excerpt(self, span: Span) -> str:
        return "\n".join(self.lines[span[0] - 1 : span[1]])

    def digest(self, span: Span) -> str:
        return sha256(" ".join(self.excerpt(span).split()).encode()).hexdigest()

    def locate(self, citation: Citation) -> Span | None:
        """Where the cited text is now, if it is anywhere in this file."""
        span = self._locate(citation)
        if span is None and "\\x" in self.text and not self.data.isascii():
            # 0.1 took its digests of a file that is not valid Unicode from a Latin-1 reading.
            return CitedFile(self.path, self.data, "latin-1")._locate(citation)
        return span

    def _locate(self, citation: Citation) -> Span | None:
        digest = citation.get("digest", "")
        span = parse_span(citation.get("lines", ""))
        if symbol := citation.get("symbol"):
            from memory_cli.citations.symbols import definitions

            # The old lines are not enough: they still match when a function has grown at its end.
            spans = [found.span for found in definitions(self.path, self.text, symbol)]
            spans.sort(key=lambda found: found != span)
            return next((found for found in spans if self.digest(found) == digest), None)
        if self.digest(span or self.whole) == digest:
            return span or self.whole
        return self._search(digest, span) if span else None

    def _search(self, digest: str, was: Span) -> Span | None:
        """Try the runs of lines of the old length, then of about that length. Nearest first."""
        # Each line with its whitespace collapsed, and a space after it unless it is blank.
        rows = ["".join(f"{word} " for word in line.split()).encode() for line in self.lines]
        flat, offsets = memoryview(b"".join(rows)), [0, *accumulate(map(len, rows))]
        length = was[1] - was[0] + 1
        starts = sorted(range(len(rows)), key=lambda row: abs(row + 1 - was[0]))

        def matches(first: int, end: int) -> bool:
            text = flat[offsets[first] : max(offsets[first], offsets[end] - 1)]
            return sha256(text).hexdigest() == digest

        for first in starts:
            if first + length <= len(rows) and matches(first, first + length):
                return first + 1, first + length
        slack = _REWRAPPED_LINES + length
        runs = (
            (first, end)
            for first in starts
            if rows[first]
            for end in range(first + 1, min(first + length + slack, len(rows)) + 1)
            if rows[end - 1]
        )
        # A long passage in a long file would hold up the search that asked.
        tried = islice(runs, _LINES_HASHED // (length + slack))
        return next(((first + 1, end) for first, end in tried if matches(first, end)), None)


def parse_span(lines: str) -> Span | None:
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", lines)
    return (int(found[1]), int(found[2] or found[1])) if found else None


def format_span(span: Span) -> str:
    return str(span[0]) if span[0] == span[1] else f"{span[0]}-{span[1]}"
