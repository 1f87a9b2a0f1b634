"""Prints a line of JSON for each function in the Python files that are named on standard input."""

import ast
import json
import sys
import warnings
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef


def functions_in(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        elif not isinstance(child, ast.expr):
            scope = f"{child.name}." if isinstance(child, ast.ClassDef) else ""
            yield from functions_in(child, prefix + scope)


class DocstringRemover(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_text else node


def tokens_in(node: ast.AST, starts: list[int]) -> Iterator[tuple[int, int]]:
    """Where names and constants are. Python 3.11 misplaces those in an f-string."""
    if isinstance(node, ast.Name | ast.Constant) and node.end_lineno and node.end_col_offset:
        first, last = starts[node.lineno - 1], starts[node.end_lineno - 1]
        yield first + node.col_offset, last + node.end_col_offset
    elif not isinstance(node, ast.JoinedStr):
        for child in ast.iter_child_nodes(node):
            yield from tokens_in(child, starts)


def main() -> None:
    warnings.simplefilter("ignore")
    for path in sys.stdin.read().splitlines():
        data = Path(path).read_bytes()
        try:
            module = ast.parse(data)
        except (SyntaxError, ValueError):
            continue
        starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
        for name, function in functions_in(DocstringRemover().visit(module)):
            print(json.dumps([path, name, ast.dump(function), list(tokens_in(function, starts))]))


if __name__ == "__main__":
    main()
