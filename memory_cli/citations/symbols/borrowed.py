"""What a definition takes from other lines of its file, whose edits change it too.

This goes by text, since it is asked before any parser is loaded.
"""

import re
from itertools import takewhile

from memory_cli.citations.symbols.definition import Span
from memory_cli.citations.symbols.languages import suffix_of

_ALIAS = re.compile(r"(?:[:,\[]|^\s*-)\s*\*([\w-]+)")
_GO_COMMENT = re.compile(r"(?s)//[^\n]*|/\*.*?\*/")


def borrowed_words(path: str, lines: list[str], span: Span) -> list[str]:
    suffix = suffix_of(path)
    if suffix == "go":
        return _embedded_files(lines, span[0]) + _iota(lines, span[0])
    return _aliased_words(lines, span) if suffix in ("yml", "yaml") else []


def _embedded_files(lines: list[str], first: int) -> list[str]:
    above = (line.strip() for line in reversed(lines[: first - 1]))
    comments = takewhile(lambda line: line.startswith("//"), above)
    return [line for line in comments if line.startswith("//go:embed")]


def _iota(lines: list[str], first: int) -> list[str]:
    """A constant's place in its list, and the expression that it repeats."""
    above = list(takewhile(lambda line: line[:1] in " \t/", reversed(lines[:first])))
    if not above or not lines[first - len(above) - 1].startswith("const ("):
        return []
    specs = _GO_COMMENT.sub("", "\n".join(reversed(above))).split("\n")
    specs = [spec for spec in specs if spec.strip()]
    value = next((spec.partition("=")[2] for spec in reversed(specs) if "=" in spec), "")
    return [str(len(specs)), "".join(value.split())] if re.search(r"\biota\b", value) else []


def _aliased_words(lines: list[str], span: Span) -> list[str]:
    """Those of the YAML anchors that these lines use."""
    words: list[str] = []
    waiting, seen = [span], set()
    while waiting:
        first, last = waiting.pop()
        for name in (name for line in lines[first - 1 : last] for name in _ALIAS.findall(line)):
            if name not in seen and (anchored := _anchored_span(lines[:last], name)):
                seen.add(name)
                waiting.append(anchored)
                text = "\n".join(lines[anchored[0] - 1 : anchored[1]]).partition(f"&{name}")[2]
                words += re.findall(r"[^\s\"',\[\]{}]+", re.sub(r"(?:^|\s)#.*", "", text))
    return [word for word in words if word != "-"]


def _anchored_span(lines: list[str], name: str) -> Span | None:
    anchor = re.compile(rf"[:-]\s+&{name}(?![\w-])")
    row = next((row for row in reversed(range(len(lines))) if anchor.search(lines[row])), None)
    if row is None:
        return None
    indent = len(lines[row]) - len(lines[row].lstrip())
    # A list may stand at the indentation of its key.
    item = "" if lines[row].lstrip().startswith("-") else "|- "
    inside = re.compile(rf"\s*(?:#|$)| {{{indent}}}(?: {item})")
    return row + 1, row + 1 + len(list(takewhile(inside.match, lines[row + 1 :])))
