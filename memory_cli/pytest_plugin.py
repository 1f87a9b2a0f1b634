"""`pytest --memory` runs each test case of a store as a pytest item. Without it, nothing runs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from memory_cli.api.collection import CollectedCase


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
        from memory_cli.api.door_store import DoorStore
        from memory_cli.results import Refused
        from memory_cli.store.workspace import Workspace, find_root

        try:
            root = find_root(self.config.getoption("memory_store"))
            suite = DoorStore(Workspace(root)).collect_tests()
        except Refused as refusal:
            raise self.CollectError(refusal.message) from None
        for collected in suite.cases:
            yield MemoryCase.from_parent(self, name=collected.case.memory_id, collected=collected)
        for notice in suite.unreadable:
            yield UnreadableFile.from_parent(self, name=notice.path, message=notice.message)


class MemoryCase(pytest.Item):
    """A failure that is not blocking shows as an expected one."""

    def __init__(self, *, collected: CollectedCase, **node: Any) -> None:
        super().__init__(**node)
        self._collected = collected

    def runtest(self) -> None:
        failures = self._collected.run()
        report = "\n".join(f"{failure.probe.label}: {failure.message}" for failure in failures)
        if any(failure.severity == "blocking" for failure in failures):
            pytest.fail(report, pytrace=False)
        if failures:
            pytest.xfail(report)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self._collected.path, 0, f"memory {self.name}"


class UnreadableFile(pytest.Item):
    def __init__(self, *, message: str, **node: Any) -> None:
        super().__init__(**node)
        self._message = message

    def runtest(self) -> None:
        pytest.fail(f"{self.name}: {self._message}", pytrace=False)
