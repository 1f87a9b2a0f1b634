"""The page file: Markdown, with optional YAML frontmatter."""

import re
from typing import Any

from memory_cli.results import Json, Notice
from memory_cli.store import fields, layout
from memory_cli.store.decoding import CONFLICT_MARKER, Unreadable
from memory_cli.store.entry import STATUSES, Entry, Link, Parsed, Section
from memory_cli.store.pages.body import Body
from memory_cli.store.pages.frontmatter import Frontmatter, read_frontmatter
from memory_cli.store.pages.links import frontmatter_links
from memory_cli.store.pages.source import Source, with_unix_line_ends
from memory_cli.store.pages.templates import is_template


def _tags(value: Any) -> list[str]:
    words = re.split(r",|\s(?=#)", value) if isinstance(value, str) else fields.texts(value)
    return fields.texts([word.strip().removeprefix("#") for word in words])


def _names(value: Any) -> list[str]:
    names = value.split(",") if isinstance(value, str) else fields.texts(value)
    return fields.texts([name.strip() for name in names])


FIELDS: dict[str, fields.Reader] = {
    "title": fields.text,
    "summary": fields.text,
    "tags": _tags,
    "aliases": _names,
    "triggers": fields.texts,
    "commands": fields.texts,
    "citations": fields.citations,
    "edges": fields.edges,
}
# Other tools use these keys too, so a value that means nothing here is no fault.
SHARED_FIELDS: dict[str, fields.Reader] = {
    "priority": fields.priority,
    "status": fields.one_of(STATUSES),
    "retired_at": fields.moment,
    "retired_reason": fields.text,
    "needs_review": fields.reason,
}


def parse_page(path: str, slug: str, data: bytes) -> Parsed:
    """A page stays searchable whatever is wrong with its frontmatter."""
    try:
        source = Source(data)
        front = read_frontmatter(source)
        body = Body(source, front.body_start)
    except Unreadable as fault:
        return Parsed(None, [fault.notice(path)])
    values, notices = _read_fields(path, source, front)
    first_heading = next((heading.text for heading in body.headings if heading.level == 1), "")
    values["title"] = values.get("title", "").strip() or first_heading or slug.rpartition("/")[2]
    values["tags"] = list(dict.fromkeys([*values.get("tags", ()), *body.tags()]))
    entry = Entry(
        id=layout.PAGE_ID_PREFIX + slug,
        path=path,
        type="concept",
        content=with_unix_line_ends(source.text[front.body_start :]),
        sections=body.sections() or [Section(heading="", line=1, text=values["title"])],
        links=[*_declared_links(source, front), *body.links()],
        **values,
    )
    if line := _conflict_line(source, body):
        message = (
            "The page has git conflict markers. Keep one side of each, and remove the markers."
        )
        notices = [Notice("conflict_markers", path, message, line)]
    return Parsed(entry, notices)


def frontmatter_values(data: bytes) -> Json:
    """Every key of a page's frontmatter, with values as typed. Empty if it cannot be read."""
    try:
        return read_frontmatter(Source(data)).values()
    except Unreadable:
        return {}


def _read_fields(path: str, source: Source, front: Frontmatter) -> tuple[Json, list[Notice]]:
    written = {key.text: value.plain() for key, value in front.root.pairs() if value.items()}
    if written.get("needs_review") == "false":
        del written["needs_review"]
    values, faults = fields.read_fields(written, FIELDS)
    values |= fields.read_fields(written, SHARED_FIELDS)[0]
    values.pop("edges", None)  # Only checked here. They are among the links.
    lines = {key.text: source.line_at(key.start) for key, _ in front.root.pairs()}
    notices = [front.fault.notice(path)] if front.fault else []
    return values, notices + [Notice("schema", path, faults[key], lines[key]) for key in faults]


def _declared_links(source: Source, front: Frontmatter) -> list[Link]:
    return [
        {**found.link, "line": source.line_at(scalar.start)}
        for scalar, found in frontmatter_links(front.root)
        if not is_template(found.link["target"])
    ]


def _conflict_line(source: Source, body: Body) -> int | None:
    """Markers in a code block are taken for an example, as in a page about merging."""
    last_closer = source.text.rfind("\n>>>>>>>")
    for marker in re.compile(CONFLICT_MARKER).finditer(source.text, 0, max(last_closer, 0)):
        if not body.is_code(marker.start()):
            return source.line_at(marker.start())
    return None
