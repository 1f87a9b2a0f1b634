"""The context when there is no prompt: what bears on this branch, then what is important."""

from collections.abc import Callable
from contextlib import suppress
from itertools import chain

from memory_cli.citations.notation import cited_path
from memory_cli.context.sessions.handover import last_handover
from memory_cli.gate.decision import is_history
from memory_cli.git.branch import changed_on_branch
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused
from memory_cli.search.filters import in_scope
from memory_cli.store.activity import activity_of
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

_MOST_ABOUT_BRANCH, _HANDFUL = 10, 5
# Each is tried against every glob, and an untracked folder can hold thousands.
_MOST_FILES_SCOPED = 300


def overview(
    snapshot: Snapshot, wanted: Callable[[Entry], bool]
) -> tuple[Entry | None, list[Entry]]:
    """The last handover, and the `wanted` entries that have a reason to come unasked.

    The rest wait for a prompt, a file or a command, however much budget is left.
    """
    handover = last_handover(snapshot)
    first = handover.entry if handover and wanted(handover.entry) else None
    entries = [e for e in Corpus.of(snapshot).entries() if wanted(e) and not _is_history_episode(e)]
    used = {id_: each.activation for id_, each in activity_of(snapshot).items()}
    entries.sort(key=lambda entry: (-entry.priority, -used.get(entry.id, 0)))
    # One with `commands` is kept for the moment at which such a command is run.
    general = [entry for entry in entries if not entry.commands]
    facts = [entry for entry in general if entry.kind != "episodic"]
    chosen = chain(
        _about_branch(snapshot, general)[:_MOST_ABOUT_BRANCH],
        (entry for entry in general if entry.tier == "critical"),
        [entry for entry in facts if entry.tier == "important"][:_HANDFUL],
    )
    # Where nothing stands out, a handful of facts is its own overview.
    return first, list(dict.fromkeys(chosen)) or (facts if len(facts) <= _HANDFUL else [])


def _about_branch(snapshot: Snapshot, entries: list[Entry]) -> list[Entry]:
    """What cites a file that this branch has changed, then what applies to one."""
    repository = snapshot.workspace.repository
    changed: set[str] = set()
    if repository and any(entry.citations or entry.applies_to for entry in entries):
        with suppress(Refused):
            changed = changed_on_branch(repository)
    changed -= set(map(snapshot.workspace.repository_path, _own_files(snapshot)))
    folders = {path[:end] for path in changed for end, mark in enumerate(path) if mark == "/"}
    places = changed | folders
    citing = [e for e in entries if not places.isdisjoint(map(cited_path, e.citations))]
    files = sorted(changed)[:_MOST_FILES_SCOPED]
    scoped = [e for e in entries if e.applies_to and any(in_scope(e, path) for path in files)]
    return list(dict.fromkeys(citing + scoped))


def _own_files(snapshot: Snapshot) -> list[str]:
    """A new memory is no work on JSON files, whatever rule there is for those."""
    return [
        path for path in (*snapshot.entry_files(), *snapshot.case_files()) if path.endswith(".json")
    ]


def _is_history_episode(entry: Entry) -> bool:
    """A turn of a conversation or an earlier handover, which would mislead if it came unasked."""
    return entry.kind == "episodic" and is_history(entry)
