"""What a citation records beside the digest of its text, to tell a change of code from layout."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from memory_cli.store.entry import Citation

_COMMENT = ("#", "//", "/*", "*", "--")


class Fingerprint(NamedTuple):
    # The start of the citation's digest. Release 0.1 renews that, and copies this along as it was.
    digest: str
    # Of the exact lines and what is around them. While that holds, nothing needs parsing.
    setting: str
    syntax: str
    # Of the exact lines alone. Unlike `syntax`, it is the same for every version of a grammar.
    text: str

    def __str__(self) -> str:
        return "-".join(self)


def fingerprint_of(citation: Citation) -> Fingerprint | None:
    """None if the citation has none, or one that was taken of other text."""
    parts = str(citation.get("fingerprint", "")).split("-")
    if (
        len(parts) == len(Fingerprint._fields)
        and parts[0]
        and citation.get("digest", "").startswith(parts[0])
    ):
        return Fingerprint(*parts)
    return None


def short_hash(items: Iterable[object]) -> str:
    return sha256("\0".join(map(str, items)).encode(errors="replace")).hexdigest()[:16]


def setting_of(lines: list[str], first: int, last: int) -> list[object]:
    """A definition's lines, with all that could extend it, rename it or comment it out."""
    above, below = lines[: first - 1], lines[last:]
    before = "\n".join(above)
    unclosed = [before.count("/*") - before.count("*/"), before.count('"""') % 2]
    neighbours = [_first_code(reversed(above)), _first_code(below)]
    return [
        *lines[first - 1 : last],
        *neighbours,
        *unclosed,
        *_enclosing_lines(above, lines[first - 1]),
    ]


def _first_code(lines: Iterable[str]) -> list[str]:
    """With the comments on the way, since `#[derive]` and `*pointer` look like them."""
    passed = []
    for line in filter(str.strip, lines):
        passed.append(line)
        if not line.lstrip().startswith(_COMMENT):
            break
    return passed


def _enclosing_lines(above: list[str], line: str) -> list[str]:
    found, depth = [], len(line) - len(line.lstrip())
    for outer in reversed(above if depth else []):
        if (start := re.match(r"\s*(?=[\w\"'-])", outer)) and start.end() < depth:
            found.append(outer)
            depth = start.end()
    return found
