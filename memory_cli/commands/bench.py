"""Time the queries of the test cases, against performance_budget_ms."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import BenchResult
from memory_cli.commands import _options
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli bench --check"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="exit 1 if over budget")


def run(args: Namespace) -> BenchResult:
    return _options.store(args).bench()


def failed(result: BenchResult, args: Namespace) -> bool:
    return bool(args.check and result.over_budget)


def view(result: BenchResult, screen: Screen) -> None:
    queries = plural(result.queries, "query", "queries")
    screen.line(f"{queries} over {plural(result.memories, 'entry', 'entries')}")
    rows = (
        ("search, median", result.p50_search_ms, ""),
        ("search, 95th percentile", result.p95_search_ms, "p95_search"),
        ("all queries", result.full_suite_ms, "full_test_suite"),
    )
    over = dict.fromkeys(result.over_budget, ("over", "red"))
    screen.table(
        ["", "ms", "budget", ""],
        ((label, ms, result.budget_ms.get(key), over.get(key)) for label, ms, key in rows),
    )
