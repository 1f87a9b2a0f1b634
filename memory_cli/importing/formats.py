"""Read one file as candidates: instructions and rules, a skill, or JSON."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.importing.scopes import rule_scope
from memory_cli.importing.sources import JSON_SUFFIXES, SourceFile, linked_topics
from memory_cli.references.instruction_files import INDEX, INSTRUCTIONS, OWN_NAME, included_names
from memory_cli.results import Json
from memory_cli.statements import DETACHED, text_digest
from memory_cli.statements.document import InstructionFile, front_text, parse_instructions
from memory_cli.store.decoding import Unreadable, decode, parse_documents
from memory_cli.store.workspace import Workspace

# What a statement takes from its place in the file.
SETTING_FIELDS = ("subject", "applies_to")
_INCLUDE_LINE = re.compile(
    r"(?i)(?:.*:\n)?(?:(?:please |also )?(?:see|read|follow|refer to)\b[\w ]{0,40}"
    r"|[\w *]{1,40}[:*-]* )?"
    r"[*_]*(@(?:\\ |\S)+)(?: (?:for|and|[-–—]) [^.\n]*(?:\.\w[^.\n]*)*\.?)?"
)
_QUOTED_INCLUDES = re.compile(r"\n\n(?:```|~~~)\w*\n(?:@\S+\n)+(?:```|~~~)")
_INDEX_LINE = re.compile(
    r"(?:See )?[*_]*(\[[^\n]*?[\])]|`[^`\n]+`|[\w./-]+\.md)[*_]*(?:[ .]*$| *[-–—:] | for )"
)
_LIST_KEYS = ("memories", "results", "matches")
_CONTENT_KEYS = ("content", "memory", "text")
_SNIFFED_BYTES = 1024


class AboutTheUser(Exception):
    """The file is an agent's note on one person, which a team's store should not hold."""


class ImportItem(NamedTuple):
    candidate: Any
    # The line of a statement, or the number of a JSON record.
    place: int


def read_items(workspace: Workspace, file: SourceFile) -> list[ImportItem]:
    """Raises Unreadable or AboutTheUser."""
    name = source_name(workspace, file.path)
    text = decode(file.data)
    if "\0" in text:
        raise Unreadable("The file is not text. Import Markdown, JSON or JSON Lines.")
    if holds_json(file):
        records = list(_records(parse_documents(text)))
        if len(records) > 1 and all(map(_lacks_content, records)):
            raise Unreadable(
                "The format is unknown: this is no transcript that can be read, and no record has "
                "a memory's `content`.",
                code="unknown_format",
            )
        return [ImportItem(_candidate(record, name), n) for n, record in enumerate(records, 1)]
    parsed = parse_instructions(file.path.name if file.path else "", file.data)
    if _is_about_the_user(parsed.front) and not workspace.is_personal:
        raise AboutTheUser
    shared: Json = {"source": name}
    if file.path and parsed.is_skill:
        found = _skill(file.path, parsed)
    else:
        found = _instructions(file, parsed)
        if globs := _scope(workspace, file, parsed.front):
            shared["applies_to"] = globs
    is_followed = source_path(workspace, file.path) is not None
    items = [ImportItem(fields | shared, line) for fields, line in found]
    for item in items:
        item.candidate["statement"] = _mark(item.candidate) if is_followed else DETACHED
    return items


def holds_json(file: SourceFile) -> bool:
    """By its name, or where that says nothing, by how it starts."""
    suffix = file.path.suffix.lower() if file.path else ""
    if suffix in (*JSON_SUFFIXES, ".md", ".mdc"):
        return suffix in JSON_SUFFIXES
    start = file.data[:_SNIFFED_BYTES].decode(json.detect_encoding(file.data), errors="ignore")
    return bool(re.match(r'[\s\ufeff]*(?:\{|\[\s*[{"\]])', start))


def source_name(workspace: Workspace, path: Path | None) -> str:
    """Never an absolute path, which would mean nothing in another clone."""
    return (source_path(workspace, path) or path.name) if path else "standard input"


def source_path(workspace: Workspace, path: Path | None) -> str | None:
    """The file behind any link, from the top of the repository. None if it is outside."""
    return _from_top(workspace, Path(os.path.realpath(path))) if path else None


def _instructions(file: SourceFile, parsed: InstructionFile) -> Iterator[tuple[Json, int]]:
    if file.path and file.path.stem == OWN_NAME:
        return
    title = front_text(parsed.front, "name") or front_text(parsed.front, "description")
    for found in parsed.statements:
        if not (file.path and _is_only_a_pointer(file.path, found.text)):
            fields = {
                "content": found.text,
                "subject": " > ".join(found.headings) or title,
                "kind": "procedural" if found.is_procedure else "",
            }
            yield {key: value for key, value in fields.items() if value}, found.line


def _is_only_a_pointer(path: Path, text: str) -> bool:
    """`See @README for an overview`, or an index's `[Testing](testing.md) — how to run it`."""
    if include := _INCLUDE_LINE.fullmatch(_QUOTED_INCLUDES.sub("", text)):
        return any(os.path.isfile(path.parent / name) for name in included_names(include[1]))
    link = path.name == INDEX and "\n" not in text and _INDEX_LINE.match(text)
    return bool(link and linked_topics(path.parent, link[1]))


def _skill(path: Path, parsed: InstructionFile) -> Iterator[tuple[Json, int]]:
    name = front_text(parsed.front, "name") or path.parent.name
    slug = "-".join(re.findall(r"\w+", name.lower()))[:60]
    for found in parsed.statements if name != OWN_NAME else ():
        fields = {"id": f"skill-{slug}", "content": found.text, "kind": "procedural"}
        yield fields | {"subject": name, "tags": ["skill"]}, found.line


def _mark(fields: Json) -> str:
    """A digest of the text, and a short one of the subject and scope that the file gave it."""
    setting = ascii([fields.get(name) for name in SETTING_FIELDS])
    return f"{text_digest(fields['content'])}-{text_digest(setting)[:4]}"


def _is_about_the_user(front: Json) -> bool:
    parts = (front, front.get("metadata"))
    return any(isinstance(p, dict) and front_text(p, "type").lower() == "user" for p in parts)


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


def _lacks_content(record: Any) -> bool:
    return isinstance(record, dict) and not any(
        isinstance(record.get(k), str) for k in _CONTENT_KEYS
    )


def _candidate(record: Any, source: str) -> Any:
    if isinstance(record, str):
        return {"content": record, "source": source}
    if not isinstance(record, dict):
        return record
    fields = {key: value for key, value in record.items() if value is not None}
    if key := next((key for key in _CONTENT_KEYS if key in fields), None):
        fields["content"] = fields.pop(key)
    if "statement" in fields:
        # Its source is a file of the repository that it was exported from.
        fields["statement"] = DETACHED
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    return fields | {"source": fields.get("source", source)}
