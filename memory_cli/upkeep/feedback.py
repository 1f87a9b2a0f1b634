"""Record whether a result was useful, and turn that into a test."""

from dataclasses import dataclass, field

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring import editing
from memory_cli.authoring.remedy import remedy_by_update
from memory_cli.browse.elsewhere import store_holding
from memory_cli.browse.selection import find_entry
from memory_cli.checks.verdict import failure_of, is_run
from memory_cli.index.cases import Cases
from memory_cli.index.facets import plain_content
from memory_cli.results import Refused, UsageError
from memory_cli.store import usage
from memory_cli.store.cases import Case, Probe
from memory_cli.store.change import Change, WriteOptions, Written, open_change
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
    # If it became a test of delivery: the prompt, which may have come from the log.
    prompt: str | None = None


def feedback(
    workspace: Workspace,
    entry_id: str,
    useful: bool,
    write: WriteOptions,
    *,
    query: str | None = None,
    prompt: str | None = None,
    as_test: bool = False,
) -> FeedbackResult:
    """With `as_test`, the test is written even if it fails, so that the miss is tracked."""
    if query is not None and prompt is not None:
        raise UsageError(Advice("Give {} or {}, not both.", Argument("query"), Argument("prompt")))
    tests: list[str] = []
    written = Written(dry_run=write.dry_run)
    if not as_test:
        workspace, entry_id = store_holding(workspace, entry_id)
        entry = read(workspace, lambda snapshot: find_entry(snapshot, entry_id))
    else:
        with open_change(workspace, write) as change:
            entry = find_entry(change.before, entry_id)
            probe = _choose_probe(change, entry, useful, query, prompt)
            if probe.kind == "query":
                cases = (_add_test_query if useful else _forbid_in_tests)(change, entry, probe.text)
            else:
                cases, prompt = _add_test_prompt(change, entry, probe), probe.text
            _warn_of_failures(change, cases, probe)
            tests = [workspace.display_path(case.path) for case in cases]
            written = change.apply(f"Test {entry.id} by feedback")
    if not write.dry_run:
        event = "useful" if useful else "not_useful"
        usage.record(workspace, event, ids=[entry.id], query=query or prompt)
    verdict = "useful" if useful else "not"
    tested_prompt = prompt if as_test else None
    return FeedbackResult("recorded", entry.id, verdict, tests, tested_prompt, **vars(written))


def _choose_probe(
    change: Change, entry: Entry, useful: bool, query: str | None, prompt: str | None
) -> Probe:
    """What was given, else what the log has last of this entry."""
    kind = "prompt" if useful else "silent_on"
    if prompt and prompt.strip():
        return Probe(kind, prompt)
    logged = _logged_prompts(change.workspace, entry, misses=useful)
    if query and query.strip():
        # Noise from the hook needs no right answer to be set against, as a wrong hit does.
        was_injected = not useful and _normalize_query(query) in map(_normalize_query, logged)
        return Probe(kind if was_injected and not _rivals(change, entry, query) else "query", query)
    if logged and query is None and prompt is None:
        return Probe(kind, logged[-1])
    template = "The log has no prompt for this entry, so {} needs the {} or {} that was asked."
    raise UsageError(Advice(template, *map(Argument, ("as_test", "query", "prompt"))))


def _logged_prompts(workspace: Workspace, entry: Entry, *, misses: bool) -> list[str]:
    """Those that brought the entry, oldest first. With `misses`, also those it was weighed for."""
    prompts = []
    for event in usage.events(workspace, "injected", *(["gate"] if misses else [])):
        named = event.get("ids") or event.get("scored")
        ids = (
            [e.get("id") if isinstance(e, dict) else e for e in named]
            if isinstance(named, list)
            else []
        )
        # With a path or tags, the prompt alone would not give the same entries.
        if entry.id in ids and isinstance(event.get("query"), str) and not event.get("narrowed"):
            prompts.append(event["query"])
    return [prompt for prompt in prompts if prompt.strip()]


def _add_test_prompt(change: Change, entry: Entry, probe: Probe) -> list[Case]:
    """The latest verdict on a prompt replaces the opposite one."""
    name, opposite = (
        ("prompts", "silent_on") if probe.kind == "prompt" else ("silent_on", "prompts")
    )
    cases = Cases.of(change.before).for_entry(entry.id)
    if not any(probe in case.probes for case in cases):
        earlier = getattr(cases[0], name) if cases else []
        editing.patch_test(change, entry, {name: [*earlier, probe.text]})
    for case in cases:
        if probe.text in (texts := getattr(case, opposite)):
            kept = [text for text in texts if text != probe.text]
            editing.patch_json(change, case.path, {opposite: kept or None})
            change.warn("queries_dropped", case.path, f"That prompt was taken out of {opposite}.")
    return [case for case in Cases.of(change.after).for_entry(entry.id) if probe in case.probes]


def _add_test_query(change: Change, entry: Entry, query: str) -> list[Case]:
    cases = Cases.of(change.before).for_entry(entry.id)
    if not any(_has_query(case, query) for case in cases):
        queries = [*(cases[0].queries if cases else ()), query]
        editing.patch_test(change, entry, {"queries": queries})
    return [case for case in Cases.of(change.after).for_entry(entry.id) if _has_query(case, query)]


def _rivals(change: Change, entry: Entry, query: str) -> list[Case]:
    """The tests of other entries that ask this query."""
    cases = Cases.of(change.before).all()
    return [case for case in cases if case.memory_id != entry.id and _has_query(case, query)]


def _forbid_in_tests(change: Change, entry: Entry, query: str) -> list[Case]:
    others = _rivals(change, entry, query)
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


def _warn_of_failures(change: Change, cases: list[Case], probe: Probe) -> None:
    for case in cases:
        if not is_run(change.after, case):
            message = f"This test is not run, since {case.memory_id} is not active."
            change.warn("not_live", case.path, message)
            continue
        failure = failure_of(change.after, case, probe)
        if failure and failure.reason == "bad_query":
            raise UsageError(failure.message)
        if failure:
            advice = remedy_by_update(change.after, [failure])
            if failure.forbidden_ids:
                advice = [Advice("Reword or retire that entry.")]
            message = f"This test fails until that is mended. {failure.message}"
            change.warn("test_fails", case.path, with_advice(message, advice))
