"""What a memory takes over from those that it supersedes."""

from collections.abc import Sequence
from dataclasses import replace

from memory_cli.index.corpus import Corpus
from memory_cli.results import Json
from memory_cli.store import fields
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot


def with_inherited(snapshot: Snapshot, given: Json, also: Sequence[str] = ()) -> Json:
    """`given`, with the priority, pin, scope and tags of what it supersedes where it has none."""
    named = fields.read_fields(given, {"supersedes": fields.texts})[0].get("supersedes") or []
    olds = list(filter(None, map(Corpus.of(snapshot).get, [*named, *also])))
    if not olds:
        return given
    inherited: Json = {"tags": _union([old.tags for old in olds])}
    # One that applied everywhere is not narrowed by another's scope.
    if all(old.applies_to for old in olds):
        inherited["applies_to"] = _union([old.applies_to for old in olds])
    if all(old.commands for old in olds):
        inherited["commands"] = _union([old.commands for old in olds])
    if not given.get("tier"):
        inherited["pinned"] = any(old.pinned for old in olds)
    inherited = {name: value for name, value in inherited.items() if value}
    if not given.get("tier"):
        inherited["priority"] = max(old.priority for old in olds)
    return inherited | given


def inherited_citations(
    snapshot: Snapshot, superseded: Sequence[str], content: str
) -> tuple[list[Citation | str], list[str]]:
    """Their citations, anchored to today's code, and why any had to be dropped."""
    olds: list[Entry] = list(filter(None, map(Corpus.of(snapshot).get, superseded)))
    citations: list[Citation | str] = []
    losses: list[str] = []
    for old in (old for old in olds if old.citations):
        from memory_cli.citations.renewal import renew_for

        renewal = renew_for(snapshot, replace(old, content=content))
        citations += [citation for citation in renewal.kept if citation not in citations]
        losses += [reason for _, reason in renewal.lost]
    return citations, losses


def _union(lists: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))
