"""Prints a line of JSON for each function in the Rust files that are named on standard input.

Stable Rust does not expose its parser, so a function's tree is stood in for by its tokens.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOKEN = re.compile(
    rb"//[^\n]*|/\*(?>/\*.*?\*/|.)*?\*/"  # Block comments nest.
    rb"""|b?r(\#*)".*?"\1|b?"(?:[^"\\]|\\.)*"|b?'(?:[^'\\]|\\[^']+|\\')'"""
    rb"|\d[\w.]*|\w+|[=!<>]=|&&|\|\||[-=]>|\S",
    re.DOTALL,
)
KEYWORDS = set(
    b"as async await break const continue dyn else enum fn for if impl in let loop match mod move "
    b"mut pub ref return static struct trait type unsafe use where while".split()
)
Tokens = list[re.Match[bytes]]


def items_in(tokens: Tokens) -> Iterator[tuple[Tokens, Tokens]]:
    """The head and the body of each item that ends in braces."""
    depth = start = brace = 0
    for at, token in enumerate(tokens):
        if token[0] == b"{" and depth == 0:
            brace = at
        depth += (token[0] in (b"(", b"[", b"{")) - (token[0] in (b")", b"]", b"}"))
        if depth == 0 and token[0] in (b";", b"}"):
            if token[0] == b"}":
                yield tokens[start:brace], tokens[brace + 1 : at]
            start = at + 1


def functions_in(tokens: Tokens, scope: str = "") -> Iterator[tuple[str, Tokens, Tokens]]:
    for head, body in items_in(tokens):
        text = b" ".join(token[0] for token in head if b'"' not in token[0]).decode()
        while (plain := re.sub(r"<[^<>]*>| where .*", "", text)) != text:
            text = plain
        if found := re.search(r"\bfn (\w+)", text):
            yield scope + found[1], head, body
        elif found := re.search(r"\b(?:impl|mod)\b[^(\[]*?(\w+) *$", text):
            yield from functions_in(body, f"{scope}{found[1]}.")


def main() -> None:
    for path in sys.stdin.read().splitlines():
        found = TOKEN.finditer(Path(path).read_bytes())
        tokens = [token for token in found if not token[0].startswith((b"//", b"/*"))]
        for name, head, body in functions_in(tokens):
            tree = b" ".join(token[0] for token in head + body).decode()
            tree = re.sub(r" ,(?= [)\]}>]|$)", "", re.sub(r"\\\n\s*", "", tree))
            # A lone `<` or `>` may be a bracket.
            spans = [t.span() for t in body if t[0] not in KEYWORDS and t[0] not in (b"<", b">")]
            print(json.dumps([path, name, tree, spans]))


if __name__ == "__main__":
    main()
