"""Compare a memory with those of another store."""

from dataclasses import replace

from memory_cli.conflicts.find import Conflict, find_conflicts
from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


def conflicts_across(other_store: Snapshot, entry: Entry) -> list[Conflict]:
    """Without the pairs in which one overrides the other."""
    # Its id and its edges mean nothing there, and two stores may well use one id.
    found = find_conflicts(other_store, replace(entry, id="", edges=[])).conflicts
    others = (Corpus.of(other_store).require(conflict.matching_ids[0]) for conflict in found)
    return [
        conflict
        for conflict, other in zip(found, others, strict=True)
        if other.id not in entry.overrides and entry.id not in other.overrides
    ]
