"""Which entries of farther stores a store replaces, and where."""

from collections.abc import Sequence
from pathlib import Path

from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice
from memory_cli.search.filters import in_scope
from memory_cli.store.layers import Layer, Layers, part_of
from memory_cli.store.snapshot import Snapshot


class Overrides:
    """Gathered as the layers are read, nearest first.

    Only the repository's own stores override, and nothing overrides the user's personal entries.
    """

    def __init__(self, layers: Layers) -> None:
        self._paths = layers.paths
        self._folder = layers.folder
        self._by_layer: dict[Layer, set[str]] = {}

    def hidden_in(self, layer: Layer, snapshot: Snapshot) -> set[str]:
        """The ids that nearer layers replace. Call it for each layer in turn."""
        self._by_layer[layer] = self._replaced_by(snapshot) if layer.is_own else set()
        nearer = (ids for other, ids in self._by_layer.items() if other != layer)
        return set() if layer.kind == "personal" else set().union(*nearer)

    def _replaced_by(self, snapshot: Snapshot) -> set[str]:
        entries = [
            e for e in Corpus.of(snapshot).with_facet("overrides") if e.is_live(snapshot.now)
        ]
        if not entries:
            return set()
        top = snapshot.workspace.boundary
        places = [top / path for path in self._paths]
        if not all(place.is_relative_to(part_of(snapshot.workspace)) for place in places):
            return set()
        folder = self._folder or Path.cwd()
        places = places or [folder if folder.is_relative_to(top) else top]
        # A scope covers a folder if it takes a file there of any name.
        files = [(p / "_" if p.is_dir() else p).relative_to(top).as_posix() for p in places]
        holding = (entry for entry in entries if all(in_scope(entry, file) for file in files))
        return {entry_id for entry in holding for entry_id in entry.overrides}


def overridden_ids(snapshot: Snapshot) -> set[str]:
    """The ids of farther stores that this one replaces, anywhere in its folder."""
    entries = Corpus.of(snapshot).with_facet("overrides")
    return {other for entry in entries if entry.is_live(snapshot.now) for other in entry.overrides}


def lapsed_overrides(snapshot: Snapshot, farther: Sequence[Snapshot]) -> list[Notice]:
    """A warning for each override of an id that is live in none of the `farther` stores."""
    corpora, now = [Corpus.of(other) for other in farther], snapshot.now
    notices = []
    for entry in Corpus.of(snapshot).with_facet("overrides"):
        for old in entry.overrides if entry.is_live(now) else ():
            if any((found := each.get(old)) and found.is_live(now) for each in corpora):
                continue
            heirs = [e.id for each in corpora for e in each.successors_of(old) if e.is_live(now)]
            fate = (
                f"which {heirs[0]} has replaced, so agents are given both. "
                f"Run `memory-cli update {entry.id} --overrides {heirs[0]}`."
                if heirs
                else "which no farther store has in use. If it was renamed, override the new id."
            )
            message = f"{entry.id} overrides {old}, {fate}"
            notices.append(
                Notice("dangling_override", snapshot.workspace.display_path(entry.path), message)
            )
    return notices


def lapsed_in_layers(snapshot: Snapshot) -> list[Notice]:
    """Against the layers as they are on disk. With one of them missing, nothing can be said."""
    if not Corpus.of(snapshot).index.with_facet("overrides"):
        return []
    layers = Layers(snapshot.workspace)
    read = layers.read_each(lambda _, other: Corpus.of(other).snapshot)
    farther = [other for layer, other in read if layer.kind not in ("nearest", "personal")]
    is_known = not layers.warnings and layers.nearest is snapshot.workspace
    return lapsed_overrides(snapshot, farther) if is_known else []
