"""What a maintainer has to act on: failing tests, faulty files, stale text and reviews."""

import os
import shlex
from dataclasses import dataclass, field, replace

from memory_cli.audit.audit import Finding, audit
from memory_cli.authoring.corrections import correction_of
from memory_cli.checks.suite import run_suite, unreadable_files
from memory_cli.checks.validate.validate import Problem, find_problems
from memory_cli.checks.verdict import Failure
from memory_cli.citations.notation import label
from memory_cli.citations.remedies import stale_origin
from memory_cli.citations.renewal import renew
from memory_cli.citations.staleness import stale_entries
from memory_cli.conflicts import sweep
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.renames import revision_under
from memory_cli.results import Notice, Refused
from memory_cli.reviews.dossier import Exhibit, gather_exhibits
from memory_cli.reviews.listing import ReviewRow, list_reviews, show_review
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot

# A diff costs reads of git. The rest are listed without one.
_MAX_DIFFS = 100
# The report has a part of its own for each of these.
_SHOWN_ELSEWHERE = ("untested", "stale_citation")


@dataclass
class Tests:
    # Queries and prompts, not files.
    total: int
    failures: list[Failure]
    # Why they were not run.
    skipped: str | None = None


@dataclass
class StaleCard:
    id: str
    reason: str
    evidence: list[Exhibit] = field(default_factory=list)
    # What it quotes that the code no longer has, each as (old, new or None).
    contradictions: list[tuple[str, str | None]] = field(default_factory=list)
    # As `stale_origin` gives it.
    origin: str = "code"
    # Its text with the new values, if they are plain.
    correction: str | None = None
    # The citations whose file or symbol is gone, so that they cannot be anchored anew.
    lost: list[str] = field(default_factory=list)


@dataclass
class Audit:
    files: int
    findings: list[Finding]
    # Why it was not run.
    skipped: str | None = None


def tests_of(snapshot: Snapshot) -> Tests:
    try:
        suite = run_suite(snapshot)
    except Refused as refusal:
        return Tests(0, [], strip_local_paths(snapshot, refusal.message))
    failures = [
        replace(each, path=_repository_path(snapshot, each.path)) for each in suite.failures
    ]
    return Tests(suite.total, failures)


def unreadable_tests_of(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each as (path, why)."""
    return [
        (snapshot.workspace.repository_path(notice.path), notice.message)
        for notice in unreadable_files(snapshot)
        if notice.path.startswith(f"{layout.TEST_CASES}/")
    ]


def audit_of(snapshot: Snapshot, warnings: list[Notice]) -> Audit:
    if revision_under(snapshot):
        return Audit(0, [], "The audit reads the work tree, and this report is of a commit.")
    try:
        result = audit(snapshot.workspace.root, snapshot)
    except Refused as refusal:
        return Audit(0, [], strip_local_paths(snapshot, refusal.message))
    warnings += result.warnings
    return Audit(result.files, result.findings)


def problems_of(snapshot: Snapshot, warnings: list[Notice]) -> list[Problem]:
    """Errors first."""
    return [
        replace(
            p,
            path=_repository_path(snapshot, p.path),
            message=strip_local_paths(snapshot, p.message),
        )
        for p in find_problems(snapshot, warnings)
        if p.severity == "error" or p.code not in _SHOWN_ELSEWHERE
    ]


def conflicts_of(snapshot: Snapshot, known: list[Problem]) -> list[Problem]:
    """The conflicts among committed memories. `validate` looks only at those that changed."""
    if snapshot.config.table("validate.severity").get("conflict") == "off":
        return []
    reported = {problem.path for problem in known if problem.code == "conflict"}
    corpus, problems = Corpus.of(snapshot), []
    for conflict in sweep.survey_conflicts(snapshot).conflicts:
        one, other = map(corpus.require, (conflict.id, *conflict.matching_ids))
        paths = [snapshot.workspace.repository_path(entry.path) for entry in (one, other)]
        message = (
            f"'{one.id}' conflicts with '{other.id}' ({conflict.kind}: {conflict.reason}). "
            "Retire one, or if both hold, run "
            f"`memory-cli link {shlex.join((one.id, other.id))} --relation distinct_from`."
        )
        if reported.isdisjoint(paths):
            problems.append(Problem("conflict", "warning", paths[0], 1, message))
    return problems


def stale_of(snapshot: Snapshot, live: list[Entry]) -> list[StaleCard]:
    """The contradicted first, then the most important."""
    found: list[StaleCard] = []
    for entry, stale in stale_entries(snapshot, sorted(live, key=lambda entry: -entry.priority)):
        exhibits = gather_exhibits(snapshot, entry) if len(found) < _MAX_DIFFS else []
        lost = [label(cited) for cited, _ in renew(snapshot, entry.citations, stale=True).lost]
        # The reason says already that a citation is lost.
        evidence = [
            each
            for each in exhibits
            if each.kind not in ("related_memory", "text_now")
            and not (each.kind == "note" and each.source in lost)
        ]
        values = dict.fromkeys((each.old, each.new) for each in stale.contradictions)
        origin, correction = stale_origin(entry, stale), _correction(snapshot, entry)
        found.append(
            StaleCard(
                entry.id, stale.reason or "", evidence, list(values), origin, correction, lost
            )
        )
    return found


def _correction(snapshot: Snapshot, entry: Entry) -> str | None:
    """Only a text that the page shows as it is, since it goes into a command."""
    text: str = (correction_of(snapshot, entry) or {}).get("content", "")
    return text if text and text.isprintable() and mask(text) == text else None


def reviews_of(snapshot: Snapshot) -> list[ReviewRow]:
    """Proposals, then entries that are only flagged."""
    rows = [
        show_review(snapshot, row.id) if place < _MAX_DIFFS and row.kind != "flag" else row
        for place, row in enumerate(list_reviews(snapshot, limit=None).reviews)
    ]
    return [replace(row, path=_repository_path(snapshot, row.path)) for row in rows]


def strip_local_paths(snapshot: Snapshot, message: str) -> str:
    """A report is passed around, so it does not say where its writer keeps the repository."""
    top = snapshot.workspace.boundary
    for spelling in {str(top), top.as_posix()} if top.name else ():
        message = message.replace(f"{spelling}/", "").replace(spelling, top.name)
    return message


def _repository_path(snapshot: Snapshot, shown: str) -> str:
    return os.path.relpath(shown, snapshot.workspace.boundary).replace(os.sep, "/")
