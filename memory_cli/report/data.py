"""Gather all that the report shows. This only reads, and records no use."""

from dataclasses import dataclass

from memory_cli import __version__
from memory_cli.checks.validate.validate import Problem
from memory_cli.context.sessions.log import MOST_LISTED, Sessions, list_sessions
from memory_cli.git import changes, compare
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import find_history, growth, history_notices
from memory_cli.provenance.renames import revision_under
from memory_cli.report import findings
from memory_cli.report.entries import Link, Row, links_of, rows_of
from memory_cli.report.findings import Audit, StaleCard, Tests
from memory_cli.results import Notice
from memory_cli.reviews.listing import ReviewRow
from memory_cli.store.checkpoint import store_paths
from memory_cli.store.snapshot import Snapshot


@dataclass
class ReportData:
    """The page's scripts read this as JSON."""

    name: str
    version: str
    day: str
    commit: str | None
    # The files that differ from that commit.
    uncommitted: list[str]
    # What a command needs as `--store`, if it would not find the store from the repository's top.
    store: str | None
    # empty, healthy, attention or failing
    health: str
    entries: list[Row]
    links: list[Link]
    tests: Tests
    # Each as (path, why).
    unreadable_tests: list[tuple[str, str]]
    # The ids of the live entries that no test names, the most important first.
    untested: list[str]
    problems: list[Problem]
    stale: list[StaleCard]
    audit: Audit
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
    untested = [
        row
        for row in rows
        if row.status == "active" and not (row.queries or row.prompts or row.has_unreadable_test)
    ]
    caveats: list[Notice] = history_notices(snapshot)
    not_asked = Tests(0, [], "This report was made with --no-tests.")
    data = ReportData(
        name=workspace.boundary.name + ("" if workspace.prefix == "." else f"/{workspace.prefix}"),
        version=__version__,
        day=snapshot.now.date().isoformat(),
        commit=history.tip if history else None,
        uncommitted=_uncommitted_files(snapshot),
        store=None if workspace.prefix in (".", ".memory") else workspace.prefix,
        health="healthy",
        entries=rows,
        links=links_of(snapshot, entries),
        tests=findings.tests_of(snapshot) if run_tests else not_asked,
        unreadable_tests=findings.unreadable_tests_of(snapshot),
        untested=[row.id for row in sorted(untested, key=lambda row: -row.priority)],
        problems=findings.problems_of(snapshot, caveats),
        stale=findings.stale_of(snapshot, corpus.live()),
        audit=findings.audit_of(snapshot, caveats),
        reviews=findings.reviews_of(snapshot),
        growth=[(day.isoformat(), count) for day, count in growth(snapshot)] if history else [],
        sessions=list_sessions(snapshot, MOST_LISTED),
        caveats=[findings.strip_local_paths(snapshot, notice.message) for notice in caveats],
    )
    if run_tests:
        data.problems += findings.conflicts_of(snapshot, data.problems)
    data.health = _health(data)
    return data


def _uncommitted_files(snapshot: Snapshot) -> list[str]:
    """The store's new files, and any tracked file: edited code makes entries stale too."""
    repository = snapshot.workspace.repository
    if repository is None or revision_under(snapshot):
        return []
    stored = set(map(snapshot.workspace.repository_path, store_paths(snapshot)))
    if not repository.find_commit("HEAD"):
        return sorted(stored)
    edited = {change.path for change in changes.uncommitted_changes(repository, staged=False)}
    if edited:  # Some were only touched.
        edited &= compare.uncommitted_paths(repository, *{path.split("/")[0] for path in edited})
    return sorted(edited | stored.intersection(changes.untracked_files(repository)))


def _health(data: ReportData) -> str:
    """Failing is what makes `test` or `validate` exit 1."""
    severities = {each.severity for each in data.tests.failures}
    severities |= {each.severity for each in data.problems}
    if severities & {"blocking", "error"} or data.unreadable_tests:
        return "failing"
    if not data.entries:
        return "empty"
    unproven = data.tests.skipped or not data.tests.total
    waiting = data.stale or data.reviews or data.audit.findings
    return "attention" if severities or waiting or unproven else "healthy"
