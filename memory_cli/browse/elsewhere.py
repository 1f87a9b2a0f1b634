"""Find the store that holds an entry which the nearest one lacks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from memory_cli.browse.selection import named_entry
from memory_cli.results import Refused
from memory_cli.store import layout
from memory_cli.store.ids import id_fault
from memory_cli.store.layers import Layer, Layers, repository_stores
from memory_cli.store.reading import read
from memory_cli.store.workspace import Workspace


def find_elsewhere(workspace: Workspace, name: str) -> tuple[Layer, str] | None:
    """The layer and the id for `ID` or `STORE:ID`. A personal entry needs the second form."""
    store, _, entry_id = name.rpartition(":")
    for layer in _candidates(workspace, store, entry_id):
        with suppress(Refused):
            if entry := read(layer.workspace, partial(named_entry, name=entry_id)):
                return layer, entry.id
    return None


def store_holding(workspace: Workspace, name: str) -> tuple[Workspace, str]:
    """The store that has the entry, and its id there. If none has, the nearest."""
    is_here = read(workspace, partial(named_entry, name=name))
    found = None if is_here else find_elsewhere(workspace, name)
    return (found[0].workspace, found[1]) if found else (workspace, name)


def _candidates(workspace: Workspace, store: str, entry_id: str) -> Iterator[Layer]:
    if store:
        is_inside = workspace.contains(workspace.boundary / store) if "\0" not in store else False
        layers = Layers(workspace, [store] if is_inside else [])
        yield from (layer for layer in layers if layer.name == store)
        return
    yield from (layer for layer in Layers(workspace) if layer.kind != "personal")
    # An agent is given entries of any package whose files it touches.
    for other in () if id_fault(entry_id) else repository_stores(workspace):
        if (other.root / layout.memory_path(entry_id)).exists():
            yield Layer("package", other.prefix, other)
