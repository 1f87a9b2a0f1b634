"""Python's functions, classes, and the variables of modules and classes."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

from memory_cli.citations.symbols.definition import Definition


@lru_cache(maxsize=8)
def python_definitions(text: str) -> list[Definition] | None:
    """None if this Python cannot parse the text, which may be half edited or for a newer one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_inside(ast.parse(text), "", text.split("\n")))
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        return None


def _inside(
    parent: ast.AST, prefix: str, lines: list[str], in_function: bool = False
) -> Iterator[Definition]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(part.lineno for part in (node, *node.decorator_list))
            # In `@(\n decorator\n)` the expression starts below its sign.
            while node.decorator_list and first > 1 and "@" not in lines[first - 1]:
                first -= 1
            yield Definition(prefix + node.name, (first, node.end_lineno or first))
            is_function = not isinstance(node, ast.ClassDef)
            yield from _inside(node, f"{prefix}{node.name}.", lines, is_function)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for name in () if in_function else _assigned(node):
                yield Definition(prefix + name, (node.lineno, node.end_lineno or node.lineno))
        elif not isinstance(node, ast.expr):
            yield from _inside(node, prefix, lines, in_function)


def _assigned(node: ast.Assign | ast.AnnAssign) -> Iterator[str]:
    for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
        for part in ast.walk(target):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                yield part.id
