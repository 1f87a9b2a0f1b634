"""An entry's date for a user: when it occurred, else when it was committed, else today."""

from datetime import date

from memory_cli.results import Notice
from memory_cli.store.entry import Entry, start_of
from memory_cli.store.snapshot import Snapshot


def date_of(snapshot: Snapshot, entry: Entry) -> str | None:
    """Only `occurred_at` in a test, whose verdict may not depend on a clone's history."""
    if entry.occurred_at or not snapshot.dates_from_history:
        return entry.occurred_at
    day = day_added(snapshot, entry.path)
    return day.isoformat() if day else None


def day_added(snapshot: Snapshot, path: str) -> date | None:
    """None for a file that is older than a shallow clone's history."""
    from memory_cli.provenance.history import find_history

    history = find_history(snapshot)
    commit = history and history.creation_commit(snapshot.repository_path(path))
    if commit and commit.id in snapshot.memoize(_cut_commits):
        return None
    return (commit.date.astimezone(snapshot.now.tzinfo) if commit else snapshot.now).date()


def dating_notices(snapshot: Snapshot) -> list[Notice]:
    message = (
        "This clone is shallow, so entries from before its first commit have no date. "
        "`git fetch --unshallow` gets the rest."
    )
    is_cut = snapshot.dates_from_history and snapshot.memoize(_cut_commits)
    return [Notice("history_cut", "", message)] if is_cut else []


def _cut_commits(snapshot: Snapshot) -> list[str]:
    from memory_cli.git.compare import shallow_boundary

    repository = snapshot.workspace.repository
    return shallow_boundary(repository).split() if repository else []


def day_of(snapshot: Snapshot, moment: str) -> date:
    """The day as its writer lived it. A time in UTC is a machine's, so it takes the user's day."""
    start = start_of(moment, snapshot.now.tzinfo)
    return (start if start.utcoffset() else start.astimezone(snapshot.now.tzinfo)).date()
