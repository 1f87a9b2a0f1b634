"""Note what a memory's text refers to, so that a search can tell cheaply when that is gone.

A note is `PATH`, `PATH::identifier` for the file that defines it, or `PATH::runner target`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from memory_cli.audit import excuses
from memory_cli.audit.names import definition_line
from memory_cli.git.repository import Repository
from memory_cli.references.extraction import Reference, find_references
from memory_cli.references.places import exact_places, tail_of
from memory_cli.references.targets import RUNNERS
from memory_cli.references.tree import Tree, folders_above, is_code, words_among, words_of

_MOST_NOTES = 20
# A name that more files define, such as `setUp`, points to none of them.
_MOST_DEFINITIONS = 3
_TEST = re.compile(r"(?i)test|spec\b|fixture|example")


class Noter:
    """For one state of the work tree. Nothing is read until a text names something."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._searches = 0

    def notes(self, text: str, document: str = "", old: Sequence[str] = ()) -> list[str]:
        """`document` is the file that the text comes from, which its paths may start at.

        Of the `old` notes, those are kept that the text still names though they are gone.
        """
        references = [
            reference
            for reference in find_references(text)
            if not excuses.says_it_is_gone(text, reference, was_true=True)
        ]
        names = [reference for reference in references if _is_code_name(text, reference)]
        holders = self._holders({reference.name for reference in names})
        notes = []
        for reference in references:
            note = None
            if reference in names:
                note = self._name_note(reference, holders[reference.name])
            elif reference.kind in RUNNERS:
                note = self._target_note(reference, document)
            elif reference.kind in ("path", "link", "module"):
                note = self._path_note(text, reference, document)
            ending = re.compile(rf"(?:^|[/: ]){re.escape(reference.name.strip('./'))}$")
            notes.append(note or next(filter(ending.search, old), None))
        return list(dict.fromkeys(filter(None, notes)))[:_MOST_NOTES]

    @cached_property
    def _tree(self) -> Tree:
        return Tree(self._repository)

    def _path_note(self, text: str, reference: Reference, document: str) -> str | None:
        name = reference.name
        is_vague = not (reference.is_marked or "." in name or name.endswith("/"))
        for place in exact_places(reference, document):
            if place in self._tree.paths and not (name.startswith("/") and is_vague):
                return place
        if is_vague:
            return None
        fits = self._tree.paths.ending_in(tail_of(reference))
        is_sure = len(fits) == 1 and not name.startswith("/")
        return fits[0] if is_sure and not excuses.is_sample(text, reference, fits[0]) else None

    def _target_note(self, reference: Reference, document: str) -> str | None:
        manifests = self._tree.targets(reference.kind)
        paths = [path for path, targets in manifests.items() if reference.name in targets]
        near = [path for path in paths if path.rpartition("/")[0] in folders_above(document)]
        path = max(near, key=len) if near else paths[0] if len(paths) == 1 else None
        return path and f"{path}::{reference.kind} {reference.name}"

    def _name_note(self, reference: Reference, holders: list[str]) -> str | None:
        paths = []
        in_order = sorted(holders, key=lambda path: (bool(_TEST.search(path)), path))
        for path, data in self._tree.read(in_order):
            text = data.decode(errors="replace")
            if definition_line(text, reference) is not None:
                paths.append(path)
            if paths and (reference.kind == "variable" or len(paths) > _MOST_DEFINITIONS):
                break
        return f"{paths[0]}::{reference.name}" if 0 < len(paths) <= _MOST_DEFINITIONS else None

    def _holders(self, names: set[str]) -> dict[str, list[str]]:
        """The files that have each name. One search reads the code; several share an index."""
        if not names:
            return {}
        self._searches += 1
        if self._searches > 1:
            return {name: self._index.get(name.encode(), []) for name in names}
        holders: dict[str, list[str]] = {name: [] for name in names}
        wanted = {name.encode() for name in names}
        for path, data in self._tree.read(filter(is_code, self._tree.blobs)):
            for word in words_among(data, wanted) if any(w in data for w in wanted) else ():
                holders[word.decode()].append(path)
        return holders

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        index = defaultdict(list)
        for path, data in self._tree.read(filter(is_code, self._tree.blobs)):
            for word in set(words_of(data)):
                index[word].append(path)
        return index


def _is_code_name(text: str, reference: Reference) -> bool:
    """Not a word such as `main`, which any code has, nor a brand such as GitHub."""
    name = reference.name
    if reference.kind != "identifier":
        return reference.kind == "variable"
    has_humps = re.search(r"[a-z0-9][A-Z]", name) and (reference.is_marked or name[0].islower())
    return bool("_" in name or has_humps or text.startswith("()", reference.end))
