"""Print one entry whole, with its test, its links, the state of its evidence, and who wrote it."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memory_cli.api import Provenance, ShowResult
from memory_cli.citations.remedies import ways_on
from memory_cli.commands import _options

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen

EXAMPLE = "memory-cli show deploy-day"


def configure(parser: ArgumentParser) -> None:
    _options.add_selector(parser)
    _options.add_at(parser)
    _options.add_no_record(parser)


def run(args: Namespace) -> ShowResult:
    return _options.store(args).show(
        args.id, match=args.match, at=args.at, record=not args.no_record
    )


def view(result: ShowResult, screen: Screen) -> None:
    fields = dict(result.memory)
    expired = ("  expired", "yellow") if result.expired else ""
    place = (f"  {result.tier}, {result.path}", "dim")
    screen.line((str(fields.pop("id")), "bold cyan"), place, expired)
    screen.paragraph(str(fields.pop("content", "")).strip("\n"), indent=2)
    # These have rows of their own, unless some of what is written leads nowhere.
    if result.citations:
        fields.pop("citations", None)
    if isinstance(fields.get("edges"), list) and len(fields["edges"]) <= len(result.links):
        del fields["edges"]
    rows: list[tuple[str, Part]] = [(name, _as_text(value)) for name, value in fields.items()]
    rows += [*_connections(result), *_provenance(result.provenance)]
    screen.line()
    screen.table(["", ""], (((name, "dim"), value) for name, value in rows), indent=2)


def _connections(result: ShowResult) -> Iterator[tuple[str, Part]]:
    for test in result.tests:
        yield from (("query", query) for query in test.get("queries", ()))
        yield from (("prompt", prompt) for prompt in test.get("prompts", ()))
        yield from (("silent on", prompt) for prompt in test.get("silent_on", ()))
        yield from (("must include", phrase) for phrase in test.get("must_include", ()))
    for name, neighbours in (("links to", result.links), ("linked from", result.backlinks)):
        for other in neighbours:
            yield name, f"{other.id} ({': '.join(filter(None, (other.relation, other.note)))})"
    if result.omitted:
        yield "", f"and {result.omitted:,} more links"
    for cited in result.citations:
        state = f"moved to {cited.now_at}" if cited.now_at else cited.state
        yield "cites", f"{cited.citation} ({state})"
    if result.stale_reason:
        yield "contradicted" if result.contradicted else "stale", (result.stale_reason, "yellow")
        entry_id, is_page = str(result.memory.get("id")), result.type == "page"
        yield "", (ways_on(entry_id, is_page=is_page, contradicted=result.contradicted), "dim")


def _provenance(found: Provenance) -> Iterator[tuple[str, Part]]:
    if found.unavailable:
        yield "history", (found.unavailable, "dim")
        return
    changed = found.changed if found.changed != found.created else None
    for name, who in (("created", found.created), ("changed", changed)):
        if who:
            yield name, f"{who.date[:10]} by {who.author} in {who.commit[:8]}"
    if found.history_cut:
        yield "history", ("cut: this clone is shallow, so the entry may be older", "yellow")
    if found.uncommitted:
        yield "git", ("has uncommitted edits" if found.changed else "not committed yet", "yellow")


def _as_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
