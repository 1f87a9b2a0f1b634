"""The sections of a Markdown file, each named by its heading."""

import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory_cli.citations.symbols.definition import Definition, name_parts


def sections(text: str, *, by_slug: bool = False) -> list[Definition]:
    """A section runs to the next heading of its level or above."""
    tokens, lines = _parse(text), text.split("\n")
    headings = [
        (at, token.tag, token.map[0])
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.map and token.level == 0
    ]
    found = []
    around: dict[str, list[str]] = {}
    for number, (at, level, row) in enumerate(headings):
        following = (heading for heading in headings[number + 1 :] if heading[1] <= level)
        stop, _, end = next(following, (len(tokens), "", len(lines)))
        while not lines[end - 1].strip():
            end -= 1
        around = {above: parts for above, parts in around.items() if above < level}
        title = tokens[at + 1].content
        around[level] = name_parts(slug(title) if by_slug else title)
        name = ".".join(part for parts in around.values() for part in parts)
        shown = [token for token in tokens[at:stop] if not _is_comment(token)]
        found.append(Definition(name, (row + 1, end), partial(_flatten, shown)))
    return found


def slug(name: str) -> str:
    """`🚀 [Getting started](a.md) {#start}` and `getting-started` give the same."""
    words = re.sub(r"\]\([^()]*\)|\{#[^{}]*\}|<[^<>]*>|:\w+:", "", name).lower()
    return ".".join("-".join(re.findall(r"[^\W_]+", part)) for part in words.split("."))


def _is_comment(token: Token) -> bool:
    return token.type == "html_block" and not re.sub(r"(?s)<!--.*?-->", "", token.content).strip()


def markdown_syntax(text: str) -> list[str]:
    return _flatten(_parse(text))


def _parse(text: str) -> list[Token]:
    return MarkdownIt().enable("table").parse(text)


def _flatten(tokens: list[Token]) -> list[str]:
    """Words and structure. Wrapping, and the choice of bullets or of `*` and `_`, are left out."""
    flat: list[str] = []
    for token in tokens:
        if token.children:
            flat += map(str, token.attrs.values())
            flat += _flatten(token.children)
        elif token.type in ("text", "softbreak"):
            flat += token.content.split()
        else:
            flat += [token.type, *map(str, token.attrs.values()), token.content]
    return flat
