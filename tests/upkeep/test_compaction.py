import pytest

from memory_cli.store import usage
from memory_cli.store.workspace import Workspace
from tests.support.usage import day, log, score


def test_compaction_shrinks_the_log_and_keeps_the_scores(cited):
    def size():
        return sum(f.stat().st_size for f in usage.files(Workspace(cited.root)) if f.exists())

    for today in (100, 200):
        log(cited, "useful", ["retries"], times=20, on=today - 95)
        log(cited, "injected", ["retries"], on=today - 1)
        log(cited, "checked", ["retries"], on=today - 92)
        before, full = score(cited, today), size()
        assert cited.ok("maintain", *day(today))["compacted"] >= 21
        assert score(cited, today) == pytest.approx(before)
        assert size() < full / 2
    assert cited.ok("maintain", *day(200))["compacted"] == 0
