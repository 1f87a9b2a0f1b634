"""A file as tree-sitter reads it, and the definitions in it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from itertools import groupby, product, takewhile

import tree_sitter
from tree_sitter import Node

from memory_cli.citations.symbols.definition import Definition, Span, name_parts
from memory_cli.citations.symbols.languages import Language
from memory_cli.citations.symbols.syntax import Normalizer, is_comment, source_of

_KINDS = ("functions", "containers", "variables", "members", "scopes", "items")
_ELIXIR_MACROS = {"defmodule", "defprotocol", "def", "defp", "defmacro", "defmacrop", "defguard"}
_RUBY_MACROS = re.compile(
    r"(?:[cm]?attr(?:_reader|_writer|_accessor|ibute)?|scope|enum|has_many|has_one|belongs_to|task)\b"
)
_PATTERNS = {"pattern_list", "tuple_pattern", "list_pattern", "array_pattern", "object_pattern"}


class SyntaxTree:
    def __init__(self, language: Language, text: str) -> None:
        self.language = language
        # Some grammars need the last line to be ended.
        self.data = f"{text}\n".encode(errors="replace")
        self.root = tree_sitter.Parser(_grammar(language.grammar)).parse(self.data).root_node
        self._rules = _rules(language)
        self._properties = dict(map(_type_and_route, language.properties.split()))
        self._normalizer = Normalizer(language, self.data)

    def definitions(self, word: str = "") -> list[Definition]:
        """At least those whose name ends with `word`. Nodes that lack it are not entered."""
        needle = b"" if self.language.items else word.encode(errors="replace")
        found: list[Definition] = []
        positions: Counter[int] = Counter()
        waiting: list[tuple[Node, Node, list[str], bool]] = [(self.root, self.root, [], False)]
        while waiting:
            node, parent, around, local = waiting.pop()
            rule = self._rules.get(node.type) or self._rules.get(f"{parent.type}>{node.type}")
            kind, route = rule or ("", "")
            if kind == "items":
                around = [*around, str(positions[parent.id])]
                positions[parent.id] += 1
            elif kind and not (local and kind in ("variables", "members")):
                names = [[*around, *parts] for parts in self._names(node, route)]
                if kind != "scopes":
                    found += self._define(node, names, kind == "members")
                # In Python's `a = b = 1`, b is not a part of a.
                around = names[0] if names and node.type != "assignment" else around
            elif local and (route := self._properties.get(node.type, "")) and _is_property(node):
                found += self._define(
                    node, [[*around[:-1], *n] for n in self._names(node, route)], True
                )
            local = kind == "functions" or (local and kind != "containers")
            waiting += [
                (child, node, around, local)
                for child in reversed(node.named_children)
                if self.data.find(needle, child.start_byte, child.end_byte) >= 0
            ]
        return found

    def syntax(self, span: Span) -> list[str]:
        """That of the largest nodes that lie within these lines."""
        return self._normalizer.flatten(list(self._within(span)))

    def nesting(self, span: Span) -> list[int]:
        """For each statement or key that starts in these lines, the rank of its indentation."""
        columns = [
            node.start_point[1]
            for node, parent in self._walk()
            if parent.type in ("module", "block", "block_mapping", "block_sequence")
            and span[0] <= node.start_point[0] + 1 <= span[1]
            and "comment" not in node.type
        ]
        ranks = sorted(set(columns))
        return [ranks.index(column) for column in columns]

    @cached_property
    def comments(self) -> list[Node]:
        """With docstrings, in the file's order."""
        return [
            node
            for node, parent in self._walk()
            if is_comment(node, self.language) and not is_comment(parent, self.language)
        ]

    def _walk(self) -> Iterator[tuple[Node, Node]]:
        waiting = [(child, self.root) for child in reversed(self.root.named_children)]
        while waiting:
            node, parent = waiting.pop()
            yield node, parent
            waiting += [(child, node) for child in reversed(node.named_children)]

    def _within(self, span: Span) -> Iterator[Node]:
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            first, last = node.start_point[0] + 1, self._last_line(node)
            if first <= span[1] and last >= span[0]:
                if (span[0] <= first and last <= span[1]) or not node.child_count:
                    yield node
                else:
                    waiting += reversed(node.children)

    def _names(self, node: Node, route: str) -> list[list[str]]:
        if self.language.grammar == "elixir" and not _is_elixir_definition(node):
            return []
        if self.language.grammar == "ruby" and node.type == "call":
            is_macro = _RUBY_MACROS.match(source_of(node)) and not node.child_by_field_name(
                "receiver"
            )
            if not is_macro:
                return []
        if node.type.endswith("_specifier") and not node.child_by_field_name("body"):
            return []  # In C, `struct node *next` only uses the name.
        steps = [[source_of(n) for n in _follow(node, part)] for part in route.split("+")]
        names = (name_parts(".".join(name)) for name in product(*steps))
        return [[part for part in name if part != "prototype"] for name in names if name]

    def _define(self, node: Node, names: list[list[str]], is_member: bool) -> list[Definition]:
        if not names:
            return []
        nodes = self._extent(node)
        span = nodes[0].start_point[0] + 1, max(map(self._last_line, nodes))
        if self.language.grammar == "toml":
            # `[tool.ruff.lint]` is also a part of `tool.ruff`.
            own = len(name_parts(source_of(node.named_children[0])))
            names = [names[0][: len(names[0]) - cut] for cut in range(own)]
        has_error = any(part.has_error for part in nodes)
        parts = _for_each_name(node) if self.language.grammar in ("ruby", "swift") else []
        parts = parts if len(parts) == len(names) else [nodes] * len(names)
        flatten = self._normalizer.flatten
        return [
            Definition(".".join(name), span, partial(flatten, part), is_member, has_error)
            for name, part in zip(names, parts, strict=True)
        ]

    def _extent(self, node: Node) -> list[Node]:
        """With its decorators and keywords, and without the other names that they also declare."""
        nodes = [node]
        while node.parent and node.parent.type in self.language.wrappers.split():
            parts = (
                nodes if c == node else [c] * (c.type != node.type) for c in node.parent.children
            )
            nodes = [n for part in parts for n in part if n.type != ","]
            node = node.parent
        before = node.prev_named_sibling if self.language.attributes else None
        while before and (before.type == self.language.attributes or "comment" in before.type):
            nodes = nodes if "comment" in before.type else [before, *nodes]
            before = before.prev_named_sibling
        if self.language.grammar == "ruby" and node.parent:
            after = node.parent.children[node.parent.children.index(node) + 1 :]
            nodes += takewhile(lambda sibling: sibling.type == "heredoc_body", after)
        return nodes

    def _last_line(self, node: Node) -> int:
        """Grammars count the comments and blank lines below a block as a part of it."""
        while True:
            end, children = node.end_byte, list(node.children)
            while children and not self.data[children[-1].end_byte : end].strip():
                if "comment" not in children[-1].type and source_of(children[-1]).strip():
                    node = children[-1]
                    break
                end = children.pop().start_byte
            else:
                breaks = self.data[node.start_byte : end].rstrip().count(b"\n")
                return node.start_point[0] + 1 + breaks


@lru_cache(maxsize=8)
def parse(language: Language, text: str) -> SyntaxTree:
    return SyntaxTree(language, text)


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(".")
    load = getattr(import_module(f"tree_sitter_{module}"), function or "language")
    return tree_sitter.Language(load())


@cache
def _rules(language: Language) -> dict[str, tuple[str, str]]:
    """The kind of definition and the route to its name, by the node's type."""
    rows = (
        (kind, _type_and_route(row)) for kind in _KINDS for row in getattr(language, kind).split()
    )
    return {node_type: (kind, route) for kind, (node_type, route) in rows}


def _type_and_route(row: str) -> tuple[str, str]:
    node_type, _, route = row.partition("=")
    return node_type, route or "name"


def _is_property(node: Node) -> bool:
    """Python's `self.size = 0` in `__init__`, or a parameter such as `private size`."""
    if node.type != "assignment":
        return any(c.type.endswith("_modifier") or c.type == "readonly" for c in node.children)
    function: Node | None = node
    while function and function.type != "function_definition":
        function = function.parent
    name = function and function.child_by_field_name("name")
    return bool(name and name.text == b"__init__" and source_of(node).startswith("self."))


def _for_each_name(node: Node) -> list[list[Node]]:
    """Of Ruby's `attr_reader :a, :b` or Swift's `case a, b`: the keyword, and one name's part."""
    keyword, *rest = node.children
    if keyword.type != "case" and not source_of(keyword).startswith("attr_"):
        return []
    if arguments := node.child_by_field_name("arguments"):
        rest = arguments.children
    runs = groupby(rest, lambda child: child.type == ",")
    return [[keyword, *run] for is_comma, run in runs if not is_comma]


def _follow(node: Node, route: str) -> list[Node]:
    if "|" in route:
        return next(filter(None, (_follow(node, each) for each in route.split("|"))), [])
    nodes = [node]
    for step in route.split("/") if route != "." else ():
        nodes = [child for parent in nodes for child in _children(parent, step)]
    return [name for found in nodes for name in _bare_names(found)]


def _children(node: Node, step: str) -> list[Node]:
    if step == "0":
        return node.named_children[:1]
    by_field = [child for child in node.children_by_field_name(step) if child.type != ","]
    # Swift's grammar also calls a function's return type its name.
    by_field = by_field[:1] if "function" in node.type else by_field
    return by_field or [child for child in node.named_children if child.type == step]


def _bare_names(node: Node) -> list[Node]:
    """The names in `a, b`, Rust's `&'a T`, C's `*name(int)` and Elixir's `name(a) when a`."""
    if node.type in _PATTERNS:
        return [name for child in node.named_children for name in _bare_names(child)]
    if node.type in ("reference_type", "dynamic_type", "qualified_type"):
        return _bare_names(node.named_children[-1])
    if node.type == "qualified_identifier" and "::" not in source_of(node):
        return node.named_children[-1:]  # The grammar misreads C's `API Result name(int)`.
    if node.type in ("attribute", "subscript", "subscript_expression"):
        return []
    if node.type.endswith("_declarator") or node.type in ("call", "binary_operator"):
        inner = node.child_by_field_name("declarator") or node.named_child(0)
        return _bare_names(inner) if inner else []
    return [node]


def _is_elixir_definition(node: Node) -> bool:
    first = source_of(node.children[0])
    if first == "@":
        return not source_of(node).startswith(("@doc", "@moduledoc", "@spec", "@impl"))
    return first in _ELIXIR_MACROS
