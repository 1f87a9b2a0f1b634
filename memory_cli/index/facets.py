"""Facets: exact-match keys, such as `id:x` or `pinned`, under which the index lists an entry."""

import zlib
from collections.abc import Iterator

from memory_cli.citations.notation import cited_path, parse_citation, symbol_names
from memory_cli.citations.staleness import may_follow_a_file
from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.pages.resolve import names_linked_by, names_of
from memory_cli.text.analysis import fold_line


def facets_of(entry: Entry) -> Iterator[str]:
    yield f"id:{fold_id(entry.id)}"
    yield content_facet(entry.content)
    flags = {
        "page": entry.is_page,
        "pinned": entry.pinned,
        "retired": entry.status == "retired",
        "expires": entry.expires_at,
        "needs_review": entry.needs_review,
        "cites": entry.citations or entry.references or may_follow_a_file(entry),
        "commands": entry.commands,
        "overrides": entry.overrides,
        "scoped": entry.applies_to,
    }
    yield from (name for name, present in flags.items() if present)
    yield from (f"name:{name}" for name in names_of(entry))
    yield from (f"links:{name}" for name in names_linked_by(entry))
    for citation in map(parse_citation, entry.citations):
        yield f"cites:{cited_path(citation).rpartition('/')[2]}"
        yield from (f"symbol:{name}" for name in symbol_names(citation.get("symbol", ""))[-1:])
    for edge in entry.edges:
        yield f"relation:{edge['relation']}"
        yield f"to:{edge['to']}"


def plain_content(content: str) -> str:
    """Equal for texts that differ only in case, spacing or the final stop."""
    return fold_line(content).rstrip(".!。")


def content_facet(content: str) -> str:
    return f"content:{zlib.crc32(plain_content(content).encode(errors='replace')):x}"
