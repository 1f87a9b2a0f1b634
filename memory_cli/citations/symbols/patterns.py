"""Definitions in languages that we do not parse, from the shapes that they have in common."""

import re
from collections.abc import Iterator

from memory_cli.citations.symbols.definition import Definition
from memory_cli.citations.symbols.outline import SCRIPT, Outline

_CONTAINERS = (
    "class|struct|enum|union|interface|trait|protocol|record|object|module|defmodule|mod|"
    "namespace|actor|message|service"
)
_KEYWORDS = (
    f"{_CONTAINERS}|def|defp|defmacro|fn|fun|func|function|sub|type|typealias|macro_rules!|"
    "define|rpc|(?i:table|view|procedure|function|exists)"
)
# These have no keyword before a function, so only its shape tells it from a call.
_BARE_FUNCTIONS = SCRIPT | {
    *("c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "cu", "m", "mm"),
    *("java", "cs", "dart", "groovy", "sh", "bash", "zsh", ""),
}
_GENERICS = r"(?:<(?:[^<>]|<[^<>]*+>)*+>)"
_OWNER = rf"(?P<owner>(?:\w++{_GENERICS}?(?:\.|::?))*)"
_RECEIVER = r"(?:\((?:\w+ )?\*?(?P<receiver>\w+)[^)]*\) ?)?"
_LEAD = r"\s*+(?:[\w@#]++(?:\([^()]*+\)|\s\[\])?\s++)*?"
_STATEMENT = re.compile(
    r"\s*(?:return|new|else|await|throw|yield|case|if|for|while|switch|import|from|use|using)\b"
)
_SCOPE = re.compile(
    rf"{_LEAD}(?:(?:{_CONTAINERS}|extension|type)\s+(?:class\s+)?"
    rf"|impl{_GENERICS}?\s+(?:.*\sfor\s+)?|(?:const|let|var)\s+(?=\w+\s*=\s*\{{))"
    r"(?P<name>\w+(?:(?:\.|::)\w+)*)(?![\w.]|\s*[*&]|\s+\w+\s*[(=;,])"
)
_BODY_OPENS = re.compile(r"\s*(?::[^;]*?|(?:[\w\s,.<>&*:\[\]]|->)*?)(?:\{|=>)")
_LINE_CHARS = 1000


def definitions_by_pattern(suffix: str, text: str, name: str) -> list[Definition]:
    """The definitions of `name`. Variables count only where there is no function or type."""
    outline = Outline(suffix, text)
    rows = [r for r, line in enumerate(outline.lines) if name in line and len(line) < _LINE_CHARS]
    word = rf"{re.escape(name)}(?![\w$]|[?!](?![:=]))"
    heads = list(_find_declarations(outline, rows, word))
    if suffix in _BARE_FUNCTIONS:
        heads += _bare_functions(outline, [r for r in rows if r not in dict(heads)], word)
    heads = heads or list(_variables(outline, rows, word))
    scopes = list(_scopes(outline)) if heads else []
    found = []
    for row, owner in heads:
        around = [scope for scope, first, last in scopes if first < row <= last]
        # A constructor is part of the class that has its name.
        if around[-1:] != [name] or len(heads) == 1:
            inner = [part for part in re.findall(r"\w+", owner) if part not in ("self", "this")]
            full = ".".join([*around, *(p for p in inner if p != "prototype"), name])
            found.append(Definition(full, (outline.start(row) + 1, outline.end(row) + 1)))
    return found


def _find_declarations(outline: Outline, rows: list[int], word: str) -> Iterator[tuple[int, str]]:
    """After a keyword, as in `pub fn name`, `func (s *Server) name` or `def self.name`."""
    shape = re.compile(
        rf"{_LEAD}#?(?:{_KEYWORDS})\b!?[\s*&]*{_GENERICS}?\s*{_RECEIVER}{_OWNER}{word}"
        r"(?!\s*[*&;]|\s+\w+\s*[=;,\[])"
    )
    macro = re.compile(rf"\s*#\s*define\s+{word}")
    for row in rows:
        line = outline.lines[row]
        if (found := shape.match(line)) and not _STATEMENT.match(line):
            yield row, found["receiver"] or re.sub(_GENERICS, "", found["owner"])
        elif macro.match(line):
            yield row, ""
        elif re.match(rf"\s*\}}\s*{word}\s*;", line):
            typedefs = (r for r in range(row, -1, -1) if "typedef" in outline.lines[r])
            yield next((r for r in typedefs if outline.end(r) == row), row), ""


def _bare_functions(outline: Outline, rows: list[int], word: str) -> Iterator[tuple[int, str]]:
    """A name and its parameters with a body after them, as in C, Java or a JavaScript class."""
    shape = re.compile(rf"(?:[\w\s<>\[\],.*&?@:]*?[\s*&#])??{_OWNER}{word}\s*{_GENERICS}?\s*\(")
    for row in rows:
        found = shape.match(outline.lines[row])
        if not found or "." in found["owner"] or _STATEMENT.match(outline.lines[row]):
            continue
        rest = "\n".join(outline.lines[row : row + 60])[found.end() :]
        depth = 1
        for bracket in re.finditer(r"[()]", rest):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                if _BODY_OPENS.match(rest[bracket.end() : bracket.end() + 300]):
                    yield row, re.sub(_GENERICS, "", found["owner"])
                break


def _variables(outline: Outline, rows: list[int], word: str) -> Iterator[tuple[int, str]]:
    """The least indented lines that give the name a value, as in `export const name = ...`."""
    shape = re.compile(
        rf"(?:[\w\s<>\[\],*&?()]*?[\s*&$])??{_OWNER}{word}"
        r"(?:\[\w*\]|\s+[\w.*\[\]]+)?\s*(?:[:?+]?=(?![=>])|\??:(?!:)|<-|\{\s*get\b)"
    )
    found = {
        row: match["owner"]
        for row in rows
        if (match := shape.match(line := outline.lines[row]))
        and not _STATEMENT.match(line)
        and match[0].count("(") == match[0].count(")")
    }
    least = min(map(outline.indent, found), default=0)
    yield from ((row, owner) for row, owner in found.items() if outline.indent(row) == least)


def _scopes(outline: Outline) -> Iterator[tuple[str, int, int]]:
    for row, line in enumerate(outline.lines):
        if len(line) < _LINE_CHARS and (found := _SCOPE.match(line)):
            yield found["name"].replace("::", "."), row, outline.end(row)
