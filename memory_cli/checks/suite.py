"""Run a store's test cases."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memory_cli.browse.selection import find_entry
from memory_cli.checks import advisories
from memory_cli.checks.staged import Staged
from memory_cli.checks.verdict import Failure, failure_of, failures_of, is_run
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import FAULTS, Corpus
from memory_cli.results import Notice, Refused
from memory_cli.search import semantic
from memory_cli.store import layout
from memory_cli.store.cases import Case
from memory_cli.store.snapshot import Snapshot

_SEVERITIES = ("note", "warning", "blocking")


@dataclass
class SuiteResult:
    ok: bool
    # Queries and prompts, not files.
    total: int
    failed: int
    blocking_failed: int
    elapsed_ms: float
    failures: list[Failure]
    # Live memories that no test case names.
    untested: int
    # Files that could not be read. Each fails the run, and is among `warnings`.
    unreadable: int = 0
    # Of the staging area: queries that fail in HEAD too. They are not among `failures`.
    failed_at_head: int = 0
    warnings: list[Notice] = field(default_factory=list)


def chosen_cases(snapshot: Snapshot, ids: Sequence[str] = ()) -> list[Case]:
    """The test cases to run: those of `ids`, or all."""
    cases = Cases.of(snapshot)
    ids = _as_ids(snapshot, ids)
    for entry_id in ids:
        for fault in () if cases.for_entry(entry_id) else cases.unreadable_for(entry_id):
            shown = snapshot.workspace.display_path(fault.path)
            raise Refused(fault.code, f"{shown} cannot be read. {fault.message}", id=entry_id)
        if not cases.for_entry(entry_id):
            raise Refused(
                "untested",
                f"'{entry_id}' has no test case. `memory-cli update {entry_id} -q QUERY` adds one.",
                id=entry_id,
            )
    named = [case for entry_id in ids for case in cases.for_entry(entry_id)]
    return [case for case in named or cases.all() if is_run(snapshot, case)]


def _as_ids(snapshot: Snapshot, names: Sequence[str]) -> list[str]:
    """Ids for names, each a slug, a path, or the id of a test whose entry is gone."""
    testing = Cases.of(snapshot).for_entry
    return list(dict.fromkeys(n if testing(n) else find_entry(snapshot, n).id for n in names))


def run_suite(snapshot: Snapshot, ids: Sequence[str] = (), *, strict: bool = False) -> SuiteResult:
    """Under `strict`, any failure or warning fails the run.

    The staging area is judged only on what is new since HEAD.
    """
    semantic.require(snapshot)
    started, staged = time.perf_counter(), Staged.of(snapshot)
    corpus, workspace = Corpus.of(snapshot), snapshot.workspace
    cases = chosen_cases(snapshot, ids)
    semantic.keep_queries(snapshot, (query for case in cases for query in case.queries))
    failures: list[Failure] = []
    for done, case in enumerate(cases, 1):
        failures += failures_of(snapshot, case)
        workspace.progress("Testing", done, len(cases))
    failures.sort(key=lambda failure: -failure.priority)
    fresh = [case for case in cases if not (staged and staged.head) or case.path in staged.changed]
    notices = [*corpus.notices(), *Cases.of(snapshot).notices(), *_test_warnings(snapshot, fresh)]
    notices += _not_run_notices(snapshot, ids, cases)
    unreadable = {notice.path for notice in unreadable_files(snapshot)}
    all_failed = len(failures)
    if (failures or notices) and staged and staged.head:
        for side in (staged, *staged.merge_parents):
            failures = [failure for failure in failures if not _failed_before(side, failure)]
            before = {notice.path for notice in unreadable_files(side.head)} if side.head else set()
            unreadable = {path for path in unreadable if side.old_path(path) not in before}
        notices = [n for n in notices if n.path in staged.changed or n.path in unreadable]
    blocking = sum(failure.severity == "blocking" for failure in failures)
    return SuiteResult(
        ok=not (blocking or unreadable or (strict and (failures or notices))),
        total=sum(len(case.probes) for case in cases),
        failed=len(failures),
        blocking_failed=blocking,
        elapsed_ms=round((time.perf_counter() - started) * 1000, 1),
        failures=failures,
        untested=_count_untested(snapshot),
        unreadable=len(unreadable),
        failed_at_head=all_failed - len(failures),
        warnings=list(map(workspace.shown_notice, notices)),
    )


def unreadable_files(snapshot: Snapshot) -> list[Notice]:
    corpus = Corpus.of(snapshot)
    notices = [*corpus.notices(), *Cases.of(snapshot).notices()]
    return [notice for notice in notices if _fails_the_run(corpus, notice)]


def _failed_before(staged: Staged, failure: Failure) -> bool:
    """Whether HEAD fails it too, and at least as severely."""
    head = staged.head
    if head is None:
        return False
    entry = Corpus.of(staged.snapshot).get(failure.memory_id)
    ids = [failure.memory_id]
    if entry and entry.path != (old_path := staged.old_path(entry.path)):
        ids += [old.id for old in Corpus.of(head).in_files({old_path})]
    earlier = [
        failure_of(head, case, failure.probe)
        for entry_id in ids
        for case in Cases.of(head).for_entry(entry_id)
        if failure.probe in case.probes and is_run(head, case)
    ]
    gravity = _SEVERITIES.index
    return any(old and gravity(old.severity) >= gravity(failure.severity) for old in earlier)


def _fails_the_run(corpus: Corpus, notice: Notice) -> bool:
    """Broken frontmatter does not: the page is still read, and `validate` reports it."""
    slug = corpus.snapshot.config.page_slug(notice.path)
    still_read = slug and corpus.get(layout.PAGE_ID_PREFIX + slug)
    return notice.code in FAULTS and not still_read


def _count_untested(snapshot: Snapshot) -> int:
    corpus = Corpus.of(snapshot)
    ids = corpus.index.column("id")
    left_out = {ids[number] for number in (*corpus.hidden, *corpus.index.with_facet("page"))}
    return len(corpus.ids() - left_out - Cases.of(snapshot).tested_ids())


def _not_run_notices(snapshot: Snapshot, ids: Sequence[str], cases: list[Case]) -> list[Notice]:
    """Say which tests were not run, so that an empty run does not look like a pass."""
    if not (ids or cases):
        message = 'There is no test to run. `memory-cli add "TEXT" -q QUERY` writes one.'
        return [Notice("empty_suite", layout.TEST_CASES, message)]
    named = filter(None, map(Corpus.of(snapshot).get, _as_ids(snapshot, ids)))
    return [
        Notice("not_live", entry.path, f"{entry.id} is retired or expired, so its test is not run.")
        for entry in named
        if not entry.is_live(snapshot.now)
    ]


def _orphan_notices(snapshot: Snapshot) -> Iterator[Notice]:
    corpus = Corpus.of(snapshot)
    for case in Cases.of(snapshot).all():
        if corpus.get(case.memory_id) is None:
            yield Notice("orphan_test", case.path, f"No entry has the id '{case.memory_id}'.")


def _test_warnings(snapshot: Snapshot, cases: list[Case]) -> list[Notice]:
    return [
        *snapshot.config.dialect.orphan_warnings(_orphan_notices(snapshot)),
        *advisories.trigger_only(snapshot, cases),
        *advisories.keyword_only(snapshot, cases),
    ]
