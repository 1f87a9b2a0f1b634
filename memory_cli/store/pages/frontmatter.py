"""YAML frontmatter, with every value as it was typed and the place where it stands.

The tree is built from the parser's events. A loader would turn `NO` into false, recurse without
limit, and expand aliases without bound.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from memory_cli.results import Json
from memory_cli.store import limits
from memory_cli.store.decoding import Unreadable
from memory_cli.store.pages.source import Source
from memory_cli.store.pages.templates import mask_templates, unmask_templates

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = r"\A\s*?(?<![^\r\n])---[ \t]*+(?:\r\n?|\n)"
_CLOSING = r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*+(?:\r\n?|\n|\Z)"
_COMMENTS = re.compile(r"(?:\s++|#[^\r\n]*+)*+")
_FIELD = re.compile(r"""(?:["']?[\w$@][^:\r\n]*+:(?:\s|\Z)|\{)""")
_WORD_FIELD = re.compile(r"(?<![^\r\n])[\w-]++:\s")
_BARE_WIKILINK = re.compile(r"""\[\[(?![-\d\s.]*+,)[^\[\]{}"'\r\n][^\[\]\r\n]*+\]\]""")
_NEEDS_QUOTES = re.compile(r"""\s*+[\w -]++:[ \t]++(?:[@`%*&!\[{"'|>]|.*:(?:\s|$))""")


class _Handler(YAMLHandler):
    """The stock boundary swallows blank lines, and knows neither `...` nor a lone CR."""

    FM_BOUNDARY = re.compile(f"{_OPENING}|{_CLOSING}")


@dataclass(eq=False)
class Node:
    """A scalar has `text`. A mapping's `children` are its keys and values in turn."""

    kind: str  # "scalar", "list" or "mapping"
    start: int
    end: int
    text: str = ""
    flow: bool = False
    children: list["Node"] = field(default_factory=list)
    # What it comes to with its aliases expanded.
    size: int = 1
    height: int = 0

    def pairs(self) -> list[tuple["Node", "Node"]]:
        inside = self.children if self.kind == "mapping" else []
        return list(zip(inside[::2], inside[1::2], strict=True))

    def get(self, key: str) -> "Node | None":
        return next((value for name, value in reversed(self.pairs()) if name.text == key), None)

    def items(self) -> list["Node"]:
        """A list's items. A single value is a list of one, and no value is an empty list."""
        if self.kind == "list":
            return self.children
        return [] if self.kind == "scalar" and self.text in ("", "~", "null") else [self]

    def plain(self) -> Any:
        if self.kind == "mapping":
            return {key.text: value.plain() for key, value in self.pairs()}
        return [item.plain() for item in self.children] if self.kind == "list" else self.text


class Frontmatter(NamedTuple):
    """`start` and `end` enclose the YAML. All three offsets are 0 in a page that has none."""

    root: Node
    start: int = 0
    end: int = 0
    body_start: int = 0
    fault: Unreadable | None = None

    def values(self) -> Json:
        values: Json = self.root.plain()
        return values


def read_frontmatter(source: Source) -> Frontmatter:
    text, empty = source.text, Node("mapping", 0, 0)
    if not (opening := _Handler.FM_BOUNDARY.match(text)):
        return Frontmatter(empty)
    start = opening.end()
    try:
        block, body = _Handler().split(text)
    except ValueError:
        unclosed = Unreadable("The frontmatter is never closed. End it with a line of ---.", 1)
        return Frontmatter(empty, fault=unclosed if _WORD_FIELD.match(text, start) else None)
    if _is_prose(block):
        return Frontmatter(empty)
    place = (start, start + len(block), len(text) - len(body))
    try:
        root = _compose(source, start, start + len(block)) or empty
    except Unreadable as fault:
        return Frontmatter(empty, *place, fault)
    if root.kind != "mapping":
        wrong = Unreadable("The frontmatter should be lines of `key: value`.", 2)
        return Frontmatter(empty, *place, wrong)
    return Frontmatter(root, *place, _repeated_key(source, root))


def _is_prose(block: str) -> bool:
    """Whether the page merely starts with a rule, and has another further down."""
    if _WORD_FIELD.search(block) and block[0] not in "\r\n":
        return False
    rest = _COMMENTS.sub("", block, count=1)
    if block[:1] in "\r\n":
        return not _WORD_FIELD.match(rest) if rest else bool(block.strip())
    return bool(rest) and not _FIELD.match(rest)


class _Builder:
    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.offset = offset
        self.open: list[tuple[Node, str | None]] = [(Node("list", 0, 0), None)]
        self.anchors: dict[str, Node] = {}

    def take(self, event: Any) -> None:
        start, end = self.offset + event.start_mark.index, self.offset + event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            text = unmask_templates(event.value)
            self._add(Node("scalar", start, end, text, size=len(text) + 1), event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self._fault("has an alias that is not defined. Put it in quotes", start)
            self._add(self.anchors[event.anchor], None)
        elif isinstance(event, yaml.CollectionStartEvent):
            kind = "list" if isinstance(event, yaml.SequenceStartEvent) else "mapping"
            self.open.append((Node(kind, start, end, flow=bool(event.flow_style)), event.anchor))
            self._check_depth(0, start)
        elif isinstance(event, yaml.CollectionEndEvent):
            node, anchor = self.open.pop()
            node.end = end if node.flow else max(node.end, node.children[-1].end)
            self._add(self._as_typed(node), anchor)

    def _as_typed(self, node: Node) -> Node:
        """YAML takes `[[page]]` for a list in a list."""
        text = self.source.text
        if node.flow and _BARE_WIKILINK.fullmatch(text, node.start, node.end):
            typed = text[node.start : node.end]
            return Node("scalar", node.start, node.end, typed, size=len(typed))
        return node

    def _add(self, node: Node, anchor: str | None) -> None:
        parent = self.open[-1][0]
        parent.children.append(node)
        parent.size += node.size
        parent.height = max(parent.height, node.height + 1)
        if anchor:
            self.anchors[anchor] = node
        self._check_depth(node.height, node.start)
        if parent.size > limits.FILE_BYTES // 8:
            raise self._fault("is too large, with its aliases expanded. Shorten it", node.start)

    def _check_depth(self, below: int, offset: int) -> None:
        if len(self.open) + below > limits.NESTING:
            raise self._fault(f"is nested deeper than the limit of {limits.NESTING} levels", offset)

    def _fault(self, cause: str, offset: int) -> Unreadable:
        return Unreadable(f"The frontmatter {cause}.", self.source.line_at(offset))


def _compose(source: Source, start: int, end: int) -> Node | None:
    builder = _Builder(source, start)
    # The C parser would not count a leading byte order mark in its offsets.
    block = mask_templates(source.text[start:end].replace("\ufeff", " "))
    try:
        for event in yaml.parse(block, _LOADER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise _explain_yaml_error(source, start, end, error) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        message = "The frontmatter has a character that YAML does not allow. Remove it."
        control = re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", block)
        line = source.line_at(start + (control.start() if control else 0))
        raise Unreadable(message, line) from None
    documents = builder.open[0][0].children
    if len(documents) > 1:
        line = source.line_at(documents[1].start)
        raise Unreadable("The frontmatter has text after a ---. Give --- a line of its own.", line)
    return documents[0] if documents else None


def _explain_yaml_error(
    source: Source, start: int, end: int, error: yaml.MarkedYAMLError
) -> Unreadable:
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    lines = [source.line_at(min(start + mark.index, end - 1)) for mark in marks] or [2]
    if (error.context or "").startswith(("while scanning", "while parsing a flow")):
        lines.reverse()  # The parser gave up some lines after the one that is wrong.
    typed = source.text[source.start_of(lines[0]) : source.start_of(lines[0] + 1)]
    if "\t" in typed[: len(typed) - len(typed.lstrip())]:
        advice = "Indent with spaces, not tabs."
    elif _NEEDS_QUOTES.match(typed):
        advice = f'Quote the value: {typed.partition(":")[0].strip()}: "...".'
    else:
        advice = "Write `key: value`, and quote a value that has a colon or starts with a symbol."
    return Unreadable(f"The frontmatter is not valid YAML ({error.problem}). {advice}", lines[0])


def _repeated_key(source: Source, root: Node) -> Unreadable | None:
    seen = set()
    for key, _ in root.pairs():
        if key.text in seen:
            message = f"'{key.text}' is in the frontmatter twice, and only the last counts."
            return Unreadable(f"{message} Keep one.", source.line_at(key.start))
        seen.add(key.text)
    return None
