"""Who changed which file, and when. Paths here are from the top of the repository."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

from memory_cli.provenance.ledger import (
    ACTION,
    ADDED,
    BLOB,
    COMMIT,
    DELETED,
    ORDER,
    RENAMED,
    RENAMED_AWAY,
    TIME,
    Ledger,
    Touch,
    ancestry,
)
from memory_cli.provenance.ledger_cache import ledger_at
from memory_cli.provenance.renames import revision_under
from memory_cli.results import Notice, Refused
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.relocation import former_prefixes, store_prefixes
from memory_cli.store.snapshot import Snapshot, is_listed

CUT_MESSAGE = (
    "This clone is shallow, so history is cut and an entry may be older than it seems. "
    "`git fetch --unshallow` gets the rest."
)


class Commit(NamedTuple):
    id: str
    # The author's date, which a rebase keeps.
    date: datetime
    author: str
    email: str
    subject: str


class Version(NamedTuple):
    commit: Commit
    action: str  # added, changed, renamed or deleted
    path: str
    blob: str | None
    blob_before: str | None
    renamed_from: str | None


class History:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.tip = ledger.tip
        self.cut = any(commit in ledger.commits for commit in ledger.shallow)
        # Many memories may cite one busy file.
        self._commits_in = cache(self._find_commits_in)

    def versions(self, path: str) -> list[Version]:
        """Newest first, back through renames. A deletion is a version with no blob."""
        return [
            Version(self._commit(commit), action, name, blob, before, source)
            for name, (commit, action, blob, before, source) in self._lineage(path)
        ]

    def creation_commit(self, path: str) -> Commit | None:
        touches = [touch for _, touch in self._lineage(path)]
        return self._commit(touches[-1][COMMIT]) if touches else None

    def last_commit(self, path: str) -> Commit | None:
        """The commit that made the file what it is at the tip. None if it is not there."""
        blob = self.blob(path)
        made = (
            touch[COMMIT] for touch in reversed(self._touches(path)) if blob and touch[BLOB] == blob
        )
        return next(map(self._commit, made), None)

    def blob(self, path: str) -> str | None:
        """The file's blob at the tip."""
        touches = self._touches(path)
        return self._ledger.settled.get(path, touches[-1][BLOB] if touches else None)

    def count_commits(self, paths: Iterable[str], start: datetime, end: datetime) -> int:
        """The commits of that period that touched any of `paths`, under earlier names too."""
        sets = [self._commits_in(path, start, end) for path in set(paths)]
        *smaller, largest = sorted(sets, key=len) or [set()]
        return len(largest) + len(set().union(*smaller) - largest)

    def commits_since(self, since: str, paths: Iterable[str]) -> list[Commit]:
        """Those that touched `paths` and that `since` lacks, newest first. All if it is unknown."""
        named = [commit for commit in self._ledger.commits if since and commit.startswith(since)]
        earlier = ancestry(self._ledger, named[:1])
        later = {touch[COMMIT] for path in paths for _, touch in self._lineage(path)} - earlier
        return [self._commit(commit) for commit in sorted(later, key=self._order, reverse=True)]

    def paths(self) -> Iterable[str]:
        """Every path that a file ever had."""
        return self._ledger.touches.keys()

    def _find_commits_in(self, path: str, start: datetime, end: datetime) -> set[str]:
        first, last, rows = start.timestamp(), end.timestamp(), self._ledger.commits
        commits = {
            touch[COMMIT]
            for _, touch in self._lineage(path)
            if first <= rows[touch[COMMIT]][TIME] <= last
        }
        # Where a shallow clone ends, every file only seems to be added.
        return commits - self._ledger.shallow

    def _touches(self, path: str) -> list[Touch]:
        return self._ledger.touches.get(path, [])

    def _order(self, commit: str) -> tuple[int, str]:
        return self._ledger.commits[commit][ORDER], commit

    def _lineage(self, path: str) -> list[tuple[str, Touch]]:
        """The file's touches, newest first, each with the name that it had then."""
        found: list[tuple[str, Touch]] = []
        touches = list(self._touches(path))
        # If the file was renamed and no other took its path, give its history up to the rename.
        vacated = bool(touches) and touches[-1][ACTION] == RENAMED_AWAY
        if vacated:
            touches.pop()
        while touches:
            commit, action, _, _, source = touch = touches.pop()
            if action == RENAMED_AWAY:
                if found and found[-1][1][ACTION] == ADDED:
                    break
                continue
            found.append((path, touch))
            if action == RENAMED and source:
                path, touches = source, self._touches_under_old_name(source, commit)
        return sorted(found, key=lambda item: self._order(item[1][COMMIT]), reverse=True)

    def _touches_under_old_name(self, path: str, rename: str) -> list[Touch]:
        """The touches before a rename, and edits that another branch made under the old name."""
        touches, renamed_at = [], self._order(rename)
        for touch in self._touches(path):
            if touch[ACTION] in (ADDED, RENAMED) and self._order(touch[COMMIT]) > renamed_at:
                break
            if touch[COMMIT] != rename:
                touches.append(touch)
        return touches

    def _commit(self, commit: str) -> Commit:
        *_, time, offset, author, email, subject = self._ledger.commits[commit]
        try:
            when = datetime.fromtimestamp(time, timezone(timedelta(minutes=offset)))
        except (OSError, OverflowError, ValueError):
            when = datetime.fromtimestamp(0, UTC)
        return Commit(commit, when, author, email, subject)


def history_of(snapshot: Snapshot) -> History:
    """The history up to the snapshot's commit, else up to HEAD. Refused if it cannot be read."""
    return snapshot.memoize(_read_history)


def find_history(snapshot: Snapshot) -> History | None:
    """Like `history_of`, but None if it cannot be read."""
    return snapshot.memoize(_history_if_readable)


def first_commit(snapshot: Snapshot, entry: Entry) -> Commit | None:
    """The commit that brought the entry. None if there is none yet, or no history to read."""
    history = find_history(snapshot)
    return history.creation_commit(snapshot.repository_path(entry.path)) if history else None


def history_notices(snapshot: Snapshot) -> list[Notice]:
    """Why what comes from history is absent or incomplete, if it is."""
    try:
        return [Notice("history_cut", "", CUT_MESSAGE)] if history_of(snapshot).cut else []
    except Refused as refusal:
        return [Notice(refusal.code, "", refusal.message)]


def entry_paths(snapshot: Snapshot) -> dict[str, str]:
    """Every path at which this store ever had a memory or a page, with the store's name for it."""
    config, found = snapshot.config, {}
    kinds = ((layout.MEMORIES, ".json"), (config["pages.dir"], ".md"))
    for prefix, (folder, suffix) in product(snapshot.memoize(_prefixes), kinds):
        place = posixpath.normpath(posixpath.join(prefix, folder))
        for path in history_of(snapshot).paths():
            if is_listed(path, place, suffix):
                name = layout.join_path(folder, path.removeprefix(layout.join_path(place, "")))
                if suffix == ".json" or config.page_slug(name):
                    found[path] = name
    return found


def growth(snapshot: Snapshot) -> list[tuple[date, int]]:
    """How many entries were committed, at the end of each day on which that changed."""
    history = history_of(snapshot)
    steps: Counter[date] = Counter()
    for path in entry_paths(snapshot):
        versions = history.versions(path)[::-1]
        if not history.blob(path) and not (versions and versions[-1].action == DELETED):
            continue  # counted under its new name
        present = False
        for version in versions:
            steps[version.commit.date.date()] += bool(version.blob) - present
            present = bool(version.blob)
    days = sorted(day for day, step in steps.items() if step)
    return list(zip(days, accumulate(steps[day] for day in days), strict=True))


def _prefixes(snapshot: Snapshot) -> list[str]:
    """The store's folder, then those that it was moved from."""
    others = store_prefixes(history_of(snapshot).paths()) - {snapshot.prefix}
    former = former_prefixes(snapshot.workspace) if others else []
    return [snapshot.prefix, *filter(others.__contains__, former)]


def _read_history(snapshot: Snapshot) -> History:
    workspace = snapshot.workspace
    repository = workspace.require_git("Reading history")
    revision = revision_under(snapshot)
    return History(ledger_at(workspace, repository, revision.commit if revision else None))


def _history_if_readable(snapshot: Snapshot) -> History | None:
    try:
        return history_of(snapshot)
    except Refused:
        return None
