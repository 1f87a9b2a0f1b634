"""What an agent recalls differently after a range of commits."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from memory_cli.checks.diff.entries import (
    EntryChange,
    Pair,
    ProfileChange,
    SettingChange,
    describe_change,
    differing_entries,
    profile_changes,
    setting_changes,
)
from memory_cli.checks.diff.included import IncludedSides, included_sides
from memory_cli.checks.diff.recall import Fixed, Outcomes, RankChange, compare_recall
from memory_cli.checks.diff.weakening import (
    Weakening,
    hidden_failures,
    loosened_thresholds,
    weakened_tests,
)
from memory_cli.checks.verdict import Failure
from memory_cli.citations.staleness import staleness_of
from memory_cli.citations.states import Staleness
from memory_cli.conflicts.across import conflicts_across
from memory_cli.conflicts.find import find_conflicts
from memory_cli.git import compare
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import FAULTS, Corpus
from memory_cli.results import Notice, Refused, UsageError
from memory_cli.search import semantic
from memory_cli.search.overrides import lapsed_overrides, overridden_ids
from memory_cli.store import reading
from memory_cli.store.entry import Entry
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import EmptySnapshot, Snapshot
from memory_cli.store.workspace import Workspace

# What can fail a run, beside a broken blocking test.
FAIL_ON = ("weakened", "stale", "conflicts", "broken")
ITEMS_SHOWN = 100


@dataclass
class TestChanges:
    broken: list[Failure]
    fixed: list[Fixed]
    weakened: list[Weakening]


@dataclass
class NewlyStale:
    id: str
    type: str
    path: str
    reason: str
    contradicted: bool = False


@dataclass
class Clash:
    id: str
    matching_ids: list[str]
    kind: str
    reason: str
    # The included store that has `matching_ids`.
    store: str | None = None


@dataclass
class DiffResult:
    ok: bool
    # A commit id, or "nothing" before the first commit.
    base: str
    # A commit id, "work tree" or "staging area".
    head: str
    added: list[EntryChange]
    changed: list[EntryChange]
    retired: list[EntryChange]
    removed: list[EntryChange]
    tests: TestChanges
    rank_changes: list[RankChange]
    stale: list[NewlyStale]
    conflicts: list[Clash] = field(default_factory=list)
    profile: list[ProfileChange] = field(default_factory=list)
    config: list[SettingChange] = field(default_factory=list)
    # Why `ok` is false: "blocking", or names from FAIL_ON.
    failed_on: list[str] = field(default_factory=list)
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def diff(
    workspace: Workspace,
    revisions: Sequence[str] = (),
    *,
    staged: bool = False,
    fail_on: Collection[str] = (),
    limit: int | None = ITEMS_SHOWN,
) -> DiffResult:
    """`revisions` are those of `git diff`. With fewer than two, the head is the work tree."""
    base, head = _resolve_range(workspace, revisions)
    if staged and head:
        raise UsageError("--staged compares the staging area with one commit, not with two.")

    def work(after: Snapshot) -> DiffResult:
        # Both sides are read on one day, so that what merely expired is no change.
        before = (
            Revision(workspace, base, after.now) if base else EmptySnapshot(workspace, after.now)
        )
        ends = base or "nothing", head or ("staging area" if staged else "work tree")
        result = _compare_snapshots(before, after, *ends)
        _set_outcome(result, fail_on)
        _apply_limit(result, limit)
        return result

    return reading.read(workspace, work, at=head, staged=staged)


def _resolve_range(workspace: Workspace, revisions: Sequence[str]) -> tuple[str | None, str | None]:
    repository = workspace.require_git("`diff`")
    if len(revisions) > 2:
        raise UsageError("Give at most two revisions.")
    if not revisions:
        return repository.find_commit("HEAD"), None
    dots = next((mark for mark in ("...", "..") if mark in revisions[0]), None)
    if dots is None or len(revisions) == 2:
        base, *head = map(repository.commit_id, revisions)
        return base, next(iter(head), None)
    one, other = (repository.commit_id(end or "HEAD") for end in revisions[0].split(dots, 1))
    fork = compare.merge_base(repository, one, other) if dots == "..." else one
    if fork is None:
        raise Refused(
            "no_merge_base",
            f"The two sides of {revisions[0]} share no commit in this clone. If it is shallow, "
            "run `git fetch --unshallow`, or check out with `fetch-depth: 0` in CI.",
        )
    return fork, other


def _compare_snapshots(before: Snapshot, after: Snapshot, base: str, head: str) -> DiffResult:
    pairs = differing_entries(before, after)
    settings = setting_changes(before, after)
    new_ids = {old.id: new.id for old, new, *_ in pairs if old and new and old.id != new.id}
    same_recall = not (pairs or settings) and Cases.of(before).all() == Cases.of(after).all()
    for side in () if same_recall else (before, after):
        semantic.require(side)
    outcomes = Outcomes() if same_recall else compare_recall(before, after, new_ids)
    weakened = [
        *loosened_thresholds(after, settings),
        *hidden_failures(before, after),
        *weakened_tests(before, after, new_ids),
    ]
    groups: defaultdict[str, list[EntryChange]] = defaultdict(list)
    for pair in pairs:
        groups[_change_kind(pair)].append(describe_change(after, pair))
    faults = [notice for notice in Cases.of(after).notices() if notice.code in FAULTS]
    result = DiffResult(
        ok=True,
        base=base,
        head=head,
        added=groups["added"],
        changed=groups["changed"],
        retired=groups["retired"],
        removed=groups["removed"],
        tests=TestChanges(outcomes.broken, outcomes.fixed, weakened),
        rank_changes=outcomes.rank_changes,
        stale=_find_newly_stale(before, after, new_ids),
        conflicts=_conflicts(after, pairs),
        profile=profile_changes(before, after),
        config=settings,
        warnings=[*Corpus.of(after).warnings(), *map(after.workspace.shown_notice, faults)],
    )
    for included in included_sides(before, after, result.warnings):
        _add_included(result, included, after, pairs)
    return result


def _add_included(
    result: DiffResult, included: IncludedSides, project: Snapshot, own_pairs: list[Pair]
) -> None:
    """Its entries that differ, and the conflicts that a change in either store brings."""
    pairs = differing_entries(included.before, included.after)
    for pair in () if included.is_inherited else pairs:
        change = describe_change(included.after, pair)
        change.store = included.name
        getattr(result, _change_kind(pair)).append(change)
    if pairs:
        known, lapsed = (lapsed_overrides(project, [s]) for s in (included.before, included.after))
        result.warnings += [notice for notice in lapsed if notice not in known]
    found = {
        (new.id, conflict.matching_ids[0]): conflict
        for new in _new_statements(own_pairs, project)
        for conflict in conflicts_across(included.after, new)
    } | {
        (conflict.matching_ids[0], new.id): conflict
        for new in _new_statements(pairs, project)
        for conflict in conflicts_across(project, new)
    }
    replaced = overridden_ids(project)
    result.conflicts += [
        Clash(own, [theirs], conflict.kind, conflict.reason, included.name)
        for (own, theirs), conflict in found.items()
        if theirs not in replaced
    ]


def _new_statements(pairs: list[Pair], after: Snapshot) -> Iterator[Entry]:
    """Those that say something new, or say it in new places."""
    for old, new, *_ in pairs:
        if new and not (old and old.is_live(after.now) and _claim(old) == _claim(new)):
            yield new


def _claim(entry: Entry) -> tuple[object, ...]:
    return entry.content, entry.applies_to, entry.overrides


def _change_kind(pair: Pair) -> str:
    if not (pair.old and pair.new):
        return "added" if pair.new else "removed"
    return "retired" if pair.new.status == "retired" != pair.old.status else "changed"


def _find_newly_stale(
    before: Snapshot, after: Snapshot, new_ids: dict[str, str]
) -> list[NewlyStale]:
    old_ids = {new: old for old, new in new_ids.items()}
    found = []
    for entry in Corpus.of(after).with_facet("cites"):
        if not entry.is_live(after.now):
            continue
        causes = staleness_of(after, entry).causes
        if causes and (old := Corpus.of(before).get(old_ids.get(entry.id, entry.id))):
            known = {c.key: bool(c.contradictions) for c in staleness_of(before, old).causes}
            # What was only stale, and is now false, is news.
            causes = tuple(
                c for c in causes if c.key not in known or (c.contradictions and not known[c.key])
            )
        if reason := (new := Staleness(causes)).reason:
            path = after.workspace.display_path(entry.path)
            found.append(NewlyStale(entry.id, entry.type, path, reason, new.contradicted))
    found.sort(key=lambda stale: not stale.contradicted)
    return found


def _conflicts(after: Snapshot, pairs: list[Pair]) -> list[Clash]:
    """The check that `add` makes, for files edited by hand. Each pair is named once."""
    clashes = []
    told: set[tuple[str, str]] = set()
    for _, new, *_ in pairs:
        if not new or new.is_page or not new.is_live(after.now):
            continue
        for conflict in find_conflicts(after, new).conflicts:
            if others := [other for other in conflict.matching_ids if (other, new.id) not in told]:
                told.update((new.id, other) for other in others)
                clashes.append(Clash(new.id, others, conflict.kind, conflict.reason))
    return clashes


def _set_outcome(result: DiffResult, fail_on: Collection[str]) -> None:
    found = {
        "blocking": any(failure.severity == "blocking" for failure in result.tests.broken),
        "broken": result.tests.broken,
        "weakened": result.tests.weakened,
        "stale": result.stale,
        "conflicts": result.conflicts,
    }
    result.failed_on = [name for name in found if found[name] and name in ("blocking", *fail_on)]
    result.ok = not result.failed_on


def _apply_limit(result: DiffResult, limit: int | None) -> None:
    """Cut each list to `limit`, but keep every change to a pinned rule."""
    if limit is None:
        return
    for entries in (result.added, result.changed, result.retired, result.removed):
        entries.sort(key=lambda entry: not entry.pinned)
        kept = max(limit, sum(entry.pinned for entry in entries))
        result.omitted += len(entries[kept:])
        del entries[kept:]
    for items in (
        *vars(result.tests).values(),
        result.rank_changes,
        result.stale,
        result.conflicts,
    ):
        result.omitted += len(items[limit:])
        del items[limit:]
