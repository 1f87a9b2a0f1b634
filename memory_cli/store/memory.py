"""The memory file: one fact as a JSON object."""

import json
from typing import Any

from memory_cli.results import Json, Notice
from memory_cli.store import fields
from memory_cli.store.decoding import Unreadable, line_of, parse_object
from memory_cli.store.dialect import Dialect
from memory_cli.store.entry import KINDS, STATUSES, Entry, Parsed

REQUIRED = ("id", "priority", "content")
# These belong in a test case. Search never reads them, wherever they are.
TEST_FIELDS = ("queries", "must_include", "max_rank", "must_not_return", "prompts", "silent_on")


def _source(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


FIELDS: dict[str, fields.Reader] = {
    "id": fields.filled_text,
    "priority": fields.priority,
    "content": fields.filled_text,
    "kind": fields.one_of(KINDS),
    "subject": fields.text,
    "tags": fields.tags,
    "keywords": fields.texts,
    "aliases": fields.texts,
    "triggers": fields.texts,
    "commands": fields.texts,
    "pinned": fields.flag,
    "applies_to": fields.texts,
    "source": _source,
    "statement": _source,
    "citations": fields.citations,
    "references": fields.texts,
    "edges": fields.edges,
    "overrides": fields.texts,
    "occurred_at": fields.moment,
    "session": fields.text,
    "position": fields.whole_number(0),
    "expires_at": fields.moment,
    "needs_review": fields.reason,
    "status": fields.one_of(STATUSES),
    "retired_at": fields.moment,
    "retired_reason": fields.text,
}
_KNOWN = (*FIELDS, *TEST_FIELDS, "created_at", "updated_at")


def parse_memory(path: str, data: bytes, dialect: Dialect) -> Parsed:
    """A memory stays searchable with a wrong optional field, which is reported and ignored."""
    try:
        written = parse_object(data)
    except Unreadable as fault:
        return Parsed(None, [fault.notice(path)])
    values, faults = dialect.read_memory_fields(written, FIELDS)
    for name in REQUIRED:
        if name not in values:
            faults.setdefault(
                name, f"'{name}' is missing. A memory needs id, priority and content."
            )
    if id_fault := dialect.memory_id_fault(values.get("id", "")):
        faults["id"] = id_fault
        del values["id"]
    notices = [Notice("schema", path, text, line_of(data, key)) for key, text in faults.items()]
    if "id" not in values or "content" not in values:
        return Parsed(None, notices)
    return Parsed(
        Entry(path=path, **values), notices + _misplaced_field_notices(path, data, written)
    )


def _misplaced_field_notices(path: str, data: bytes, written: Json) -> list[Notice]:
    notices = [
        Notice("unknown_field", path, message, line_of(data, name))
        for name, message in fields.likely_typos(written, _KNOWN).items()
    ]
    if written.get("queries"):
        message = (
            "The queries in this memory file were not run: tests live in test-cases/. "
            f"`{_moving_command(written)}` moves them there."
        )
        notices.append(Notice("stray_queries", path, message, line_of(data, "queries")))
    return notices


def _moving_command(written: Json) -> str:
    """It names no file, so that it works from any folder."""
    from shlex import quote

    flags = {"queries": "add-query", "must_include": "must-include"}
    flags |= {"must_not_return": "must-not-return", "max_rank": "max-rank"}
    flags |= {"prompts": "prompt", "silent_on": "silent-on"}
    values, _ = fields.read_fields(written, dict.fromkeys(flags, fields.texts))
    given = [f"--{flags[name]}={quote(text)}" for name in values for text in values[name]]
    return " ".join(["memory-cli update", quote(written["id"]), *given])
