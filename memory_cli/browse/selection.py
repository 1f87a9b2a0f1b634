"""The entry that a user means: by an id, a page's slug, a file's path, or some of its text."""

import os
import posixpath
from collections.abc import Iterable
from pathlib import Path

from memory_cli.advice import Advice, Argument
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, UsageError, clip, cut
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import name_key
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold_line

_LISTED = 10


def select(snapshot: Snapshot, entry_id: str | None, match: str | None = None) -> Entry:
    """By id; or by `match`: exact content in any case, else a part of it."""
    corpus = Corpus.of(snapshot)
    if entry_id is not None and match is None:
        return find_entry(snapshot, entry_id)
    if entry_id is not None or not match or not match.strip():
        raise UsageError(
            Advice(
                "Give an id, or {} with some of the entry's text, and not both.", Argument("match")
            )
        )
    wanted = fold_line(match)
    found = [entry for entry in corpus.entries() if wanted in fold_line(entry.content)]
    found = [entry for entry in found if wanted == fold_line(entry.content)] or found
    if len(found) == 1:
        return found[0]
    if not found:
        raise Refused(
            "not_found",
            f"No entry has the text '{match}'. `memory-cli search` finds entries by their words.",
            status="not_found",
            match=match,
        )
    listed, omitted = cut(found, _LISTED)
    rows = [{"id": entry.id, "content": clip(entry.content, 100)} for entry in listed]
    raise Refused(
        "ambiguous",
        f"{len(found)} entries have the text '{match}'. Name one by its id:"
        + "".join(f"\n  {row['id']}: {row['content']}" for row in rows),
        status="ambiguous",
        matches=rows,
        **({"omitted": omitted} if omitted else {}),
    )


def find_entry(snapshot: Snapshot, name: str) -> Entry:
    return named_entry(snapshot, name) or Corpus.of(snapshot).require(name)


def find_entries(snapshot: Snapshot, names: Iterable[str]) -> list[Entry]:
    """The entries with these names, without duplicates."""
    found = (find_entry(snapshot, name) for name in names)
    return list({entry.path: entry for entry in found}.values())


def named_entry(snapshot: Snapshot, name: str) -> Entry | None:
    corpus = Corpus.of(snapshot)
    if entry := corpus.get(name) or corpus.get(layout.PAGE_ID_PREFIX + name):
        return entry
    alike = corpus.with_facet(f"name:{name_key(name)}")
    for entry in alike:
        folder, file = posixpath.split(entry.path)
        if path_under(snapshot, folder, name) == file:
            return entry
    in_store = os.path.normpath(name).replace(os.sep, "/")
    return next((entry for entry in alike if entry.path == in_store), None)


def path_under(snapshot: Snapshot, folder: str, typed: str) -> str | None:
    """`typed`, a path from the current folder, relative to the store's `folder` if inside it."""
    if "\0" in typed:
        return None
    place, top = Path(os.path.realpath(typed)), (snapshot.workspace.root / folder).resolve()
    return place.relative_to(top).as_posix() if place.is_relative_to(top) else None
