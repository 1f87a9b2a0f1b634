"""What has changed in a store since a handover."""

import marshal
from dataclasses import dataclass, field

from memory_cli.context.sessions.state import digest, prune, state_file
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import first_commit
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot

_MAX_LISTED = 50
# By id: a digest of the entry, and whether it was retired.
_Baseline = dict[str, tuple[str, bool]]


@dataclass
class Changes:
    """Ids, and the paths of the profile's files."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    omitted: int = 0


def save_baseline(snapshot: Snapshot, handover_id: str) -> None:
    """Save each entry's digest, since the store may be well ahead of its last commit."""
    prune(snapshot.workspace, "marks")
    if path := state_file(snapshot.workspace, "marks", handover_id):
        save_cache(path, marshal.dumps(_baseline_of(snapshot)))


def changes_since(snapshot: Snapshot, handover: Entry) -> Changes | None:
    """None if the handover has neither a saved baseline nor a commit."""
    old = _baseline_at(snapshot, handover)
    if old is None:
        return None
    new = _baseline_of(snapshot)
    differing = [name for name in sorted(old.keys() & new.keys()) if old[name] != new[name]]
    retired = {name for name in differing if new[name][1] and not old[name][1]}
    groups = {
        "added": sorted(new.keys() - old.keys()),
        "changed": [name for name in differing if name not in retired],
        "retired": sorted(retired),
        "removed": sorted(old.keys() - new.keys()),
    }
    omitted = sum(len(names[_MAX_LISTED:]) for names in groups.values())
    return Changes(**{how: names[:_MAX_LISTED] for how, names in groups.items()}, omitted=omitted)


def _baseline_at(snapshot: Snapshot, handover: Entry) -> _Baseline | None:
    """The saved baseline or, on another clone, that of the commit that added the handover."""
    workspace = snapshot.workspace
    path = state_file(workspace, "marks", handover.id)
    if path and (saved := load_cache(path)):
        baseline: _Baseline = marshal.loads(saved)
        return baseline
    commit = first_commit(snapshot, handover)
    return _baseline_of(Revision.at(workspace, commit.id)) if commit else None


def _baseline_of(snapshot: Snapshot) -> _Baseline:
    corpus = Corpus.of(snapshot)
    ids = {entry.path: entry for entry in corpus.entries()}
    baseline = {}
    for path, data in snapshot.read_many([*ids, *layout.PROFILES.values()]):
        # Line ends and layout are no change.
        words = data.decode(errors="replace").split() if isinstance(data, bytes) else []
        entry = ids.get(path)
        is_retired = entry is not None and entry.status == "retired"
        baseline[entry.id if entry else path] = digest(*words), is_retired
    return baseline
