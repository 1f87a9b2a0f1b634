"""Find what defines a name: with a grammar where one fits, else by pattern."""

import re
from functools import partial
from itertools import dropwhile
from typing import TYPE_CHECKING

from memory_cli.citations.symbols.definition import Definition, Span, name_parts
from memory_cli.citations.symbols.languages import (
    is_makefile,
    is_markdown,
    language_of,
    language_of_script,
    suffix_of,
)

if TYPE_CHECKING:
    from memory_cli.citations.symbols.tree import SyntaxTree

# Flattening all of a longer file would hold up the search that asked.
_MOST_CHARACTERS = 300_000


def definitions(path: str, text: str, symbol: str) -> list[Definition]:
    """What `symbol` can mean: the definitions of that full name, else those that end with it."""
    name = ".".join(name_parts(symbol))
    if not name:
        return []
    if is_markdown(path):
        from memory_cli.citations.symbols.markdown import sections, slug

        found = _with_name(sections(text), name) or definitions_by_shape(path, text, symbol)
        return found or _with_name(sections(text, by_slug=True), slug(name))
    if is_makefile(path):
        from memory_cli.citations.symbols.make import make_definitions

        found = _with_name(list(make_definitions(text)), name)
        return _gather_parts(found, text) or definitions_by_shape(path, text, symbol)
    tree = _tree(path, text)
    if tree is None:
        return definitions_by_shape(path, text, symbol)
    found = _with_name(tree.definitions(name.rpartition(".")[2]), name)
    if tree.language.grammar == "toml":
        return _gather_parts(found, text) or definitions_by_shape(path, text, symbol)
    if tree.language.grammar in ("c", "cpp"):
        # A prototype stands for a function only where the file has no more of it.
        defined = {definition.name for definition in found if not definition.is_member}
        found = [each for each in found if not (each.is_member and each.name in defined)]
    found = _join_neighbours(found, text)
    if any(definition.has_error for definition in found):
        shapes = definitions_by_shape(path, text, symbol)
        return [_longer(definition, shapes) for definition in found]
    # Python's grammar knows all of its definitions, so a pattern could only find a local variable.
    if found or (tree.language.grammar == "python" and not tree.root.has_error):
        return found
    return definitions_by_shape(path, text, symbol)


def definitions_by_shape(path: str, text: str, symbol: str) -> list[Definition]:
    """With no grammar. Release 0.1 found them so, and took its digests of these lines."""
    from memory_cli.citations.symbols.patterns import definitions_by_pattern

    parts = name_parts(symbol)
    found = definitions_by_pattern(suffix_of(path), text, parts[-1]) if parts else []
    return _join_neighbours(_with_name(found, ".".join(parts)), text)


def syntax_of_lines(path: str, text: str, span: Span) -> list[str] | None:
    """None where no grammar fits."""
    tree = _tree(path, text)
    return tree.syntax(span) if tree else None


def syntax_of_file(path: str, text: str) -> list[str] | None:
    """With the words of its comments, which may be why a whole file is cited."""
    if len(text) > _MOST_CHARACTERS:
        return None
    if is_markdown(path):
        from memory_cli.citations.symbols.markdown import markdown_syntax

        return markdown_syntax(text)
    tree = _tree(path, text)
    if tree is None:
        return None
    comments = b" ".join(node.text or b"" for node in tree.comments).decode(errors="replace")
    return tree.syntax((1, text.count("\n") + 2)) + re.findall(r"\w+", comments)


def without_export(syntax: list[str]) -> list[str]:
    """A definition's syntax without JavaScript's `export`, or the first `pub` in Rust."""
    if "<visibility_modifier" in syntax:
        start = syntax.index("<visibility_modifier")
        return syntax[:start] + syntax[syntax.index("/>", start) + 1 :]
    return list(dropwhile(lambda item: item in ("export", "default"), syntax))


def nesting_of_lines(path: str, text: str, span: Span) -> list[int]:
    tree = _tree(path, text)
    return tree.nesting(span) if tree else []


def has_syntax_error(path: str, text: str) -> bool:
    tree = _tree(path, text)
    return tree is not None and tree.root.has_error


def blank_comments(path: str, text: str) -> str:
    """The text with spaces in place of its comments and docstrings, where a grammar fits."""
    if is_makefile(path):
        from memory_cli.citations.symbols.make import blank_make_comments

        return blank_make_comments(text)
    tree = _tree(path, text)
    if tree is None:
        return text
    parts, end = [], 0
    for node in tree.comments:
        if node.start_byte >= end:
            comment = tree.data[node.start_byte : node.end_byte].decode()
            parts += [tree.data[end : node.start_byte].decode(), re.sub(r".", " ", comment)]
            end = node.end_byte
    return "".join([*parts, tree.data[end:].decode()])[: len(text)]


def _tree(path: str, text: str) -> "SyntaxTree | None":
    language = language_of(path) or language_of_script(path, text)
    if language is None:
        return None
    from memory_cli.citations.symbols.tree import parse

    return parse(language, text)


def _with_name(found: list[Definition], name: str) -> list[Definition]:
    exact = [definition for definition in found if definition.name == name]
    return exact or [definition for definition in found if definition.name.endswith(f".{name}")]


def _longer(parsed: Definition, shapes: list[Definition]) -> Definition:
    """To cut a definition short would miss changes in silence."""
    first, last = parsed.span
    ends = [shape.span[1] for shape in shapes if first <= shape.span[0] <= last < shape.span[1]]
    return Definition(parsed.name, (first, ends[0])) if parsed.has_error and ends else parsed


def _join_neighbours(found: list[Definition], text: str) -> list[Definition]:
    """Neighbours of one name are one definition: overloads, clauses, a getter and its setter."""
    lines = text.split("\n")
    joined: list[Definition] = []
    for definition in sorted(found, key=lambda definition: definition.span):
        if joined and joined[-1].name == definition.name:
            (start, end), (first, last) = joined[-1].span, definition.span
            between = (line.strip() for line in lines[end : first - 1])
            if all(not line or line.startswith(("#", "//", "/*", "*")) for line in between):
                syntax = definition.syntax and partial(_syntax_of_all, [joined[-1], definition])
                joined[-1] = definition._replace(span=(start, max(end, last)), syntax=syntax)
                continue
        joined.append(definition)
    return joined


def _gather_parts(found: list[Definition], text: str) -> list[Definition]:
    """A TOML table or a make variable may go on anywhere. Its lines are those of its first part."""
    parts: dict[str, list[Definition]] = {}
    for definition in found:
        parts.setdefault(definition.name, []).append(definition)
    return [
        _join_neighbours(same, text)[0]._replace(syntax=partial(_syntax_of_all, same))
        for same in parts.values()
    ]


def _syntax_of_all(parts: list[Definition]) -> list[str]:
    return [item for part in parts if part.syntax for item in part.syntax()]
