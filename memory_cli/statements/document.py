"""A Markdown file as frontmatter and statements."""

import re
from typing import NamedTuple

from memory_cli.results import Json
from memory_cli.statements.prose import Statement, statements
from memory_cli.store.pages.frontmatter import read_frontmatter
from memory_cli.store.pages.source import Source, with_unix_line_ends

_OWN_SECTION = re.compile(r"(?s)<!-- memory-cli:begin -->.*?<!-- memory-cli:end -->")


class InstructionFile(NamedTuple):
    front: Json
    statements: list[Statement]
    is_skill: bool = False


def parse_instructions(name: str, data: bytes) -> InstructionFile:
    """A skill is one statement. Raises Unreadable."""
    front, body = split_frontmatter(data)
    if name.lower() == "skill.md":
        text = f"{front_text(front, 'description')}\n\n{body.strip()}".strip()
        whole = [Statement(text, (), 1, is_procedure=True)] if text else []
        return InstructionFile(front, whole, is_skill=True)
    body = _OWN_SECTION.sub(lambda own: "\n" * own[0].count("\n"), body)
    return InstructionFile(front, statements(body))


def split_frontmatter(data: bytes) -> tuple[Json, str]:
    """The frontmatter's values, and the body with blank lines in its place."""
    source = Source(data)
    front = read_frontmatter(source)
    values = front.values()
    if front.fault:
        # Cursor itself writes `globs: *.ts`, which is not YAML.
        block = with_unix_line_ends(source.text[front.start : front.end])
        block = re.sub(r"(?m)(?:^|[ \t])#.*", "", block)
        pairs = re.findall(r"(?m)^([\w-]+):(.*(?:\n[ \t-].*)*)", block)
        values = {
            key: _strip_quotes(re.sub(r"\n\s*- ", ",", value).strip()) for key, value in pairs
        }
    padding = "\n" * (source.line_at(front.body_start) - 1)
    return values, padding + with_unix_line_ends(source.text[front.body_start :])


def _strip_quotes(value: str) -> str:
    return quoted[2] if (quoted := re.fullmatch(r"""(["'])((?:(?!\1).)*)\1""", value)) else value


def front_text(front: Json, key: str) -> str:
    value = front.get(key)
    return " ".join(value.split()) if isinstance(value, str) else ""
