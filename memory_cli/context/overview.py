"""The context when there is no prompt: the most important, most used and newest entries."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from memory_cli.context.sessions.handover import last_handover
from memory_cli.gate.decision import is_history
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import first_commit
from memory_cli.store.activity import activity_of
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

# Of every four entries, two are there for their priority, one for its use and one for its age.
_PRIORITY_TURNS = 2
_CRITICAL_PRIORITY = 90


def overview(
    snapshot: Snapshot, wanted: Callable[[Entry], bool]
) -> tuple[Entry | None, list[Entry]]:
    """The last handover, and the other entries that are `wanted`, most valuable first."""
    handover = last_handover(snapshot)
    first = handover.entry if handover and wanted(handover.entry) else None
    entries = [e for e in Corpus.of(snapshot).entries() if wanted(e) and not _is_history_episode(e)]
    activity = activity_of(snapshot)
    used = {e.id: activity[e.id].activation for e in entries if e.id in activity}
    # Episodes are many, and are for search to find. They fill only what room is left.
    facts = [
        entry
        for entry in entries
        if entry.kind != "episodic" or entry.priority >= _CRITICAL_PRIORITY
    ]
    newest = sorted(facts, key=lambda entry: _creation_order(snapshot, entry), reverse=True)
    most_used = sorted((e for e in entries if used.get(e.id)), key=lambda e: -used[e.id])
    important = sorted(newest, key=lambda entry: (-entry.priority, -used.get(entry.id, 0)))
    places = {
        e: -1.0 if e.priority >= _CRITICAL_PRIORITY else n / _PRIORITY_TURNS
        for n, e in enumerate(important)
    }
    for place, entry in chain(enumerate(most_used, 1), enumerate(newest, 1)):
        places[entry] = min(places.get(entry, math.inf), place - 0.25)
    episodes = [entry for entry in entries if entry not in places]
    episodes.sort(key=lambda entry: entry.occurred_at or "", reverse=True)
    return first, sorted(places, key=places.__getitem__) + episodes


def _is_history_episode(entry: Entry) -> bool:
    """A turn of a conversation or an earlier handover, which would mislead if it came unasked."""
    return entry.kind == "episodic" and is_history(entry)


def _creation_order(snapshot: Snapshot, entry: Entry) -> tuple[bool, float]:
    """What is not committed yet is newer than all that is."""
    if commit := first_commit(snapshot, entry):
        return False, commit.date.timestamp()
    with suppress(OSError):
        return True, os.lstat(os.path.join(snapshot.workspace.root, entry.path)).st_mtime
    return True, math.inf
