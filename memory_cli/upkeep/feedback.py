"""Record whether a result was useful, and turn that into a test."""

from dataclasses import dataclass, field

from memory_cli.advice import Advice, Argument
from memory_cli.authoring import editing
from memory_cli.authoring.proof import remedy
from memory_cli.browse.selection import find_entry
from memory_cli.checks.verdict import failure_of, is_run
from memory_cli.index.cases import Cases
from memory_cli.index.facets import plain_content
from memory_cli.results import Refused, UsageError
from memory_cli.store import usage
from memory_cli.store.cases import Case
from memory_cli.store.change import Change, WriteOptions, Written, changing
from memory_cli.store.entry import Entry
from memory_cli.store.reading import read
from memory_cli.store.workspace import Workspace


@dataclass
class FeedbackResult(Written):
    status: str
    id: str
    verdict: str
    # The test cases that now hold it.
    tests: list[str] = field(default_factory=list)


def feedback(
    workspace: Workspace,
    entry_id: str,
    useful: bool,
    write: WriteOptions,
    *,
    query: str | None = None,
    as_test: bool = False,
) -> FeedbackResult:
    """With `as_test`, the test is written even if it fails, so that the miss is tracked."""
    tests: list[str] = []
    written = Written(dry_run=write.dry_run)
    if not as_test:
        entry = read(workspace, lambda snapshot: find_entry(snapshot, entry_id))
    elif not query or not query.strip():
        raise UsageError(
            Advice("{} needs the {} that was asked.", Argument("as_test"), Argument("query"))
        )
    else:
        with changing(workspace, write) as change:
            entry = find_entry(change.before, entry_id)
            cases = (_add_test_query if useful else _forbid_in_tests)(change, entry, query)
            _warn_of_failures(change, cases, query)
            tests = [workspace.shown(case.path) for case in cases]
            written = change.apply(f"Test {entry.id} by feedback")
    if not write.dry_run:
        usage.record(workspace, "useful" if useful else "not_useful", ids=[entry.id], query=query)
    verdict = "useful" if useful else "not"
    return FeedbackResult("recorded", entry.id, verdict, tests, **vars(written))


def _add_test_query(change: Change, entry: Entry, query: str) -> list[Case]:
    cases = Cases.of(change.before).for_entry(entry.id)
    if not any(_has_query(case, query) for case in cases):
        queries = [*(cases[0].queries if cases else ()), query]
        editing.patch_test(change, entry, {"queries": queries})
    return [case for case in Cases.of(change.after).for_entry(entry.id) if _has_query(case, query)]


def _forbid_in_tests(change: Change, entry: Entry, query: str) -> list[Case]:
    asking = [case for case in Cases.of(change.before).all() if _has_query(case, query)]
    others = [case for case in asking if case.memory_id != entry.id]
    if not others:
        raise Refused(
            "no_such_test",
            f"No test of another entry asks '{query}', so none can forbid {entry.id}. First name "
            "the right answer: `memory-cli feedback RIGHT_ID useful --query QUERY --as-test`.",
            id=entry.id,
        )
    for case in others:
        case.must_not_return = list(dict.fromkeys([*case.must_not_return, entry.id]))
        editing.patch_json(change, case.path, {"must_not_return": case.must_not_return})
    return others


def _has_query(case: Case, query: str) -> bool:
    return _normalize_query(query) in map(_normalize_query, case.queries)


def _normalize_query(query: str) -> str:
    return plain_content(query).rstrip("?")


def _warn_of_failures(change: Change, cases: list[Case], query: str) -> None:
    for case in cases:
        if not is_run(change.after, case):
            message = f"This test is not run, since {case.memory_id} is not active."
            change.warn("not_live", case.path, message)
            continue
        failure = failure_of(change.after, case, query)
        if failure and failure.reason == "bad_query":
            raise UsageError(failure.message)
        if failure:
            advice = (
                "Reword or retire that entry."
                if failure.forbidden_ids
                else remedy(failure).sentence()
            )
            message = f"This test fails until the miss is mended. {failure.message} {advice}"
            change.warn("test_fails", case.path, message)
