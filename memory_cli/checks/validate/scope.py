"""Which files and memories a run of `validate` has to look at."""

import os
from collections.abc import Sequence
from pathlib import Path

from memory_cli.checks.staged import Staged, store_path
from memory_cli.citations.code import code_of
from memory_cli.citations.notation import cited_path
from memory_cli.citations.staleness import may_follow_a_file
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, Refused
from memory_cli.store import layout
from memory_cli.store.checkpoint import store_paths
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import name_key, names_of
from memory_cli.store.snapshot import Snapshot


def named_files(snapshot: Snapshot, paths: Sequence[str], warnings: list[Notice]) -> set[str]:
    """The store's files at or under each path, from the current folder or else from the store."""
    root = snapshot.workspace.root
    files = {os.path.normpath(root / path): path for path in store_paths(snapshot)}
    named: set[str] = set()
    for given in paths:
        places = [os.path.realpath(start / given) for start in (Path.cwd(), root)]
        for place in places:
            inside = os.path.join(place, "")
            found = (
                [files[place]]
                if place in files
                else [files[f] for f in files if f.startswith(inside)]
            )
            if found:
                named.update(found)
                break
        else:
            if not any(map(os.path.lexists, places)):
                message = f"There is no {given}. Name a file or folder of the store."
                raise Refused("not_found", message, path=given)
            warnings.append(Notice("not_in_store", given, "It holds nothing of the store."))
    return named


def affected_files(staged: Staged) -> set[str] | None:
    """The files in which this commit can cause a fault. None if that could be any."""
    snapshot, changed = staged.snapshot, staged.changed
    if staged.head is None or layout.CONFIG in changed:
        return None
    corpus = Corpus.of(snapshot)
    # A link may lead to any file of the repository, or to a folder.
    names = {name_key(part) for path in changed for part in path.split("/")}
    entries = entries_citing(snapshot, changed)
    for side in (snapshot, staged.head):
        names.update(
            name for entry in Corpus.of(side).in_files(changed) for name in names_of(entry)
        )
        if any(path.startswith(f"{layout.TEST_CASES}/") for path in changed):
            cases = Cases.of(side).index
            for path, target in zip(cases.column("path"), cases.column("target"), strict=True):
                entries += corpus.like(target) if target and path in changed else ()
    entries += [entry for name in names for entry in corpus.with_facet(f"links:{name}")]
    return (changed & store_paths(snapshot)) | {entry.path for entry in entries}


def changed_memories(
    snapshot: Snapshot, before: Snapshot | None, named: set[str] | None
) -> list[Entry]:
    """The memories that are new or changed since `before`, most important first."""

    def versions(side: Snapshot) -> set[tuple[str, str]]:
        index = Corpus.of(side).index
        return set(zip(index.column("path"), index.column("blob"), strict=True))

    def has_changed(entry: Entry) -> bool:
        old = before and Corpus.of(before).get(entry.id)
        return not (old and old.content == entry.content and old.is_live(snapshot.now))

    paths = {path for path, _ in versions(snapshot) - (versions(before) if before else set())}
    facts = [
        entry
        for entry in Corpus.of(snapshot).in_files(paths if named is None else paths & named)
        if not entry.is_page and entry.kind != "episodic" and entry.is_live(snapshot.now)
    ]
    return sorted(filter(has_changed, facts), key=lambda entry: -entry.priority)


def entries_citing(snapshot: Snapshot, paths: set[str]) -> list[Entry]:
    """The entries that cite one of these files, or a file that has moved and may be one of them."""
    code = code_of(snapshot)
    return [
        entry
        for entry in Corpus.of(snapshot).with_facet("cites")
        if (may_follow_a_file(entry) and store_path(snapshot, entry.source or "") in paths)
        or any(
            store_path(snapshot, cited) in paths or not code.exists(cited)
            for cited in map(cited_path, [*entry.citations, *entry.references])
        )
    ]
