"""The ways to make a test pass by asking less of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from memory_cli.checks import delivery
from memory_cli.checks.diff.entries import SettingChange
from memory_cli.checks.verdict import is_run, passes, priority_of, severity_of
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import quote_each, to_text
from memory_cli.store import layout
from memory_cli.store.cases import Case
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold

# A higher value of any of these lets more through.
_THRESHOLDS = ("priority_thresholds.", "performance_budget_ms.", "tests.max_rank")
_LOSSES = {
    "query": ("lost_query", "It no longer asks {}."),
    "prompt": ("lost_prompt", "It no longer requires delivery for {}."),
    "silent_on": ("lost_silence", "It no longer requires silence on {}."),
}
Finding = tuple[str, str]


@dataclass(kw_only=True)
class Weakening:
    # Absent where the config loosened every test.
    memory_id: str | None = None
    # deleted, retired, lost_query, lost_prompt, lost_silence, lost_phrase, lost_exclusion, rank,
    # priority or threshold
    reason: str
    message: str
    path: str


def weakened_tests(
    before: Snapshot, after: Snapshot, new_ids: Mapping[str, str]
) -> list[Weakening]:
    """`new_ids` has the entries that were renamed, by their old ids."""
    found = []
    for old in Cases.of(before).all():
        if not is_run(before, old):
            continue
        entry_id = new_ids.get(old.memory_id, old.memory_id)
        cases = Cases.of(after).for_entry(entry_id)
        path = after.workspace.display_path(cases[0].path if cases else old.path)
        findings = dict.fromkeys(_findings(before, after, old, entry_id, cases))
        found += [
            Weakening(memory_id=entry_id, reason=reason, message=message, path=path)
            for reason, message in findings
        ]
    return found


def loosened_thresholds(after: Snapshot, settings: Sequence[SettingChange]) -> list[Weakening]:
    return [
        Weakening(
            reason="threshold",
            message="format was removed, so tests follow the looser rules of a reference store."
            if change.setting == "format"
            else f"{change.setting} went {_describe_range(change.before, change.after)}.",
            path=after.workspace.display_path(layout.CONFIG),
        )
        for change in settings
        if _loosens(change)
    ]


def hidden_failures(before: Snapshot, after: Snapshot) -> list[Weakening]:
    """Tests of delivery that pass only because a setting of the hook changed."""
    changed = [key for key in delivery.SETTINGS if before.config[key] != after.config[key]]
    if not changed:
        return []
    unchanged = after.with_settings({key: before.config[key] for key in changed})
    cause = " and ".join(
        f"{key} went from {to_text(before.config[key])} to {to_text(after.config[key])}"
        for key in changed
    )
    return [
        Weakening(
            memory_id=case.memory_id,
            reason="threshold",
            message=f"Its test ({probe.label}) passes only because {cause}.",
            path=after.workspace.display_path(layout.CONFIG),
        )
        for case in Cases.of(after).all()
        for probe in case.probes
        if probe.kind != "query"
        and is_run(after, case)
        and passes(after, case, probe)
        and not passes(unchanged, case, probe)
    ]


def _loosens(change: SettingChange) -> bool:
    if change.setting == "format":
        # With none, a test whose memory is gone only warns, and a substring is a match.
        return change.after is None
    return change.setting.startswith(_THRESHOLDS) and _limit_or_infinity(
        change.after
    ) > _limit_or_infinity(change.before)


def _findings(
    before: Snapshot, after: Snapshot, old: Case, entry_id: str, cases: list[Case]
) -> Iterator[Finding]:
    entry = Corpus.of(after).get(entry_id)
    if entry and not entry.is_live(after.now):
        if not (newer := _replacements(after, entry_id)):
            how = "was retired" if entry.status == "retired" else "was set to expire"
            yield "retired", f"Its memory {how} with no replacement, so the test no longer runs."
        elif _is_blocking(before, old) and not any(
            _is_blocking(after, case)
            for other in newer
            for case in Cases.of(after).for_entry(other)
        ):
            yield "retired", f"It blocked, and no test of its replacement {quote_each(newer)} does."
        return
    if not cases and any(notice.path == old.path for notice in Cases.of(after).notices()):
        yield "deleted", "The test's file can no longer be read, so it does not run."
        return
    if not cases:
        yield "deleted", "The test was deleted" + ("." if entry else ", and so was its memory.")
        return
    dropped = [probe for probe in old.probes if not any(probe in case.probes for case in cases)]
    for kind, (reason, message) in _LOSSES.items():
        if lost := [probe.text for probe in dropped if probe.kind == kind]:
            yield reason, message.format(quote_each(lost))
    # Of an entry's test cases, those that still ask the old queries succeed the old one.
    successors = [case for case in cases if set(case.probes) & set(old.probes)] or cases
    yield from _lost_assertions(after, old, successors)
    yield from _looser_limits(before, after, old, successors)


def _lost_assertions(after: Snapshot, old: Case, successors: list[Case]) -> Iterator[Finding]:
    phrases = [fold(phrase) for case in successors for phrase in case.must_include]
    if lost := [p for p in old.must_include if not any(fold(p) in kept for kept in phrases)]:
        yield "lost_phrase", f"It no longer requires {quote_each(lost)}."
    excluded = {other for case in successors for other in case.must_not_return}
    let_in = filter(None, map(Corpus.of(after).get, set(old.must_not_return) - excluded))
    if lost := sorted(other.id for other in let_in if other.is_live(after.now)):
        yield "lost_exclusion", f"It no longer forbids {quote_each(lost)}."


def _looser_limits(
    before: Snapshot, after: Snapshot, old: Case, successors: list[Case]
) -> Iterator[Finding]:
    # A looser default is reported once, as a threshold.
    if old.max_rank or any(case.max_rank for case in successors):
        was = _limit_or_infinity(old.max_rank or before.config["tests.max_rank"])
        now = min(
            _limit_or_infinity(case.max_rank or after.config["tests.max_rank"])
            for case in successors
        )
        if now > was:
            yield "rank", f"Its max_rank went {_describe_range(was, now)}."
    entry = Corpus.of(after).get(successors[0].memory_id)
    own = old.priority, max(case.priority for case in successors)
    with_memory = (
        priority_of(before, old, Corpus.of(before).get(old.memory_id)),
        max(priority_of(after, case, entry) for case in successors),
    )
    # A test whose memory is gone is reported as broken instead.
    lowered = [(was, now) for was, now in (with_memory if entry else own, own) if now < was]
    if lowered:
        yield "priority", f"Its priority went {_describe_range(*lowered[0])}."


def _is_blocking(snapshot: Snapshot, case: Case) -> bool:
    priority = priority_of(snapshot, case, Corpus.of(snapshot).get(case.memory_id))
    return severity_of(snapshot, priority) == "blocking"


def _replacements(snapshot: Snapshot, entry_id: str) -> list[str]:
    """The live entries that supersede it, or supersede one that did."""
    live: list[str] = []
    waiting, seen = [entry_id], {entry_id}
    while waiting:
        for other in Corpus.of(snapshot).successors_of(waiting.pop()):
            if other.id not in seen:
                seen.add(other.id)
                (live if other.is_live(snapshot.now) else waiting).append(other.id)
    return live


def _limit_or_infinity(limit: float | None) -> float:
    return math.inf if limit is None else limit


def _describe_range(*limits: float | None) -> str:
    was, now = (
        "no limit" if _limit_or_infinity(limit) == math.inf else f"{limit:g}" for limit in limits
    )
    return f"from {was} to {now}"
