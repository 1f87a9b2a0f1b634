"""A page's Markdown: its headings, its sections and its links."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it.common.utils import normalizeReference

from memory_cli.store.entry import Link, Section
from memory_cli.store.pages.blocks import parse_blocks
from memory_cli.store.pages.links import LinkSpan, Scanner
from memory_cli.store.pages.source import Source, with_unix_line_ends
from memory_cli.store.pages.templates import is_template

# A longer section is cut into parts, so that a hit shows the passage and not a wall of text.
SECTION_CHARS = 2000
_NOT_A_TAG = r"[\d/-]+|(?i:(?=.*\d)[\da-f]{6,8})"


class Heading(NamedTuple):
    text: str
    level: int
    line: int
    next_line: int


class Body:
    def __init__(self, source: Source, start: int) -> None:
        """Raises Unreadable."""
        self.source = source
        self.start = start
        self.headings: list[Heading] = []
        self._scanner = Scanner(source.text)
        self._block_starts: list[int] = []
        self._code_bounds: list[int] = []
        self._read()
        for found in self.link_spans:
            found.link["line"] = source.line_at(found.start)

    @property
    def link_spans(self) -> list[LinkSpan]:
        """Every target that a rename must keep right: `links`, and those in HTML or not in use."""
        return self._scanner.link_spans

    @property
    def labels(self) -> set[str]:
        return self._scanner.labels

    def label_of(self, found: LinkSpan) -> str:
        return normalizeReference(self.source.text[slice(*found.label)])

    def is_code(self, offset: int) -> bool:
        return bisect_right(self._code_bounds, offset) % 2 == 1

    def asides(self) -> Iterator[tuple[int, int]]:
        """The start and end of each comment and template command."""
        bounds = self._scanner.aside_bounds
        return zip(bounds[::2], bounds[1::2], strict=True)

    def links(self) -> list[Link]:
        used = self.labels | {self.label_of(f) for f in self.link_spans if f.syntax == "wiki"}
        defined = {
            self.label_of(found) for found in self.link_spans if found.syntax == "definition"
        }
        for found in self.link_spans:
            if found.syntax == "wiki" and self.label_of(found) in defined:
                found.link["defined"] = True
        return [
            found.link
            for found in self.link_spans
            if found.syntax != "html"
            and not self._scanner.is_aside(found.start)
            and not is_template(self.source.text[found.start : found.end])
            and (found.syntax != "definition" or self.label_of(found) in used)
        ]

    def tags(self) -> list[str]:
        """The `#tags` of the text. `#123` is an issue and `#1e90ff` a colour, but `#e2e` a tag."""
        tags = (tag.rstrip("/-") for tag in self._scanner.hashtags)
        return [tag for tag in tags if not re.fullmatch(_NOT_A_TAG, tag)]

    def sections(self) -> list[Section]:
        """Each starts with its heading. One with no text of its own joins the next."""
        source, text = self.source, self.source.text
        ends = [*(source.start_of(heading.line) for heading in self.headings), len(text)]
        sections = list(self._parts("", self.start, ends[0]))
        start = ends[0]
        for heading, end in zip(self.headings, ends[1:], strict=True):
            if text[source.start_of(heading.next_line) : end].strip() or end == len(text):
                parts = list(self._parts(heading.text, start, end))
                if len(parts) == 1 or parts[1]["line"] > heading.line:
                    parts[0]["line"] = heading.line
                sections += parts
                start = end
        return sections

    def _read(self) -> None:
        first = self.source.line_at(self.start)
        tokens = parse_blocks(self.source.text[self.start :])
        scanned = 0
        for index, token in enumerate(tokens):
            if token.map is None:
                continue
            line, next_line = (first + number for number in token.map)
            start, end = self.source.start_of(line), self.source.start_of(next_line)
            self._block_starts.append(start)
            if token.type == "heading_open" and token.level == 0:
                title = " ".join(tokens[index + 1].content.split())
                self.headings.append(Heading(title, int(token.tag[1]), line, next_line))
            elif token.type in ("fence", "code_block"):
                self._code_bounds += [start, end]
            elif token.type == "definition":
                self._scanner.definition(start, end)
            elif token.type in ("inline", "html_block") and start >= scanned:
                self._scanner.paragraph(start, end)
                scanned = end  # The cells of a table's row share a line.

    def _parts(self, heading: str, start: int, end: int) -> Iterator[Section]:
        cuts = [start]
        while end - cuts[-1] > SECTION_CHARS:
            cuts.append(self._cut_after(cuts[-1]))
        for begin, stop in pairwise([*cuts, end]):
            part = self.source.text[begin:stop]
            if shown := part.strip():
                line = self.source.line_at(begin + part.index(shown[0]))
                yield Section(heading=heading, line=line, text=with_unix_line_ends(shown))

    def _cut_after(self, start: int) -> int:
        """Between blocks if that leaves a part of some size, else between lines or words."""
        least, most = start + SECTION_CHARS // 4, start + SECTION_CHARS
        for starts in (self._block_starts, self.source.line_starts):
            if (count := bisect_right(starts, most)) and starts[count - 1] > least:
                return starts[count - 1]
        words = re.compile(r".*[\s。]", re.DOTALL).match(self.source.text, least, most)
        return words.end() if words else most
