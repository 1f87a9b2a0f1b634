"""Find the lines that define a name: exactly for Python, by pattern for other languages."""

import posixpath
import re

from memory_cli.citations.symbols.definition import Definition
from memory_cli.citations.symbols.python import python_definitions


def definitions(path: str, text: str, symbol: str) -> list[Definition]:
    """What `symbol` can mean: the definitions of that full name, else those that end with it."""
    parts = [part for part in re.split(r"::|[.#:]", symbol) if part]
    if not parts:
        return []
    suffix = posixpath.splitext(path)[1].lower().removeprefix(".")
    found = python_definitions(text) if suffix in ("py", "pyi", "pyw") else None
    if found is None:
        from memory_cli.citations.symbols.patterns import definitions_by_pattern

        found = definitions_by_pattern(suffix, text, parts[-1])
    name = ".".join(parts)
    exact = [definition for definition in found if definition.name == name]
    return _joined(exact or [d for d in found if d.name.endswith(f".{name}")], text.split("\n"))


def _joined(found: list[Definition], lines: list[str]) -> list[Definition]:
    """Neighbours of one name are one definition: overloads, clauses, a getter and its setter."""
    joined: list[Definition] = []
    for name, (first, last) in sorted(found, key=lambda definition: definition.span):
        if joined and joined[-1].name == name:
            start, end = joined[-1].span
            between = (line.strip() for line in lines[end : first - 1])
            if all(not line or line.startswith(("#", "//", "/*", "*")) for line in between):
                joined[-1] = Definition(name, (start, max(end, last)))
                continue
        joined.append(Definition(name, (first, last)))
    return joined
