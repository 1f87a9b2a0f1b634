"""Build the indexes from nothing."""

import time
from dataclasses import dataclass, field

from memory_cli.index.cases import CASES, Cases
from memory_cli.index.corpus import ENTRIES, Corpus
from memory_cli.index.refresh import discard
from memory_cli.results import Notice
from memory_cli.store.snapshot import Snapshot


@dataclass
class ReindexResult:
    status: str
    entries: int
    test_cases: int
    elapsed_ms: float
    warnings: list[Notice] = field(default_factory=list)


def reindex(snapshot: Snapshot) -> ReindexResult:
    started = time.perf_counter()
    for area in (ENTRIES, CASES):
        discard(snapshot, area)
    corpus, cases = Corpus.of(snapshot), Cases.of(snapshot)
    elapsed = round((time.perf_counter() - started) * 1000, 1)
    return ReindexResult(
        "reindexed", len(corpus.ids()), len(cases.all()), elapsed, corpus.warnings()
    )
