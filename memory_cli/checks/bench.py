"""Time a store's own queries against its budget."""

import time
from dataclasses import dataclass, field

from memory_cli.checks.suite import chosen_cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice
from memory_cli.search import semantic
from memory_cli.search.search import search
from memory_cli.store.snapshot import Snapshot


@dataclass
class BenchResult:
    memories: int
    test_cases: int
    queries: int
    p50_search_ms: float
    p95_search_ms: float
    full_suite_ms: float
    budget_ms: dict[str, float]
    # The names of the budgets that were passed.
    over_budget: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)


def bench(snapshot: Snapshot) -> BenchResult:
    corpus = Corpus.of(snapshot)
    cases = chosen_cases(snapshot)
    times = sorted(_time_search_ms(snapshot, query) for case in cases for query in case.queries)
    p50, p95 = (times[round(share * (len(times) - 1))] if times else 0 for share in (0.5, 0.95))
    measured = {"p95_search": p95, "full_test_suite": sum(times)}
    budget = {name: snapshot.config[f"performance_budget_ms.{name}"] for name in measured}
    return BenchResult(
        memories=len(corpus.live()),
        test_cases=len(cases),
        queries=len(times),
        p50_search_ms=round(p50, 3),
        p95_search_ms=round(p95, 3),
        full_suite_ms=round(sum(times), 3),
        budget_ms=budget,
        over_budget=[name for name in measured if measured[name] > budget[name]],
        warnings=corpus.warnings() + semantic.warnings(snapshot),
    )


def _time_search_ms(snapshot: Snapshot, query: str) -> float:
    started = time.perf_counter()
    search(snapshot, query)
    return (time.perf_counter() - started) * 1000
