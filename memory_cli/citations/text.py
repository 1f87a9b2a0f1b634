"""Find what a citation names in a file: by its text, and where that differs, by its syntax."""

import json
import re
from functools import cached_property
from hashlib import sha256
from itertools import accumulate, islice

from memory_cli.citations import symbols
from memory_cli.citations.fingerprint import Fingerprint, fingerprint_of, setting_of, short_hash
from memory_cli.citations.symbols.borrowed import borrowed_words
from memory_cli.citations.symbols.definition import Definition, name_parts
from memory_cli.citations.symbols.definition import Span as Span
from memory_cli.citations.symbols.languages import (
    is_makefile,
    is_markdown,
    nests_by_indentation,
    suffix_of,
)
from memory_cli.store.entry import Citation

# Wrapped or spaced anew, the same words may take twice their lines and this many more.
_REWRAPPED_LINES = 8
_LINES_HASHED = 2_000_000
# A definition that moved is first looked for where its name is within this many lines of the top.
_HEAD_LINES = 8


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

    @cached_property
    def code_lines(self) -> list[str]:
        """With comments and docstrings blanked, where a grammar fits."""
        return symbols.blank_comments(self.path, self.text).removesuffix("\n").split("\n")

    @property
    def whole(self) -> Span:
        return 1, len(self.lines)

    def excerpt(self, span: Span) -> str:
        return "\n".join(self.lines[span[0] - 1 : span[1]])

    def digest(self, span: Span) -> str:
        return sha256(" ".join(self.excerpt(span).split()).encode()).hexdigest()

    def describe(self, span: Span | None, symbol: str | None = None) -> Citation:
        """A citation of these lines, of the definition that is at them, or of the whole file."""
        cited: Citation = {"path": self.path}
        definition = self._definition_at(span, symbol) if span and symbol else None
        span = definition.span if definition else span
        if span:
            cited["lines"] = format_span(span)
        if symbol:
            cited["symbol"] = symbol
        cited["digest"] = self.digest(span or self.whole)
        syntax = self._syntax(definition) if definition else self._syntax_of_text(span)
        setting = self._setting(span or self.whole, bool(symbol))
        text = self._text_hash(span or self.whole, bool(symbol))
        cited["fingerprint"] = str(Fingerprint(cited["digest"][:6], setting, syntax, text))
        return cited

    def locate(self, citation: Citation) -> Span | None:
        """Where the cited text is now, if it is anywhere in this file."""
        if fingerprint := fingerprint_of(citation):
            if symbol := citation.get("symbol"):
                return self._locate_definition(citation, symbol, fingerprint)
            return self._locate_text(citation, fingerprint)
        span = self._locate_by_digest(citation)
        if span is None and "\\x" in self.text and not self.data.isascii():
            # 0.1 took its digests of a file that is not valid Unicode from a Latin-1 reading.
            return CitedFile(self.path, self.data, "latin-1")._locate_by_digest(citation)
        return span

    def _locate_definition(self, citation: Citation, symbol: str, then: Fingerprint) -> Span | None:
        was = parse_span(citation.get("lines", ""))
        if was and (span := self._find_untouched(citation["digest"], symbol, was, then)):
            return span
        found = sorted(self.definitions(symbol), key=lambda definition: definition.span != was)
        if same := next((d for d in found if self._syntax(d) == then.syntax), None):
            return same.span
        for definition in found:
            if not self._is_scattered and self._text_hash(definition.span, True) == then.text:
                return definition.span
            # To be used from its old file, a definition that moves has to be exported.
            if self.path != citation["path"] and _unexported_syntax(definition) == then.syntax:
                return definition.span
        # A half-written line elsewhere can change how a grammar reads text that is as it was.
        if symbols.has_syntax_error(self.path, self.text):
            return self._locate_by_digest(citation)
        return None

    def _find_untouched(
        self, digest: str, symbol: str, was: Span, then: Fingerprint
    ) -> Span | None:
        """The same lines in the same setting, which takes no parser to tell."""
        name, length = "".join(name_parts(symbol)[-1:]), was[1] - was[0]
        named = (row for row, line in enumerate(self.lines, 1) if name in line)
        starts = {row - above for row in named for above in range(_HEAD_LINES)} | {was[0]}
        nearest = sorted(starts, key=lambda first: abs(first - was[0]))[:200]
        spans = ((first, first + length) for first in nearest if 0 < first <= len(self.lines))
        same = (span for span in spans if self.digest(span) == digest)
        return next((span for span in same if self._setting(span, True) == then.setting), None)

    def _locate_text(self, citation: Citation, then: Fingerprint) -> Span | None:
        is_whole = "lines" not in citation
        span = self.whole if is_whole else self._locate_by_digest(citation)
        if span is None or self._setting(span, False) == then.setting:
            return span
        return span if self._syntax_of_text(None if is_whole else span) == then.syntax else None

    def _locate_by_digest(self, citation: Citation) -> Span | None:
        digest = citation.get("digest", "")
        span = parse_span(citation.get("lines", ""))
        if symbol := citation.get("symbol"):
            # The old lines are not enough: they still match when a function has grown at its end.
            for find in (symbols.definitions_by_shape, symbols.definitions):
                spans = [found.span for found in find(self.path, self.text, symbol)]
                if same := [found for found in spans if self.digest(found) == digest]:
                    return span if span in same else same[0]
            return None
        if self.digest(span or self.whole) == digest:
            return span or self.whole
        return self._search(digest, span) if span else None

    def definitions(self, symbol: str) -> list[Definition]:
        return symbols.definitions(self.path, self.text, symbol)

    def _definition_at(self, span: Span, symbol: str) -> Definition:
        found = [
            d for d in self.definitions(symbol) if d.span[0] <= span[1] and span[0] <= d.span[1]
        ]
        return min(
            found, key=lambda d: (d.span != span, d.is_member), default=Definition(symbol, span)
        )

    def _setting(self, span: Span, is_definition: bool) -> str:
        if not is_definition:
            return short_hash(self.lines[span[0] - 1 : span[1]])
        if self._is_scattered:
            return short_hash([self.text, span])
        return short_hash([*setting_of(self.lines, *span), *self._borrowed(span)])

    def _borrowed(self, span: Span) -> list[str]:
        return borrowed_words(self.path, self.lines, span)

    @property
    def _is_scattered(self) -> bool:
        """Whether a line far above or below can change what a name stands for."""
        return is_markdown(self.path) or is_makefile(self.path) or suffix_of(self.path) == "toml"

    def _text_hash(self, span: Span, is_definition: bool) -> str:
        return short_hash([self.excerpt(span), *(self._borrowed(span) if is_definition else ())])[
            :8
        ]

    def _syntax(self, definition: Definition) -> str:
        if definition.syntax:
            return short_hash(definition.syntax() + self._borrowed(definition.span))
        syntax = symbols.syntax_of_lines(self.path, self.text, definition.span)
        return short_hash(syntax or self.excerpt(definition.span).split())

    def _syntax_of_text(self, span: Span | None) -> str:
        """Lines go by their digest, which leaves only their nesting to compare."""
        if span is None:
            return short_hash(symbols.syntax_of_file(self.path, self.text) or self.text.split())
        nested = nests_by_indentation(self.path)
        return short_hash(symbols.nesting_of_lines(self.path, self.text, span) if nested else ())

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


def _unexported_syntax(definition: Definition) -> str | None:
    return short_hash(symbols.without_export(definition.syntax())) if definition.syntax else None


def parse_span(lines: str) -> Span | None:
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", lines)
    return (int(found[1]), int(found[2] or found[1])) if found else None


def format_span(span: Span) -> str:
    return str(span[0]) if span[0] == span[1] else f"{span[0]}-{span[1]}"
