"""Which entries of farther stores a store replaces, and where."""

from pathlib import Path

from memory_cli.index.corpus import Corpus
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
        entries = [e for e in Corpus.of(snapshot).having("overrides") if e.is_live(snapshot.now)]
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
