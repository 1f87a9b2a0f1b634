"""Decide which references are absent from the tree, and ask history about those."""

import os
from collections.abc import Collection
from functools import cache
from hashlib import sha256
from typing import NamedTuple
from zlib import crc32

from memory_cli.audit.headings import anchor_of, anchors_in, heading_removal, linked_page
from memory_cli.audit.history import ChangeLog, Removal
from memory_cli.audit.names import name_removals, target_removal
from memory_cli.audit.paths import last_files, names_in_use, path_removal
from memory_cli.git import changes
from memory_cli.git.changes import ON_DISK
from memory_cli.references.extraction import Reference
from memory_cli.references.places import exact_places, tail_of
from memory_cli.references.targets import RUNNERS, defines
from memory_cli.references.tree import Tree, folders_above, is_code, stream_blobs, words_among

_WORDS = ("identifier", "variable")


class Mention(NamedTuple):
    document: str
    reference: Reference
    line: str

    @property
    def key(self) -> str:
        """All that history's answer depends on."""
        kind, _, _, _, is_marked, _ = self.reference
        line = self.line.encode(errors="replace")
        return f"{self.document}\0{kind}\0{self.reference.label}\0{is_marked}\0{crc32(line)}"


def absent_mentions(tree: Tree, mentions: Collection[Mention]) -> list[Mention]:
    """Those that are not where the document would have them, and that git does not ignore."""
    words = tree.files_with({m.reference.name for m in mentions if m.reference.kind in _WORDS})

    @cache
    def anchors(page: str) -> set[str]:
        return anchors_in(dict(tree.read([page])).get(page, b"").decode("utf-8-sig", "replace"))

    absent, places = [], {}
    for mention in mentions:
        document, reference, _ = mention
        if reference.kind in _WORDS:
            is_there = reference.name in words or bool(tree.paths.ending_in(reference.name))
        elif reference.kind == "heading":
            page = linked_page(tree, reference, document)
            is_there = not page or anchor_of(reference) in anchors(page)
        elif reference.kind in RUNNERS:
            above = folders_above(document)
            is_there = any(
                path.rpartition("/")[0] in above and defines(targets, reference.name)
                for path, targets in tree.targets(reference.kind).items()
            )
        else:
            exact = exact_places(reference, document)
            is_there = not exact or any(map(tree.has, exact))
            places[mention] = [] if is_there else exact
        if not is_there:
            absent.append(mention)
    ignored = _ignored_paths(tree, {place for exact in places.values() for place in exact})
    return [mention for mention in absent if ignored.isdisjoint(places.get(mention, ()))]


def touched_mentions(tree: Tree, mentions: list[Mention]) -> list[Mention]:
    """Without the identifiers that no changed file had, which spares a search of all the code."""
    wanted = {m.reference.name.encode() for m in mentions if m.reference.kind in _WORDS}
    blobs = [change.old for change in tree.changes if change.old and is_code(change.path)]
    versions = stream_blobs(tree.repository, blobs if wanted else [])
    had = {word.decode() for _, data in versions for word in words_among(data, wanted)}
    return [m for m in mentions if m.reference.kind not in _WORDS or m.reference.name in had]


def is_elsewhere(tree: Tree, reference: Reference) -> bool:
    """Whether an absent reference fits something in another folder."""
    if reference.kind in RUNNERS:
        return any(
            defines(names, reference.name) for names in tree.targets(reference.kind).values()
        )
    return reference.kind in ("path", "module") and bool(tree.paths.ending_in(tail_of(reference)))


def _ignored_paths(tree: Tree, paths: set[str]) -> set[str]:
    """A rule such as `dist/` matches only what git knows to be a folder, so both are asked."""
    asked = [path + end for path in sorted(paths) if "\0" not in path for end in ("", "/")]
    return {path.rstrip("/") for path in changes.ignored_among(tree.repository, asked)}


def find_removals(history: ChangeLog, absent: list[Mention]) -> dict[Mention, Removal]:
    """Answers are kept for as long as the commit and the files that differ from it are the same."""
    if not absent:
        return {}
    tree, state = history.tree, _state(history)
    kept = {} if history.since else tree.load("removals")
    answers = kept["answers"] if kept.get("state") == state else {}
    if asked := {m.key: m for m in absent if m.key not in answers}:
        answers |= _ask(history, list(asked.values()))
        if not history.since:
            tree.save("removals", {"state": state, "answers": answers})
    return {m: Removal(*answers[m.key]) for m in absent if answers[m.key]}


def _state(history: ChangeLog) -> str:
    tree = history.tree
    shallow = tree.repository.common_dir / "shallow"
    edited = [path for path, blob in tree.blobs.items() if blob == ON_DISK and is_code(path)]
    digest = sha256(shallow.read_bytes() if os.path.exists(shallow) else b"")
    changed = [c for c in tree.changes if is_code(c.path) or not (c.old and c.new)]
    digest.update(ascii([tree.head, history.has_blobs, changed, Removal._fields]).encode())
    for path, data in tree.read(edited):
        digest.update(os.fsencode(path) + data)
    return digest.hexdigest()


def _ask(history: ChangeLog, mentions: list[Mention]) -> dict[str, Removal | None]:
    names = name_removals(history, [m.reference for m in mentions if m.reference.kind in _WORDS])

    @cache
    def removal_of(reference: Reference, document: str) -> Removal | None:
        if reference.kind in _WORDS:
            return names.get(reference.name)
        if reference.kind == "heading":
            return heading_removal(history, reference, document)
        find = target_removal if reference.kind in RUNNERS else path_removal
        return find(history, reference, document)

    found = {m: removal_of(m.reference._replace(start=0, end=0), m.document) for m in mentions}
    removals = {mention: removal for mention, removal in found.items() if removal}
    bare = {m.reference.name for m in removals if m.reference.kind == "path"}
    in_use = names_in_use(history.tree, {name for name in bare if "/" not in name})
    generated = _generated_paths(history, {removal.path for removal in removals.values()})
    answers: dict[str, Removal | None] = dict.fromkeys(mention.key for mention in mentions)
    for mention, removal in removals.items():
        if mention.reference.name not in in_use and removal.path not in generated:
            age = history.line_age(mention.line)
            answers[mention.key] = removal._replace(is_line_newer=bool(age and age <= removal.age))
    return answers


def _generated_paths(history: ChangeLog, paths: set[str]) -> set[str]:
    """Those that git ignores now, and folders in which it ignores one of the last files."""
    files = {path: [path, *last_files(history, path)] for path in paths}
    ignored = _ignored_paths(history.tree, {file for its in files.values() for file in its})
    return {path for path in paths if not ignored.isdisjoint(files[path])}
