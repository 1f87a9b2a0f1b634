"""Check an edit before it is written: rules budget, conflicts, findability and regressions."""

from collections.abc import Sequence
from typing import Any

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.checks.rules_budget import ADVICE, RulesBudget
from memory_cli.checks.verdict import (
    Failure,
    failure_of,
    is_run,
    passes,
    priority_of,
    severity_of,
)
from memory_cli.conflicts.find import Conflict, Findings, find_conflicts
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, to_json
from memory_cli.search import semantic
from memory_cli.search.lanes.lexical import content_words
from memory_cli.search.ranking import Ranker
from memory_cli.store.cases import Case
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.snapshot import Snapshot

# The checks that `--force` overrides.
FORCE_OVERRIDES = frozenset({"conflict", "unfindable", "regression"})
# How many queries of other tests are run again. `test` is the authority.
_RERUN_ALONE = 40
_RERUN_IN_A_BATCH = 8
# Priority and a flag for review together change a score by less than this factor.
_RIVAL_SHARE = 0.4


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
    findings = _check_conflicts(change, old, new, judged)
    _check_findable(change, before, new)
    if "regression" not in skipped:
        _check_other_tests(change, before, [new, old] if old else [new], in_batch)
    return findings


def _refuse_or_warn(
    change: Change, check: str, entry: Entry, reason: str, *advice: Advice, **details: Any
) -> None:
    if check in change.options.allow or not change.after.config.dialect.refuses(check):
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
    change: Change, old: Entry | None, new: Entry, judged: Sequence[Conflict]
) -> Findings:
    after = change.after
    if new.is_page or (old and old.content == new.content and old.is_live(after.now)):
        return Findings()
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
        reason, advice = f"It conflicts with {told}.", _conflict_advice(other, is_new=not old)
        if "conflict" in change.options.allow:  # it is written, so it is too late for an argument
            link = f"memory-cli link {new.id} {other} --relation distinct_from"
            reason, advice = f"{reason} Retire one, or if both hold, run `{link}`.", []
        _refuse_or_warn(change, "conflict", new, reason, *advice, **details)
    return findings


def _conflict_advice(other: str, *, is_new: bool) -> list[Advice]:
    relate = Advice(
        "If it replaces that, pass {}; if both hold, pass {}.",
        Argument("supersedes", [other]),
        Argument("distinct_from", [other]),
    )
    propose = Advice("To leave it to a reviewer, pass {}.", Argument("propose", True))
    return [relate, propose] if is_new else [relate]


def _check_findable(change: Change, before: Snapshot, entry: Entry) -> None:
    failed_already = {
        query
        for case in Cases.of(before).for_entry(entry.id)
        if Corpus.of(before).get(entry.id) and is_run(before, case)
        for query in case.queries
        if not passes(before, case, query)
    }
    failures = [
        failure
        for case in Cases.of(change.after).for_entry(entry.id)
        for query in case.queries
        if query not in failed_already and (failure := failure_of(change.after, case, query))
    ]
    if failures:
        first = failures[0]
        message = f"The query '{first.query}' would fail. {first.message}"
        _refuse_or_warn(change, "unfindable", entry, message, remedy(first), failures=failures)


def remedy(failure: Failure) -> Advice:
    keywords, phrases = Argument("keywords"), Argument("must_include")
    if failure.missing_phrases:
        return Advice("Keep that phrase in the content, or give the new one with {}.", phrases)
    if failure.reason == "forbidden":
        return Advice("Make the query more specific, or take that id out of must_not_return.")
    if failure.missing_words:
        return Advice(
            "Put what it lacks in the content or in {}, or ask in its own words.", keywords
        )
    return Advice("Make the query more specific, or add {} to set this memory apart.", keywords)


def _check_other_tests(
    change: Change, before: Snapshot, versions: list[Entry], in_batch: bool
) -> None:
    after, entry = change.after, versions[0]
    cases = Cases.of(after)
    near = cases.probes_near(versions, _RERUN_IN_A_BATCH if in_batch else _RERUN_ALONE)
    suspects = [(case, probe.text) for case, probe in near if probe.kind == "query"]
    if in_batch:
        # A search takes longer as the store grows, so a batch runs only those that may matter.
        suspects = [pair for pair in suspects if _may_outrank(after, entry, *pair)]
    suspects += [(case, query) for case in cases.that_forbid(entry.id) for query in case.queries]
    broken = {
        (case.path, query): failure
        for case, query in suspects
        if case.memory_id != entry.id
        and not passes(after, case, query)
        and is_run(after, case)
        and severity_of(after, priority_of(after, case, Corpus.of(after).get(case.memory_id)))
        == "blocking"
        and passes(before, case, query)
        and (failure := failure_of(after, case, query))
    }
    if failures := list(broken.values()):
        first = failures[0]
        keyword = f", or give {first.memory_id} a keyword" * (first.reason != "forbidden")
        message = (
            f"It would break the test of {first.memory_id}, for the query '{first.query}'. "
            f"{first.message} Word this memory more narrowly{keyword}."
        )
        _refuse_or_warn(change, "regression", entry, message, failures=failures)


def _may_outrank(snapshot: Snapshot, entry: Entry, case: Case, query: str) -> bool:
    """Whether the query's words earn `entry` enough to come near what the test asks for."""
    ranker = Ranker.of(snapshot)
    found = list(
        map(ranker.fusion.lexical.word_scores, content_words(ranker.corpus.analyzer.words(query)))
    )

    def score(entry_id: str) -> float:
        numbers = ranker.corpus.index.having(f"id:{fold_id(entry_id)}")[:1]
        return sum(scores.get(number, 0) for scores in found for number in numbers)

    has_other_lanes = bool(entry.triggers or entry.edges or entry.session)
    return has_other_lanes or score(entry.id) >= _RIVAL_SHARE * score(case.memory_id)
