"""Change a page's frontmatter by splicing its text, so that comments, quotes and order stay.

Each edit is read back before it is returned. One that would change any other value is refused.
All of these raise Unreadable.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Edge, Link
from memory_cli.store.pages.frontmatter import Node, read_frontmatter
from memory_cli.store.pages.links import declared_edge
from memory_cli.store.pages.source import Source, Splice
from memory_cli.store.pages.yaml_text import dump_value


def add_edge(data: bytes, edge: Edge) -> bytes:
    is_bare = edge["relation"] == "related" and "note" not in edge
    return _Editor(data).append("edges", edge["to"] if is_bare else dict(edge))


def remove_edges(data: bytes, is_unwanted: Callable[[Link], bool]) -> bytes:
    """Without those items of `edges` and `links`. Links in prose are not touched."""
    for key in ("edges", "links"):
        declared = read_frontmatter(Source(data)).root.get(key)
        for index, item in reversed(list(enumerate(declared.items() if declared else []))):
            if (found := declared_edge(key, item)) and is_unwanted(found[0].link):
                data = _Editor(data).remove_item(key, index)
    return data


def set_fields(data: bytes, values: Mapping[str, Any]) -> bytes:
    """Values are text, or lists and mappings of text. None removes a key."""
    for key, value in values.items():
        data = _Editor(data).set(key, value)
    return data


class _Editor:
    """Makes one edit."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.source = Source(data)
        self.text = self.source.text
        self.front = read_frontmatter(self.source)
        self.root = self.front.root
        if self.front.fault:
            raise self.front.fault

    def set(self, key: str, value: Any) -> bytes:
        old = self.root.get(key)
        if (old.plain() if old else None) == value:
            return self.data
        if value is None:
            return self._remove_key(key)
        if old is None:
            return self._apply_and_verify(key, value, self._new_key(key, f" {dump_value(value)}"))
        return self._apply_and_verify(key, value, self._new_value(key, old, dump_value(value)))

    def append(self, key: str, item: Any) -> bytes:
        old = self.root.get(key)
        wanted = [*(node.plain() for node in (old.items() if old else [])), item]
        line = f"- {dump_value(item)}"
        if old is None and not self.root.flow:
            splice = self._new_key(key, f"{self.source.newline}{self._indent(self.root)}  {line}")
        elif old is None or old.kind != "list":
            return self.set(key, wanted)
        elif old.flow:
            splice = self._in_flow(old, dump_value(item))
        else:
            end = self._line_end(old)
            splice = Splice(end, end, self._indent(old) + line + self.source.newline)
        return self._apply_and_verify(key, wanted, splice)

    def remove_item(self, key: str, index: int) -> bytes:
        old = self.root.get(key)
        if old is None or old.kind != "list":
            return self._remove_key(key)
        wanted = [node.plain() for number, node in enumerate(old.children) if number != index]
        item = old.children[index]
        if old.flow:
            spans = [(node.start, node.end) for node in old.children]
            return self._apply_and_verify(key, wanted, self._out_of_flow(spans, index))
        dash = len(self.text[: item.start].rstrip()) - 1
        splice = Splice(self._line_start(dash), self._line_end(item), "")
        if wanted:
            return self._apply_and_verify(key, wanted, splice)
        return _Editor(self._apply_and_verify(key, "", splice))._remove_key(key)

    def _remove_key(self, key: str) -> bytes:
        pairs = self.root.pairs()
        index = [name.text for name, _ in pairs].index(key)
        name, value = pairs[index]
        if self.root.flow:
            spans = [(first.start, last.end) for first, last in pairs]
            return self._apply_and_verify(key, None, self._out_of_flow(spans, index))
        start, end = self._line_start(name.start), self._line_end(value)
        comment = self.text[value.end : end].lstrip(" \t")
        splice = Splice(start, end, comment if comment.startswith("#") else "")
        if (start, end, splice.text) == (self.front.start, self.front.end, ""):
            bare = self.source.apply_splices([Splice(0, self.front.body_start, "")])
            front = read_frontmatter(Source(bare))
            if not front.body_start and not front.fault:
                return bare
        return self._apply_and_verify(key, None, splice)

    def _new_key(self, key: str, value: str) -> Splice:
        if self.root.flow:
            return self._in_flow(self.root, f"{key}:{value}")
        newline = self.source.newline
        line = f"{self._indent(self.root)}{key}:{value}{newline}"
        if not self.front.body_start:
            return Splice(0, 0, f"---{newline}{line}---{newline}")
        return Splice(self.front.end, self.front.end, line)

    def _new_value(self, key: str, old: Node, value: str) -> Splice:
        typed = self.text[old.start : old.end].rstrip()
        if typed and (old.kind == "scalar" or old.flow):
            return Splice(old.start, old.start + len(typed), value)
        name = next(name for name, node in self.root.pairs() if name.text == key)
        return Splice(name.end, old.start + len(typed), f": {value}")

    def _in_flow(self, collection: Node, text: str) -> Splice:
        if not collection.children:
            return Splice(collection.end - 1, collection.end - 1, text)
        end = collection.children[-1].end
        return Splice(end, end, f", {text}")

    def _out_of_flow(self, spans: list[tuple[int, int]], index: int) -> Splice:
        """An item and one of the commas beside it."""
        start, end = spans[index]
        if index and self.text[spans[index - 1][1] : start].strip() == ",":
            return Splice(spans[index - 1][1], end, "")
        after = re.compile(r"\s*,[ \t]*").match(self.text, end)
        return Splice(start, after.end() if after else end, "")

    def _line_start(self, offset: int) -> int:
        return self.source.start_of(self.source.line_at(offset))

    def _line_end(self, node: Node) -> int:
        return self.source.start_of(self.source.line_at(node.end - 1) + 1)

    def _indent(self, block: Node) -> str:
        """That of a mapping's keys or a list's dashes."""
        if not block.children:
            return ""
        first = block.children[0].start
        if block.kind == "list":
            first = len(self.text[:first].rstrip()) - 1
        return " " * (first - self._line_start(first))

    def _apply_and_verify(self, key: str, value: Any, splice: Splice) -> bytes:
        wanted: Json = {**self.front.values(), key: value}
        edited = self.source.apply_splices([splice])
        source = Source(edited)
        front = read_frontmatter(source)
        if (
            front.fault
            or front.values() != {name: item for name, item in wanted.items() if item is not None}
            or source.text[front.body_start :] != self.text[self.front.body_start :]
        ):
            raise Unreadable(
                f"'{key}' cannot be changed without changing other values, as when it shares a "
                "YAML anchor with them. Edit the frontmatter by hand.",
                self.source.line_at(splice.start),
                "cannot_edit",
            )
        return edited
