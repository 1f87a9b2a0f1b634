"""A store's test cases, for a test runner that runs them one at a time."""

from pathlib import Path
from typing import NamedTuple

from memory_cli.checks.suite import chosen_cases, unreadable_files
from memory_cli.checks.verdict import Failure, failures_of
from memory_cli.results import Notice
from memory_cli.search import semantic
from memory_cli.store.cases import Case
from memory_cli.store.snapshot import Snapshot


class CollectedCase(NamedTuple):
    snapshot: Snapshot
    case: Case

    @property
    def path(self) -> Path:
        return self.snapshot.workspace.root / self.case.path

    def run(self) -> list[Failure]:
        return failures_of(self.snapshot, self.case)


class CollectedSuite(NamedTuple):
    cases: list[CollectedCase]
    unreadable: list[Notice]


def collect(snapshot: Snapshot) -> CollectedSuite:
    semantic.require(snapshot)
    cases = [CollectedCase(snapshot, case) for case in chosen_cases(snapshot)]
    return CollectedSuite(cases, unreadable_files(snapshot))
