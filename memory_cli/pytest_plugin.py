"""`pytest --memory` runs each test case of a store as a pytest item. Without it, nothing runs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from memory_cli.store.cases import Case
    from memory_cli.store.snapshot import Snapshot


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("memory-cli")
    group.addoption("--memory", action="store_true", help="run the memory store's test cases")
    group.addoption("--memory-store", metavar="DIR", help="the store, if not the nearest one")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Any:
    report = yield
    # From the session, since pytest never walks into a hidden folder such as .memory.
    if isinstance(collector, pytest.Session) and collector.config.getoption("memory"):
        report.result.append(MemorySuite.from_parent(collector, name="memory", nodeid="memory"))
    return report


class MemorySuite(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        from memory_cli.checks.suite import chosen_cases, unreadable_files
        from memory_cli.results import Refused
        from memory_cli.search import semantic
        from memory_cli.store.reading import read
        from memory_cli.store.workspace import Workspace, find_root

        def items(snapshot: Snapshot) -> list[pytest.Item]:
            semantic.require(snapshot)
            cases = [
                MemoryCase.from_parent(self, name=case.memory_id, snapshot=snapshot, case=case)
                for case in chosen_cases(snapshot)
            ]
            return cases + [
                UnreadableFile.from_parent(self, name=notice.path, message=notice.message)
                for notice in unreadable_files(snapshot)
            ]

        try:
            yield from read(Workspace(find_root(self.config.getoption("memory_store"))), items)
        except Refused as refusal:
            raise self.CollectError(refusal.message) from None


class MemoryCase(pytest.Item):
    """A failure that is not blocking shows as an expected one."""

    def __init__(self, *, snapshot: Snapshot, case: Case, **node: Any) -> None:
        super().__init__(**node)
        self._snapshot = snapshot
        self._case = case

    def runtest(self) -> None:
        from memory_cli.checks.verdict import failure_of

        verdicts = (failure_of(self._snapshot, self._case, query) for query in self._case.queries)
        failures = list(filter(None, verdicts))
        told = "\n".join(f"'{failure.query}': {failure.message}" for failure in failures)
        if any(failure.severity == "blocking" for failure in failures):
            pytest.fail(told, pytrace=False)
        if failures:
            pytest.xfail(told)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self._snapshot.workspace.root / self._case.path, 0, f"memory {self.name}"


class UnreadableFile(pytest.Item):
    def __init__(self, *, message: str, **node: Any) -> None:
        super().__init__(**node)
        self._message = message

    def runtest(self) -> None:
        pytest.fail(f"{self.name}: {self._message}", pytrace=False)
