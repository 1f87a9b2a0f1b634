"""Find what a text may refer to, by spelling alone. The repository decides what is real."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from memory_cli.references.targets import BUILT_IN, RUNNERS


class Reference(NamedTuple):
    # "path", "link", "heading", "module", "identifier", "variable", or the name of a runner.
    kind: str
    name: str
    # Where the name stands in the text.
    start: int
    end: int
    # Marked as code or as a link, not just a word of a sentence.
    is_marked: bool
    # What comes before a target, such as "npm run ".
    call: str = ""

    @property
    def label(self) -> str:
        return self.call + self.name


_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d+\. +)?(`{3,}(?!.*`)|~{3,}) *([\w-]*)")
_SHELLS = frozenset("bash console fish powershell ps1 pwsh sh shell terminal zsh".split())
_PLAIN = frozenset(["", "text", "txt", "plaintext", "tree"])
_IMPORT_OR_COMMENT = re.compile(r"\b(?:import|from|require|include)\b|(?:^|\s)(?:#|//|--) ")
# Scripts that put no space between a word and a path: Thai, Chinese, Japanese and Korean.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]+")
_CODE_SPAN = re.compile(r"(?<!`)(`++)(.+?)(?<!`)\1(?!`)")
_LINK = re.compile(
    r"(?:\]\((?:mdc:)?|^ {0,3}\[[^\]^]+\]: +)(?:<([^<>#?]+)|((?:[^\s()<>#?]|\([\w-]*\))+))"
)
# A link to a heading of this page or of other Markdown, not to its top or to a line.
_HEADING_LINK = re.compile(r"\]\(((?:[^\s()<>#?:]++(?<=\.md))?#(?!top\)|L\d)[\w%-]++)\)")
_URL = re.compile(r"(?<![\w+.-])[a-z][\w+.-]*+://[^\s)>`]*+|(?<![\w.-])[\w.-]++@[\w.-]++:?\S*")
# Brackets count inside a path, as in `app/(shop)/[id]/page.tsx`.
_PATH = re.compile(r"(?:[\w.@~$*/+-]|\[[\w.\[]+\]+(?=[/.])|\([\w-]+\)(?=/)|\{[^{}\s]*\}|<[\w-]+>)+")
# What stands around a path and is no part of it: a tag, or a variable for the repository's top.
_AROUND_PATH = re.compile(
    r"</?(?:code|tt|kbd|em|strong)>"
    r"|\$\{?(?:(?:REPO_|PROJECT_|GIT_)?ROOT(?:_DIR)?|\w*PROJECT_DIR)\}?/"
)
_WINDOWS_PATH = re.compile(r"(?<![\w.\\:-])(?:[\w.-]++\\(?!_))++[\w-]++\.\w")
_PACKAGE = re.compile(r"@[\w-]+/(?:[\w*-]+|<[\w-]+>)(?:@\S*|\.)?")
_PLACEHOLDER = re.compile(r"[*{<$]|\.\.\.")
_FILE_NAME = re.compile(r"[\w.+-]*\.[A-Za-z][\w-]*|[A-Z]\w+file|justfile")
_MODULE = re.compile(r"[a-z_][a-z0-9_]+(?:\.[a-z_][a-z0-9_]+)+")
_WORD = re.compile(r"(?<![\w/<{*-])[A-Za-z_]\w{2,}+(?![/*<{-]\w|[*<{])", re.ASCII)
# Not a label, such as the `refactor:` of a commit's subject.
_QUALIFIED_NAME = re.compile(r"[@#:.]*[\w.:#]+(?<!:)(?:\(.*\))?[!?]?")
_SPACED_PATH = re.compile(r"(?:[\w.-]+/)+[\w-]+(?: [\w-]+)+(?:/[\w.-]+)*(?:\.\w+|/)")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+")
_COMPOUND = re.compile(r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_SOURCE_SUFFIX = re.compile(r"\.(?:[a-z]{1,4}|proto|swift|scala|jsonc|jsonl|svelte)\b(?![(.])")
_CALL = re.compile(
    r"(?<![\w.-])(?:"
    + "|".join(f"(?P<{name}>{runner.call})" for name, runner in RUNNERS.items())
    # The target may start another call, as in `uv run poe test`.
    + r")(?=(\w[\w:./-]*+)(?![=*<{]))"
)
_FURTHER_TARGET = re.compile(r" +(\w[\w./-]*+)(?![=*<{])")
_COMMAND_START = re.compile(
    r"(?:^|[$>;&|(`]|\b(?:run|exec(?: \S+)?|sudo|time|uvx|python3? -m)|=\S*)\s*(?:\S*/)?$"
)


def find_references(text: str) -> list[Reference]:
    """In the order of the text, which is Markdown or plain prose."""
    found: list[Reference] = []
    start, fence, language = 0, "", ""
    for line in text.replace("\xa0", " ").split("\n"):
        mark = _FENCE.match(line)
        if mark and not fence:
            fence, language = mark[1], mark[2].lower()
        elif mark and mark[1].startswith(fence) and not mark[2]:
            fence = ""
        elif fence:
            found += _in_block(line, start, language)
        else:
            found += _in_prose(line, start)
        start += len(line) + 1
    # A variable that the text both sets and reads is its own.
    own = {*re.findall(r"\$\{?([A-Z]\w*)", text)} & {*re.findall(r"\b([A-Z]\w*+)=", text)}
    found = [each for each in found if each.kind != "variable" or each.name not in own]
    return sorted(found, key=lambda reference: reference.start)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _in_block(line: str, start: int, language: str) -> Iterator[Reference]:
    """Names in a block of code are mostly an example's own, so only its paths count."""
    line = _URL.sub(_blank, line)
    if language in _SHELLS or language in _PLAIN:
        yield from _targets(line, start, is_marked=True)
        yield from (name for name in _names(line, start, False) if name.kind == "variable")
        yield from _paths(line, start, is_marked=language in _SHELLS)
    elif _IMPORT_OR_COMMENT.search(line):
        paths = _paths(line, start, is_marked=False)
        yield from (path for path in paths if "/" in path.name.lstrip("./"))


def _in_prose(line: str, start: int) -> Iterator[Reference]:
    line = _URL.sub(_blank, line)
    for span in _CODE_SPAN.finditer(line):
        code, at = span[2], start + span.start(2)
        yield from _targets(code, at, is_marked=True)
        yield from _paths(code, at, is_marked=True)
        if _SPACED_PATH.fullmatch(code):  # or else a command with its arguments
            yield Reference("path", code, at, at + len(code), is_marked=False)
        yield from _names(code, at, is_marked=True)
    line = _CODE_SPAN.sub(_blank, line)
    for link in _LINK.finditer(line):
        first, last = link.span(link.lastindex or 0)
        if ":" not in line[first:last]:
            yield Reference("link", unquote(line[first:last]), start + first, start + last, True)
    for link in _HEADING_LINK.finditer(line):
        yield Reference(
            "heading", unquote(link[1]), start + link.start(1), start + link.end(1), True
        )
    line = _HEADING_LINK.sub(_blank, line)
    line = re.sub(r"\*\*|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\S)", _blank, _LINK.sub(_blank, line))
    line = _UNSPACED.sub(_blank, line)
    yield from _targets(line, start, is_marked=False)
    yield from _paths(line, start, is_marked=False)
    yield from _names(line, start, is_marked=False)


def _paths(text: str, start: int, is_marked: bool) -> Iterator[Reference]:
    if "\\" in text:
        text = _WINDOWS_PATH.sub(lambda path: path[0].replace("\\", "/"), text)
    for found in _PATH.finditer(_AROUND_PATH.sub(_blank, text)):
        if found[0].isalpha() and not found[0].endswith("file"):
            continue
        if _PACKAGE.fullmatch(found[0]):
            continue
        name = re.sub(r"(?<=[\w/])\.$", "", found[0]).removeprefix("@")
        at = start + found.start() + found[0].startswith("@")
        if placeholder := _PLACEHOLDER.search(name):
            # Of a pattern, the folder before it can be checked.
            name = name[: name.rfind("/", 0, placeholder.start()) + 1]
        if name.startswith(("~", "-", "//")) or not re.search(r"[^\W\d_]", name):
            continue
        if "/" in name or _FILE_NAME.fullmatch(name):
            yield Reference("path", name, at, at + len(name), is_marked)
            # Spelling cannot tell the module `app.client` from the file `schema.prisma`.
            if is_marked and _MODULE.fullmatch(name) and not _has_suffix(name):
                yield Reference("module", name, at, at + len(name), is_marked)


def _has_suffix(name: str) -> bool:
    return bool(_SOURCE_SUFFIX.fullmatch(name, name.rfind(".")))


def _names(text: str, start: int, is_marked: bool) -> Iterator[Reference]:
    is_alone = is_marked and _QUALIFIED_NAME.fullmatch(text)
    for found in _WORD.finditer(text):
        name, end = found[0], found.end()
        if not is_alone and name.isalpha() and name[1:].islower() and text[end : end + 2] != "()":
            continue
        if end == len(text) and _has_suffix(text) and not text[0].isupper():
            continue
        if _SOURCE_SUFFIX.match(text, end) and not name[0].isupper():
            continue
        if _VARIABLE.fullmatch(name):
            yield Reference("variable", name, start + found.start(), start + end, is_marked)
        elif is_alone or _COMPOUND.search(name) or text.startswith("()", end):
            yield Reference("identifier", name, start + found.start(), start + end, is_marked)


def _targets(text: str, start: int, is_marked: bool) -> Iterator[Reference]:
    for found in _CALL.finditer(text) if " " in text else ():
        runner = next(name for name in RUNNERS if found[name])
        call, target = " ".join(found[runner].split()), found.lastindex or 0
        call += " " * found[runner].endswith(" ")
        name = found[target].rstrip(".:")
        before = text[max(found.start() - 80, 0) : found.start()]
        # "make" and "just" are words too: "make sure", "just run it".
        is_command = (is_marked and _COMMAND_START.search(before)) or re.search(r"\brun\b", call)
        if not (is_command or re.search(r"\w[:_-]\w", name) or before.lower().endswith("run ")):
            continue
        if name in BUILT_IN and runner in ("npm", "composer") and "run" not in call:
            continue
        at = start + found.start(target)
        yield Reference(runner, name, at, at + len(name), is_marked, call)
        end = found.end(target)
        while runner == "make" and is_marked and (more := _FURTHER_TARGET.match(text, end)):
            end = more.end()
            yield Reference(runner, more[1], start + more.start(1), start + end, True, call)
