"""A handover: the episode that `session end` leaves for whoever goes on with the work."""

from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.store.decoding import Unreadable, parse_object
from memory_cli.store.entry import Entry, start_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

# The start of its id, its tag, and the field of its file that has the details.
HANDOVER = "handover"


class Handover(NamedTuple):
    entry: Entry
    # Such as branch, task and learning_index. Anyone may have edited them.
    details: Json

    @property
    def number(self) -> int:
        """Orders two that were written in the same second."""
        value = self.details.get("number")
        return value if isinstance(value, int) else 0

    def text(self, name: str) -> str | None:
        value = self.details.get(name)
        return value if isinstance(value, str) else None


def handovers(snapshot: Snapshot) -> list[Handover]:
    """The live ones of every branch, newest first."""
    corpus = Corpus.of(snapshot)
    named = (corpus.get(id_) for id_ in corpus.ids() if id_.startswith(f"{HANDOVER}-"))
    entries = {e.path: e for e in named if e and e.occurred_at and e.is_live(snapshot.now)}
    found = []
    for path, data in snapshot.read_many(entries):
        try:
            details = parse_object(data).get(HANDOVER) if isinstance(data, bytes) else None
        except Unreadable:
            continue
        if isinstance(details, dict):
            found.append(Handover(entries[path], details))

    def age(handover: Handover) -> tuple[object, int, str]:
        entry = handover.entry
        return start_of(entry.occurred_at or ""), handover.number, entry.id

    return sorted(found, key=age, reverse=True)


def last_handover(snapshot: Snapshot) -> Handover | None:
    """The newest one that was written on the current branch."""
    found = handovers(snapshot)
    branch = branch_of(snapshot.workspace) if found else None
    return next((each for each in found if each.text("branch") == branch), None)


def branch_of(workspace: Workspace) -> str | None:
    """None outside git, and on a detached HEAD."""
    if workspace.repository is None:
        return None
    try:
        name = workspace.repository.run("symbolic-ref", "--quiet", "HEAD")
    except Refused:
        return None
    return name.decode(errors="replace").strip().removeprefix("refs/heads/")
