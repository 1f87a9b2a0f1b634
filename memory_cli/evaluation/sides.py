"""One side of a comparison: a store, at a commit or as it is now, under some settings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import TypeVar

from memory_cli.checks.suite import chosen_cases
from memory_cli.evaluation.queries import LabelledQuery, by_query
from memory_cli.results import Json, Notice, Refused
from memory_cli.store import reading
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Side:
    # As the user typed it.
    name: str
    workspace: Workspace
    commit: str | None
    settings: Json
    # The date that it is searched on, if not its own.
    now: datetime | None = None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        if self._commit_snapshot:
            return work(self._commit_snapshot)
        return reading.read(self.workspace, lambda files: work(self._configure(files)))

    @cached_property
    def _commit_snapshot(self) -> Snapshot | None:
        """Kept, so that a commit is indexed once."""
        return self._configure(Revision.at(self.workspace, self.commit)) if self.commit else None

    def _configure(self, files: Snapshot) -> Snapshot:
        configured = files.with_settings(self.settings)
        return on_date(configured, self.now) if self.now else configured


def on_date(snapshot: Snapshot, now: datetime) -> Snapshot:
    dated = snapshot.with_edits({})
    dated.now, dated.config = now, snapshot.config
    return dated


def on_one_date(*sides: Side) -> list[Side]:
    """On the latest of their dates, or else what has expired in between would count as lost."""
    now = max(side.read(lambda snapshot: snapshot.now) for side in sides)
    return [replace(side, now=now) for side in sides]


def shared_cases(sides: Iterable[Side]) -> list[LabelledQuery]:
    """The test cases of all sides, so that none gains by dropping a test with its memory."""
    if labelled := by_query(case for side in sides for case in side.read(chosen_cases)):
        return labelled
    raise Refused(
        "no_queries", "Neither side has a test case to ask. Pass --queries FILE, or --from-log."
    )


def merge_warnings(notices: dict[str, list[Notice]]) -> list[Notice]:
    """The warnings of each side, by its name. One that not all of them have says whose it is."""
    kept: list[Notice] = []
    for name, own in notices.items():
        for notice in own:
            if any(notice not in others for others in notices.values()):
                kept.append(replace(notice, message=f"In {name}: {notice.message}"))
            elif notice not in kept:
                kept.append(notice)
    return kept
