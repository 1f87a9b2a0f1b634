"""Gather all that the report shows. This only reads, and records no use."""

from dataclasses import dataclass

from memory_cli import __version__
from memory_cli.checks.validate.validate import Problem
from memory_cli.context.sessions.log import MOST_LISTED, Sessions, list_sessions
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import find_history, growth, history_notices
from memory_cli.report import findings
from memory_cli.report.entries import Link, Row, links_of, rows_of
from memory_cli.report.findings import StaleCard, Tests
from memory_cli.results import Notice
from memory_cli.reviews.listing import ReviewRow
from memory_cli.store.snapshot import Snapshot


@dataclass
class ReportData:
    """The page's scripts read this as JSON."""

    name: str
    version: str
    day: str
    commit: str | None
    # empty, healthy, attention or failing
    health: str
    entries: list[Row]
    links: list[Link]
    tests: Tests
    # The ids of the live entries that no test names, the most important first.
    untested: list[str]
    problems: list[Problem]
    stale: list[StaleCard]
    reviews: list[ReviewRow]
    # Each as (day, entries committed by its end).
    growth: list[tuple[str, int]]
    sessions: Sessions
    # Why a part of the report is missing or cut short.
    caveats: list[str]


def gather_report_data(snapshot: Snapshot, *, run_tests: bool = True) -> ReportData:
    workspace, corpus, history = snapshot.workspace, Corpus.of(snapshot), find_history(snapshot)
    entries = list(corpus.entries())
    rows = rows_of(snapshot, entries)
    untested = [row for row in rows if row.status == "active" and not row.queries + row.prompts]
    caveats: list[Notice] = history_notices(snapshot)
    not_asked = Tests(0, [], "This report was made with --no-tests.")
    data = ReportData(
        name=workspace.boundary.name + ("" if workspace.prefix == "." else f"/{workspace.prefix}"),
        version=__version__,
        day=snapshot.now.date().isoformat(),
        commit=history.tip if history else None,
        health="healthy",
        entries=rows,
        links=links_of(snapshot, entries),
        tests=findings.tests_of(snapshot) if run_tests else not_asked,
        untested=[row.id for row in sorted(untested, key=lambda row: -row.priority)],
        problems=findings.problems_of(snapshot, caveats),
        stale=findings.stale_of(snapshot, corpus.live()),
        reviews=findings.reviews_of(snapshot),
        growth=[(day.isoformat(), count) for day, count in growth(snapshot)] if history else [],
        sessions=list_sessions(snapshot, MOST_LISTED),
        caveats=[findings.strip_local_paths(snapshot, notice.message) for notice in caveats],
    )
    if run_tests:
        data.problems += findings.conflicts_of(snapshot, data.problems)
    data.health = _health(data)
    return data


def _health(data: ReportData) -> str:
    """Failing is what makes `test` or `validate` exit 1."""
    severities = {each.severity for each in data.tests.failures}
    severities |= {each.severity for each in data.problems}
    if severities & {"blocking", "error"}:
        return "failing"
    if not data.entries:
        return "empty"
    unproven = data.tests.skipped or not data.tests.total
    return "attention" if severities or data.stale or data.reviews or unproven else "healthy"
