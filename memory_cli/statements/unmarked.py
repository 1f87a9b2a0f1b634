"""Recognise what release 0.1 imported. It left no `statement`, only a source and an id."""

import re

from memory_cli.git.file_history import past_contents
from memory_cli.statements.pairing import is_part_of
from memory_cli.store import ids
from memory_cli.store.decoding import decode_lossy
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

# The hash of the text as it was imported, then that of its scope if it had one.
_GENERATED_ID = re.compile(r"(?:^|-)[0-9a-f]{6}$")


def may_be_imported(entry: Entry) -> bool:
    has_form = _GENERATED_ID.search(entry.id) or is_skill(entry)
    return bool(has_form and not entry.statement and entry.kind != "episodic")


def was_named_for(entry: Entry, text: str) -> bool:
    return ids.generate_id([], text) in entry.id.split("-")[-2:]


def has_imported_words(entry: Entry) -> bool:
    """Whether nobody has reworded it. A skill's id does not tell."""
    return was_named_for(entry, entry.content) or is_skill(entry)


def stands_in(entry: Entry, text: str) -> bool:
    body = entry.content.partition("\n\n")[2] if is_skill(entry) else entry.content
    return body in text or is_part_of(body, text)


def once_stood_in(snapshot: Snapshot, entry: Entry, source: str) -> bool | None:
    """None if git has no version of `source`."""
    versions = _past_texts(snapshot, source)
    return any(stands_in(entry, version) for version in versions) if versions else None


def _past_texts(snapshot: Snapshot, source: str) -> list[str]:
    known, repository = snapshot.memoize(_known_texts), snapshot.workspace.repository
    if repository and source not in known:
        known[source] = list(map(decode_lossy, past_contents(repository, source)))
    return known.get(source, [])


def _known_texts(_: Snapshot) -> dict[str, list[str]]:
    return {}


def is_skill(entry: Entry) -> bool:
    return entry.id.startswith("skill-") and "skill" in entry.tags
