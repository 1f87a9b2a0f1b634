"""The targets and variables of a Makefile.

tree-sitter-make 1.1 misreads common `$(shell ...)` calls, and takes the lines below for their rest.
"""

import re
from collections.abc import Iterator
from functools import partial

from memory_cli.citations.symbols.definition import Definition, name_parts

_MODIFIERS = r" *(?:(?:export|override|private) +)*"
_VARIABLE = re.compile(rf"{_MODIFIERS}(?:define +([^\s=]+)|\s*([^\s:=]+?)\s*(?::*|[?+!])=)")
_RULE = re.compile(r"(?!\t)((?:\\.|[^:=\\])+?)&?::?(?!=)")
_CONDITION = re.compile(r" *(?:ifn?eq|ifn?def|else|endif)\b")
_COMMENT = re.compile(r"(?m)^(?!\t)((?:\\.|[^#\\\n])*)(#.*)|^(\t\s*@?)(#.*)")
_WORD = re.compile(r""""[^"]*"|'[^']*'|\S+""")


def make_definitions(text: str) -> Iterator[Definition]:
    lines = list(_logical_lines(blank_make_comments(text)))
    recipe_end = -1
    for at, (first, _, line) in enumerate(lines):
        if at <= recipe_end or _CONDITION.match(line):
            continue
        if variable := _VARIABLE.match(line):
            names = [variable[1] or variable[2]]
            ends = (n for n in range(at, len(lines)) if lines[n][2].strip() == "endef")
            end = recipe_end = next(ends, at) if variable[1] else at
            head = [
                *variable[0].replace(names[0], " ").split(),
                *_WORD.findall(line[variable.end() :]),
            ]
        elif rule := _RULE.match(line):
            names = rule[1].replace("\\", "").split()
            end = recipe_end = _end_of_recipe([line for _, _, line in lines], at)
            head = [*names, *line[rule.end() :].split()]
        else:
            continue
        body = [" ".join(_WORD.findall(line)) for _, _, line in lines[at + 1 : end + 1]]
        # The target `$(TOOL)` is a use of that variable.
        for name in (name for name in names if "$" not in name):
            span = first, lines[end][1]
            yield Definition(".".join(name_parts(name)), span, partial(list, head + body))


def blank_make_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: (found[1] or found[3] or "").ljust(len(found[0])), text)


def _logical_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """Those that are not blank, each with its first and last line in the file."""
    first = 1
    for line in re.split(r"(?<!\\)\n", text):
        last = first + line.count("\n")
        if line.strip():
            yield first, last, line.replace("\\\n", " ")
        first = last + 1


def _end_of_recipe(lines: list[str], rule: int) -> int:
    """A condition is a part of the recipe only if it holds nothing but commands."""
    end, depth = rule, 0
    for at in range(rule + 1, len(lines)):
        if condition := _CONDITION.match(lines[at]):
            word = condition[0].strip()
            depth += word.startswith("if") - (word == "endif")
            if depth < 0 or (depth == 0 and word == "else"):
                break
        elif not lines[at].startswith("\t"):
            break
        if depth == 0:
            end = at
    return end
