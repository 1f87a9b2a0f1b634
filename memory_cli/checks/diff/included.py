"""The included stores on both sides of a diff."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_cli.git.submodules import Submodules
from memory_cli.results import Notice
from memory_cli.store.layers import Include, Layers, includes_of, open_included
from memory_cli.store.reading import current
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import EmptySnapshot, Snapshot
from memory_cli.store.workspace import Workspace


class IncludedSides(NamedTuple):
    name: str
    before: Snapshot
    after: Snapshot
    # Included by a store above, whose own diff lists the entries.
    is_inherited: bool


def included_sides(
    before: Snapshot, after: Snapshot, warnings: list[Notice]
) -> Iterator[IncludedSides]:
    """A side on which the store was not included is empty."""
    workspace = after.workspace
    old, new = (includes_of(workspace, side.config) for side in (before, after))
    inherited = [
        include
        for layer in Layers(workspace)
        if layer.kind == "above"
        for include in includes_of(layer.workspace, current(layer.workspace).config)
        if include.root
    ]
    for include in dict.fromkeys([*new, *old, *inherited]):
        sides = [
            _as_of(side, include, include in (*named, *inherited)) if include.root else None
            for side, named in ((before, old), (after, new))
        ]
        if sides[0] and sides[1]:
            yield IncludedSides(include.name, sides[0], sides[1], include not in (*new, *old))
        elif include in new:
            message = (
                "This clone lacks the included store on one side, so it was not compared. If it is "
                "a submodule, run `git submodule update --init`, and fetch its history."
            )
            warnings.append(Notice("include_missing", include.name, message))


def _as_of(side: Snapshot, include: Include, is_included: bool) -> Snapshot | None:
    """The included store as that side has it. None if its commit has not been fetched."""
    store = open_included(side.workspace, include)
    if not is_included or isinstance(side, EmptySnapshot):
        return EmptySnapshot(store, side.now)
    if not isinstance(side, Revision):
        return current(store)
    if store.repository is None:
        return Revision(Workspace(store.root, read_only=True), side.commit, side.now)
    pinned = Submodules(side.repository, side.commit).find(include.name)
    if pinned is None:
        return EmptySnapshot(store, side.now)
    commit = store.repository.find_commit(pinned.commit)
    return Revision(store, commit, side.now) if commit else None
