"""Check an edit before it is written: rules budget, conflicts, findability and regressions."""

from collections.abc import Sequence
from typing import Any

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring.other_layers import warn_of_other_layers, warn_of_paths_from_package
from memory_cli.authoring.remedy import remedy, remedy_by_update
from memory_cli.checks.rules_budget import ADVICE, RulesBudget
from memory_cli.checks.verdict import (
    Failure,
    describe_missing_words,
    failure_of,
    is_run,
    passes_unflagged,
    priority_of,
    severity_of,
)
from memory_cli.conflicts.find import Conflict, Findings, find_conflicts
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, clip, to_json
from memory_cli.search import semantic
from memory_cli.search.lanes.lexical import content_words
from memory_cli.search.ranking import Ranker
from memory_cli.store.cases import Case, Probe
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.snapshot import Snapshot

# The checks that `--force` overrides.
FORCE_OVERRIDES = frozenset({"conflict", "unfindable", "regression"})
# How many queries and prompts of other tests are run again. `test` is the authority.
_RERUN_ALONE = 40
_RERUN_IN_A_BATCH = 8
# Priority and a flag for review together change a score by less than this factor.
_RIVAL_SHARE = 0.4
_QUOTED_CHARS = 80
_PROBE_NAMES = {"query": "query", "prompt": "prompt", "silent_on": "test of silence on"}
_HARMS = {
    "forbidden": "it would return an entry that its must_not_return has",
    "not_delivered": "that would no longer be delivered",
    "delivered": "that would be delivered",
}


def prove(
    change: Change,
    before: Snapshot,
    entry_id: str,
    *,
    in_batch: bool = False,
    judged: Sequence[Conflict] = (),
) -> Findings:
    """Refuse what the step from `before` to `change.after` does wrong by this entry.

    A check that the options allow becomes a warning. A batch does without the slow ones among
    those, so that a forced one is a quick bulk load. `judged` are conflicts that a judge found.
    """
    old, new = Corpus.of(before).get(entry_id), Corpus.of(change.after).require(entry_id)
    if not new.is_live(before.now):
        return Findings()
    _check_rules_budget(change, before, new)
    skipped = change.options.allow if in_batch else frozenset()
    if skipped >= FORCE_OVERRIDES:
        return Findings()
    change.warnings += [w for w in semantic.warnings(change.after) if w not in change.warnings]
    failures = _new_failures(change.after, before, new)
    findings = _check_conflicts(change, old, new, judged, failures)
    if failures:
        message, advice = _describe_failures(failures), remedy(change.after, failures)
        _refuse_or_warn(change, "unfindable", new, message, *advice, failures=failures)
    if "regression" not in skipped:
        _check_other_tests(change, before, [new, old] if old else [new], in_batch)
    return findings


def _refuses(change: Change, check: str) -> bool:
    return check not in change.options.allow and change.after.config.dialect.refuses(check)


def _refuse_or_warn(
    change: Change, check: str, entry: Entry, reason: str, *advice: Advice, **details: Any
) -> None:
    if not _refuses(change, check):
        change.warn(check, entry.path, with_advice(reason, advice))
        return
    if no_model := semantic.unavailable(change.after):
        reason += f" This was judged without the model. {no_model.message}"
    override = Advice("To write it anyway, pass {}.", Argument("allow", check))
    raise Refused(check, reason, *advice, override, status=check, id=entry.id, **details)


def _check_rules_budget(change: Change, before: Snapshot, entry: Entry) -> None:
    if not entry.pinned:
        return
    budget = RulesBudget(change.after)
    if budget.is_over and budget.used > RulesBudget(before).used:
        raise Refused("over_budget", f"{budget.usage} {ADVICE}", status="over_budget", id=entry.id)
    if budget.is_nearly_spent:
        change.warn("rules_budget", entry.path, budget.usage)


def _check_conflicts(
    change: Change,
    old: Entry | None,
    new: Entry,
    judged: Sequence[Conflict],
    failures: list[Failure],
) -> Findings:
    after = change.after
    warn_of_paths_from_package(change, new)
    if new.is_page or (old and old.content == new.content and old.is_live(after.now)):
        return Findings()
    warn_of_other_layers(change, new)
    cases = [] if old else Cases.of(after).for_entry(new.id)
    queries = [query for case in cases for query in case.queries]
    findings = find_conflicts(after, new, queries, [p for c in cases for p in c.must_include])
    known = {other for conflict in findings.conflicts for other in conflict.matching_ids}
    findings.conflicts += [c for c in judged if not known.issuperset(c.matching_ids)]
    if findings.conflicts:
        clashes = {id_: c for c in reversed(findings.conflicts) for id_ in c.matching_ids}
        findings.related = [near for near in findings.related if near.id not in clashes]
        other = findings.conflicts[0].matching_ids[0]
        told = "; ".join(f"{id_} ({c.kind}: {c.reason})" for id_, c in list(clashes.items())[:3])
        details = {"valid": True, "conflicts": [], **to_json(findings)}
        reason, advice = (
            f"It conflicts with {told}.",
            _conflict_advice(list(clashes)[::-1], is_new=not old),
        )
        if "conflict" in change.options.allow:  # it is written, so it is too late for an argument
            link = f"memory-cli link {new.id} {other} --relation distinct_from"
            reason, advice = f"{reason} Retire one, or if both hold, run `{link}`.", []
        # What settling the conflict would not mend is said now, for one retry.
        lasting = [f for f in failures if f.reason == "not_found" or f.missing_phrases]
        if lasting and _refuses(change, "conflict") and _refuses(change, "unfindable"):
            reason += f" {_describe_failures(lasting)}"
            advice = [*remedy(after, lasting), *advice]
            details["failures"] = lasting
        _refuse_or_warn(change, "conflict", new, reason, *advice, **details)
    return findings


def _conflict_advice(others: list[str], *, is_new: bool) -> list[Advice]:
    relate = Advice(
        "If it replaces that, pass {}; if both hold, pass {}.",
        Argument("supersedes", others),
        Argument("distinct_from", others),
    )
    propose = Advice("To leave it to a reviewer, pass {}.", Argument("propose", True))
    return [relate, propose] if is_new else [relate]


def _new_failures(after: Snapshot, before: Snapshot, entry: Entry) -> list[Failure]:
    failed_already = {
        probe
        for case in Cases.of(before).for_entry(entry.id)
        if Corpus.of(before).get(entry.id) and is_run(before, case)
        for probe in case.probes
        if not passes_unflagged(before, case, probe)
    }
    return [
        _without_repeated_ids(failure)
        for case in Cases.of(after).for_entry(entry.id)
        for probe in case.probes
        if probe not in failed_already
        and (failure := failure_of(after, case, probe))
        and not failure.by_flag
    ]


def _without_repeated_ids(failure: Failure) -> Failure:
    """All of `found_ids` outrank what is not found at all, so the first stands for them."""
    if failure.reason == "not_found":
        failure.outranked_by = failure.outranked_by[:1]
    return failure


def _check_other_tests(
    change: Change, before: Snapshot, versions: list[Entry], in_batch: bool
) -> None:
    after, entry = change.after, versions[0]
    cases = Cases.of(after)
    suspects = cases.probes_near(versions, _RERUN_IN_A_BATCH if in_batch else _RERUN_ALONE)
    if in_batch:
        # A search takes longer as the store grows, so a batch runs only those that may matter.
        suspects = [pair for pair in suspects if _may_outrank(after, entry, *pair)]
    suspects += [(case, probe) for case in cases.that_forbid(entry.id) for probe in case.probes]
    broken = {
        (case.path, probe): failure
        for case, probe in suspects
        if case.memory_id != entry.id
        and not passes_unflagged(after, case, probe)
        and is_run(after, case)
        and severity_of(after, priority_of(after, case, Corpus.of(after).get(case.memory_id)))
        == "blocking"
        and passes_unflagged(before, case, probe)
        and (failure := failure_of(after, case, probe))
    }
    if failures := list(broken.values()):
        first = failures[0]
        message = (
            f"It would break the {_name_of(first)} of {first.memory_id}{_and_more(failures)}: "
            f"{_describe_harm(first)}. Word this memory more narrowly."
        )
        advice = remedy_by_update(after, failures)
        _refuse_or_warn(change, "regression", entry, message, *advice, failures=failures)


def _describe_failures(failures: list[Failure]) -> str:
    """The first with its cause. The words that the others lack are named too, for one retry."""
    first, cause = failures[0], failures[0].message
    words = list(dict.fromkeys(word for failure in failures for word in failure.missing_words))
    if first.reason == "not_found" and first.missing_words and not first.missing_phrases:
        cause = describe_missing_words(words)
    return f"The {_name_of(first)} would fail{_and_more(failures)}. {cause}"


def _name_of(failure: Failure) -> str:
    return f"{_PROBE_NAMES[failure.kind]} '{clip(failure.query, _QUOTED_CHARS)}'"


def _and_more(failures: list[Failure]) -> str:
    return f", and {len(failures) - 1:,} more" if len(failures) > 1 else ""


def _describe_harm(failure: Failure) -> str:
    """What happens to the entry of another test."""
    if failure.reason == "rank":
        return f"that would rank {failure.rank}, and must be within {failure.max_rank}"
    return _HARMS.get(failure.reason, "that would no longer be found")


def _may_outrank(snapshot: Snapshot, entry: Entry, case: Case, probe: Probe) -> bool:
    """Whether the query's words earn `entry` enough to come near what the test asks for."""
    ranker = Ranker.of(snapshot)
    corpus, lexical = ranker.corpus, ranker.fusion.lexical
    firsts = {
        i: corpus.index.with_facet(f"id:{fold_id(i)}")[:1] for i in (entry.id, case.memory_id)
    }
    wanted = {number for numbers in firsts.values() for number in numbers}
    words = content_words(corpus.analyzer.words(probe.text))
    found = [lexical.word_scores_among(word, wanted) for word in words]

    def score(entry_id: str) -> float:
        return sum(scores.get(number, 0) for scores in found for number in firsts[entry_id])

    has_other_lanes = bool(entry.triggers or entry.edges or entry.session)
    return has_other_lanes or score(entry.id) >= _RIVAL_SHARE * score(case.memory_id)
