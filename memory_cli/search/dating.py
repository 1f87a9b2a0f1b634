"""An entry's date for a user: when it occurred, else when it was committed, else today."""

from datetime import date

from memory_cli.store.entry import Entry, start_of
from memory_cli.store.snapshot import Snapshot


def date_of(snapshot: Snapshot, entry: Entry) -> str | None:
    """Only `occurred_at` in a test, whose verdict may not depend on a clone's history."""
    if entry.occurred_at or not snapshot.dates_from_history:
        return entry.occurred_at
    return day_added(snapshot, entry.path).isoformat()


def day_added(snapshot: Snapshot, path: str) -> date:
    from memory_cli.provenance.history import find_history

    history = find_history(snapshot)
    commit = history and history.creation_commit(snapshot.repository_path(path))
    return (commit.date.astimezone(snapshot.now.tzinfo) if commit else snapshot.now).date()


def day_of(snapshot: Snapshot, moment: str) -> date:
    """The day as its writer lived it. A time in UTC is a machine's, so it takes the user's day."""
    start = start_of(moment, snapshot.now.tzinfo)
    return (start if start.utcoffset() else start.astimezone(snapshot.now.tzinfo)).date()
