"""Add or remove one item of a YAML file, and leave every other byte as it is.

Only block style is edited. The caller compares what the result parses to with what it wanted.
"""

import re
from collections.abc import Sequence
from typing import Any

import yaml

Step = str | int


def insert(text: str, keys: Sequence[str], addition: Any) -> str:
    """Extend the mapping or list at `keys` by `addition`, making the keys that are missing."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    if text and not text.endswith("\n"):
        return insert(text + "\n", keys, addition).removesuffix("\n")
    key_node, rest = None, list(keys)
    while rest and (pair := _pair(node, rest[0])):
        (key_node, node), rest = pair, rest[1:]
    for key in reversed(rest):
        addition = {key: addition}
    if _is_block(node):
        line = text[_line_start(text, node.start_mark.index) :]
        indent, start = len(line) - len(line.lstrip(" ")), _line_end(text, node)
    elif key_node:  # `key:` or `key: []`
        text = text[: node.start_mark.index].rstrip(" ") + text[node.end_mark.index :]
        indent, start = key_node.start_mark.column + 2, _line_end(text, key_node)
    else:
        indent, start = 0, len(text)
    lines = yaml.dump(addition, Dumper=_IndentedDumper, sort_keys=False, width=2**30)
    return text[:start] + re.sub(r"(?m)^(?=.)", " " * indent, lines) + text[start:]


def remove(text: str, steps: Sequence[Step]) -> str:
    """Take out the lines of the key or list item at `steps`."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    first = node
    for step in steps:
        pair = (node.value[step],) * 2 if isinstance(step, int) else _pair(node, step)
        if pair is None:
            return text
        first, node = pair
    left = text[: _line_start(text, first.start_mark.index)] + text[_line_end(text, node) :]
    return left if text.endswith("\n") else left.removesuffix("\n")


class _IndentedDumper(yaml.SafeDumper):
    """Indents a list under its key, as formatters want it."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _pair(node: yaml.Node | None, key: str) -> tuple[yaml.Node, yaml.Node] | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def _is_block(node: yaml.Node | None) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _line_start(text: str, index: int) -> int:
    return text.rfind("\n", 0, index) + 1


def _line_end(text: str, node: yaml.Node) -> int:
    """After the node's last line. A block's own end lies past the comments that follow it."""
    end = node.end_mark.index
    while _is_block(node):
        last = node.value[-1]
        last = last[1] if isinstance(last, tuple) else last
        # An alias has the place of its anchor.
        if last.start_mark.index < node.start_mark.index:
            return _line_start(text, end) if end < len(text) else end
        node, end = last, last.end_mark.index
    return text.find("\n", end - 1) + 1 or len(text)
