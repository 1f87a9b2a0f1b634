"""Find links, and the exact characters that name each one's target.

markdown-it gives no positions inside a paragraph, so the paragraphs that it finds are scanned here.
"""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.common.utils import normalizeReference, unescapeAll

from memory_cli.store.entry import RELATIONS, Link
from memory_cli.store.pages.frontmatter import Node
from memory_cli.store.pages.resolve import is_url

_WIKILINK = r"\[\[(?P<wiki>[^\[\]\r\n`]++(?:`[^\[\]\r\n`]*+`[^\[\]\r\n`]*+)*+)\]\]"
# As in Obsidian, a tag may have emoji and the vowel signs of Indic scripts, which `\w` lacks.
_NOT_PUNCTUATION = r"[^\0-\xbf\s\u2010-\u206f\u3000-\u303f\uff00-\uffef\u060c\u061f\u0964]"
_MARKUP = re.compile(
    rf"\\[!-/:-@\[-`{{-~]|(?P<ticks>`++)|{_WIKILINK}|(?P<open>\[)|(?P<close>\])"
    r"|(?P<verbatim><!--|\$\$|<(?:code|pre|script|style)\b)|(?P<tag><[A-Za-z][^<>`]*+>)"
    rf"|(?P<aside>%%|<%)|(?<!\S)#(?P<hashtag>(?![/-])(?:[\w/-]|{_NOT_PUNCTUATION})++)"
)
# Finding a character first is several times quicker than trying all of the above at each.
_MARKUP_START = re.compile(r"[\\`\[\]<$%#]")
_TICKS = re.compile("`+")
_CLOSERS = {"<!--": "-->", "$$": "$$", "%%": "%%", "<%": "%>"}
_GAP = r"[ \t]*+(?:(?:\r\n?|\n)[ \t>]*+)?+"
_BEFORE_TARGET = re.compile(_GAP)
_AFTER_TARGET = re.compile(
    rf"""{_GAP}(?:(?:"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|\((?:\\.|[^()\\])*+\)){_GAP})?\)"""
)
# markdown-it's own reader of these takes seconds over a text of unclosed brackets.
_PLAIN = r"[^\0- \x7f()\\]++|\\[^ ]?"
_DESTINATION = re.compile(
    r"<(?:[^<>\n\\]++|\\.)*+>"
    rf"|(?!<)(?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*+\))*+\))*+\))++"
)
_DEFINITION = re.compile(rf"\[((?:\\.|[^\\\]])*+)\]:{_GAP}", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s(?:href|src)=(?:"([^"]*+)"|'([^']*+)')""")
# File names often have " - " in them, so that starts a reason only after a slug with no spaces.
_REASON = re.compile(r"(.*?)(?:\s(?:–|--)\s|—)|(\S++) - ", re.DOTALL)
_LONGEST_TARGET = 1000


class LinkSpan(NamedTuple):
    """`start` and `end` enclose the target as typed, without its anchor or label."""

    link: Link
    start: int
    end: int
    # "wiki", "inline", "definition", "html", or "field" for a bare slug in the frontmatter.
    syntax: str
    # A definition's label, or all that is between a wikilink's brackets.
    label: tuple[int, int] = (0, 0)


class Scanner:
    """Collects the links of one text. Their `line` is left for the caller to fill in."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.link_spans: list[LinkSpan] = []
        # Whatever stands in single brackets, and so may use a link reference definition.
        self.labels: set[str] = set()
        self.hashtags: list[str] = []
        # The starts and ends, in turn, of Obsidian's comments and of template commands.
        self.aside_bounds: list[int] = []
        self._unclosed_asides: set[str] = set()

    def is_aside(self, offset: int) -> bool:
        return bisect_right(self.aside_bounds, offset) % 2 == 1

    def paragraph(self, position: int, end: int) -> None:
        text, opened = self.text, list[int]()
        ticks = _tick_runs(text, position, end)
        unclosed: set[str] = set()
        while start := _MARKUP_START.search(text, position, end):
            if not (mark := _MARKUP.match(text, start.start(), end)):
                position = start.end()
                continue
            position = mark.end()
            if mark["ticks"]:
                later = ticks.get(len(mark[0]), deque())
                while later and later[0] <= position:
                    later.popleft()
                position = later[0] if later else position
            elif mark["verbatim"] and mark[0] not in unclosed:
                closer = _CLOSERS.get(mark[0], f"</{mark[0][1:]}>")
                if (close := text.find(closer, position, end)) < 0:
                    unclosed.add(mark[0])
                else:
                    position = close + len(closer)
            elif mark.lastgroup in ("tag", "aside", "hashtag"):
                self._note(mark)
            elif mark["wiki"]:
                # `[[1]](notes.md)` is a markdown link whose label has brackets.
                if (after := self._inline(position, end)) == position:
                    self.link_spans += wikilink(text, *mark.span("wiki"))
                position = after
            elif mark["open"]:
                opened.append(position)
            elif mark["close"] and opened:
                position = self._close_bracket(opened.pop(), position, end)

    def definition(self, start: int, end: int) -> None:
        head = _DEFINITION.search(self.text, start, end)
        if head is None or head[1].startswith("^") or self.text.startswith("[[", head.end()):
            self.paragraph(start, end)  # A footnote, which CommonMark does not know.
        elif span := self._destination(head.end(), end):
            self._add(span[0], span[1], "definition", head.span(1))

    def _note(self, mark: re.Match[str]) -> None:
        if mark["tag"]:
            self._tag(*mark.span())
        elif self.is_aside(mark.start()):
            return
        elif mark["hashtag"]:
            self.hashtags.append(mark["hashtag"])
        elif mark[0] not in self._unclosed_asides:
            # An aside may run over several paragraphs.
            if (close := self.text.find(_CLOSERS[mark[0]], mark.end())) < 0:
                self._unclosed_asides.add(mark[0])
            else:
                self.aside_bounds += [mark.start(), close + 2]

    def _close_bracket(self, start: int, position: int, end: int) -> int:
        after = self._inline(position, end)
        if after == position and position - start < _LONGEST_TARGET:
            self.labels.add(normalizeReference(self.text[start : position - 1]))
        return after

    def _inline(self, position: int, end: int) -> int:
        """Take a `(target "title")` at `position`, and give the position after it."""
        if not self.text.startswith("(", position, end):
            return position
        gap = _BEFORE_TARGET.match(self.text, position + 1, end)
        span = self._destination(gap.end(), end) if gap else None
        if not span or not (tail := _AFTER_TARGET.match(self.text, span[2], end)):
            return position
        self._add(span[0], span[1], "inline")
        return tail.end()

    def _destination(self, start: int, end: int) -> tuple[int, int, int] | None:
        """Where the target starts and ends inside any angle brackets, and where these end."""
        typed = _DESTINATION.match(self.text, start, min(end, start + _LONGEST_TARGET))
        if not typed:
            return None
        angled = self.text[start] == "<"
        return start + angled, typed.end() - angled, typed.end()

    def _tag(self, start: int, end: int) -> None:
        for attribute in _ATTRIBUTE.finditer(self.text, start, end):
            self._add(*attribute.span(attribute.lastindex or 0), "html")

    def _add(self, start: int, end: int, syntax: str, label: tuple[int, int] = (0, 0)) -> None:
        typed, _, anchor = self.text[start:end].partition("#")
        typed = typed.partition("?")[0]
        target = unescapeAll(typed)
        if (typed or anchor) and not is_url(target):
            link = Link(target=unquote(target), style="markdown", line=0)
            if anchor:
                link["anchor"] = unquote(unescapeAll(anchor))
            self.link_spans.append(LinkSpan(link, start, start + len(typed), syntax, label))


def _tick_runs(text: str, start: int, end: int) -> dict[int, deque[int]]:
    """Where each run of backticks ends, by its length: one pass, however many stay unclosed."""
    runs: dict[int, deque[int]] = {}
    for run in _TICKS.finditer(text, start, end):
        runs.setdefault(len(run[0]), deque()).append(run.end())
    return runs


def wikilink(text: str, start: int, end: int, syntax: str = "wiki") -> list[LinkSpan]:
    """The link that `target#anchor|label` spells, if it is one. In a table the bar is escaped."""
    typed, _, anchor = re.split(r"\\?\|", text[start:end], maxsplit=1)[0].partition("#")
    target = typed.strip()
    if not (target or anchor.strip()) or "://" in target or len(target) > _LONGEST_TARGET:
        return []
    link = Link(target=target, style="wiki", line=0)
    if anchor.strip():
        link["anchor"] = anchor.strip()
    first = start + typed.index(target)
    return [LinkSpan(link, first, first + len(target), syntax, (start, end))]


def frontmatter_links(root: Node) -> Iterator[tuple[Node, LinkSpan]]:
    """Each link with the scalar that holds it. Positions are within that scalar's text."""
    seen: set[Node] = set()
    for key in ("edges", "links"):
        for item in declared.items() if (declared := root.get(key)) else []:
            scalar = item.get("to") or item
            if scalar not in seen and (found := declared_edge(key, item)):
                seen.add(scalar)
                yield scalar, found[0]
                yield from ((scalar, other) for other in found[1:])
    waiting = [value for _, value in reversed(root.pairs())]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += reversed(node.children)
            yield from ((node, found) for found in _wikilinks_in(node.text))


def declared_edge(key: str, item: Node) -> list[LinkSpan]:
    """The edge that an item of `edges` or `links` declares, then any other links in its text."""
    text = (item.get("to") or item).text
    reason = _REASON.match(text) if key == "links" else None
    note = text[reason.end() :].strip() if reason else ""
    found = _wikilinks_in(text)
    if not text.lstrip().startswith("[["):
        end = reason.end(reason.lastindex or 0) if reason else len(text)
        if not text[:end].strip() or is_url(text[:end]) or (found and found[0].start < end):
            return []
        found = wikilink(text, 0, end, "field") + found
    if found:
        relation = given.text.strip().lower() if (given := item.get("relation")) else ""
        found[0].link["relation"] = relation if relation in RELATIONS else "related"
        if note := given.text if (given := item.get("note")) else note:
            found[0].link["note"] = note
    return found


def _wikilinks_in(text: str) -> list[LinkSpan]:
    marks = re.finditer(_WIKILINK, text)
    return [found for mark in marks for found in wikilink(text, *mark.span("wiki"))]
