"""The store as it would be with other fields, to find out what a verdict depends on."""

from collections.abc import Mapping
from contextlib import suppress

from memory_cli.index.corpus import Corpus
from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable, parse_object
from memory_cli.store.entry import Entry
from memory_cli.store.json_edit import dump
from memory_cli.store.snapshot import Snapshot


def with_fields(snapshot: Snapshot, patches: Mapping[Entry, Json]) -> Snapshot:
    """None removes a field. Nothing is written."""
    edits = {}
    for entry, patch in patches.items():
        with suppress(Unreadable):
            edits[entry.path] = _patch_file(entry, snapshot.read(entry.path) or b"", patch)
    return snapshot.with_edits(edits) if edits else snapshot


def without_flags(snapshot: Snapshot) -> Snapshot:
    flagged = Corpus.of(snapshot).with_facet("needs_review")
    return with_fields(snapshot, {entry: {"needs_review": None} for entry in flagged})


def without_triggers(snapshot: Snapshot) -> Snapshot:
    triggered = Corpus.of(snapshot).with_facet("triggers")
    return with_fields(snapshot, {entry: {"triggers": None} for entry in triggered})


def _patch_file(entry: Entry, data: bytes, patch: Json) -> bytes:
    if entry.is_page:
        from memory_cli.store.pages.edit import set_fields

        return set_fields(data, patch)
    return dump(parse_object(data) | patch)
