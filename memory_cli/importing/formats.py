"""Read one file as candidates: instructions and rules, a skill, or JSON."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.importing.prose import statements
from memory_cli.importing.scopes import rule_scope
from memory_cli.importing.sources import JSON_SUFFIXES, SourceFile, linked_topics
from memory_cli.references.instruction_files import INDEX, INSTRUCTIONS, OWN_NAME, SKILL
from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable, decode, parse_documents
from memory_cli.store.pages.frontmatter import read_frontmatter
from memory_cli.store.pages.source import Source, with_unix_line_ends
from memory_cli.store.workspace import Workspace

_OWN_SECTION = re.compile(r"(?s)<!-- memory-cli:begin -->.*?<!-- memory-cli:end -->")
_LIST_KEYS = ("memories", "results", "matches")
_CONTENT_KEYS = ("content", "memory", "text")
_SNIFFED_BYTES = 1024


class ImportItem(NamedTuple):
    candidate: Any
    # The line of a statement, or the number of a JSON record.
    place: int


def read_items(workspace: Workspace, file: SourceFile) -> list[ImportItem]:
    """Raises Unreadable."""
    name = source_name(workspace, file.path)
    text = decode(file.data)
    if "\0" in text:
        raise Unreadable("The file is not text. Import Markdown, JSON or JSON Lines.")
    if holds_json(file):
        records = _records(parse_documents(text))
        return [ImportItem(_candidate(record, name), n) for n, record in enumerate(records, 1)]
    front, body = _split_frontmatter(file.data)
    if file.path and file.path.name.lower() == SKILL.lower():
        return list(_skill(file.path, front, body.strip(), name))
    shared: Json = {"source": name}
    if globs := _scope(workspace, file, front):
        shared["applies_to"] = globs
    return list(_instructions(file, front, body, shared))


def holds_json(file: SourceFile) -> bool:
    """By its name, or where that says nothing, by how it starts."""
    suffix = file.path.suffix.lower() if file.path else ""
    if suffix in (*JSON_SUFFIXES, ".md", ".mdc"):
        return suffix in JSON_SUFFIXES
    start = file.data[:_SNIFFED_BYTES].decode(json.detect_encoding(file.data), errors="ignore")
    return bool(re.match(r'[\s\ufeff]*(?:\{|\[\s*[{"\]])', start))


def source_name(workspace: Workspace, path: Path | None) -> str:
    """Never an absolute path, which would mean nothing in another clone."""
    return (_from_top(workspace, path) or path.name) if path else "standard input"


def _instructions(file: SourceFile, front: Json, body: str, shared: Json) -> Iterator[ImportItem]:
    if file.path and file.path.stem == OWN_NAME:
        return
    title = _text(front, "name") or _text(front, "description")
    for found in statements(_OWN_SECTION.sub(lambda own: "\n" * own[0].count("\n"), body)):
        if file.path and file.path.name == INDEX and _is_only_a_link(file.path.parent, found.text):
            continue
        fields = {
            "content": found.text,
            "subject": " > ".join(found.headings) or title,
            "kind": "procedural" if found.is_procedure else "",
        }
        yield ImportItem(
            {key: value for key, value in fields.items() if value} | shared, found.line
        )


def _is_only_a_link(folder: Path, text: str) -> bool:
    """A line of an index, such as `[Testing](testing.md) — how to run it`."""
    link = re.match(
        r"(?:See )?[*_]*(\[[^\n]*?[\])]|`[^`\n]+`|[\w./-]+\.md)[*_]*(?:[ .]*$| *[-–—:] | for )",
        text,
    )
    return bool(link and "\n" not in text and linked_topics(folder, link[1]))


def _skill(path: Path, front: Json, body: str, source: str) -> Iterator[ImportItem]:
    name = _text(front, "name") or path.parent.name
    content = f"{_text(front, 'description')}\n\n{body}".strip()
    if content and name != OWN_NAME:
        slug = "-".join(re.findall(r"\w+", name.lower()))[:60]
        fields = {"id": f"skill-{slug}", "content": content, "kind": "procedural", "subject": name}
        yield ImportItem(fields | {"tags": ["skill"], "source": source}, 1)


def _split_frontmatter(data: bytes) -> tuple[Json, str]:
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


def _text(front: Json, key: str) -> str:
    value = front.get(key)
    return " ".join(value.split()) if isinstance(value, str) else ""


def _scope(workspace: Workspace, file: SourceFile, front: Json) -> list[str]:
    """A rule's globs, else the folder that a nested file speaks for."""
    nested = INSTRUCTIONS.fullmatch((file.origin and _from_top(workspace, file.origin)) or "")
    return rule_scope(front, (nested and nested[1]) or "")


def _from_top(workspace: Workspace, path: Path) -> str | None:
    place = Path(os.path.realpath(path.parent), path.name)
    top = workspace.boundary
    if workspace.repository is None and top.name == ".memory":
        top = top.parent
    return place.relative_to(top).as_posix() if place.is_relative_to(top) else None


def _records(documents: list[Any]) -> Iterator[Any]:
    """One memory, a list of them, or an object that wraps either."""
    for document in documents:
        if isinstance(document, dict) and "content" not in document:
            wrapped = (document.get(key) for key in (*_LIST_KEYS, "memory"))
            document = next((part for part in wrapped if isinstance(part, list | dict)), document)
        yield from document if isinstance(document, list) else [document]


def _candidate(record: Any, source: str) -> Any:
    if isinstance(record, str):
        return {"content": record, "source": source}
    if not isinstance(record, dict):
        return record
    fields = {key: value for key, value in record.items() if value is not None}
    if key := next((key for key in _CONTENT_KEYS if key in fields), None):
        fields["content"] = fields.pop(key)
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    return fields | {"source": fields.get("source", source)}
