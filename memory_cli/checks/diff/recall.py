"""Ask every tested query and prompt of two snapshots, and report where the answers differ."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from memory_cli.checks.verdict import Failure, failure_of, hits_pass, is_run
from memory_cli.index.cases import Cases
from memory_cli.results import Refused
from memory_cli.search.ranking import Hit, Ranker
from memory_cli.store.cases import Case, Probe
from memory_cli.store.snapshot import Snapshot

# An entry below this rank, and below its test's max_rank, counts as not found.
_RANK_DEPTH = 50
# Most entries are among this many hits, which cost half as much.
_FIRST_DEPTH = 5


@dataclass
class Fixed:
    memory_id: str
    query: str
    path: str
    kind: str = "query"


@dataclass
class RankChange:
    memory_id: str
    query: str
    before: int | None
    after: int | None


@dataclass
class Outcomes:
    broken: list[Failure] = field(default_factory=list)
    fixed: list[Fixed] = field(default_factory=list)
    rank_changes: list[RankChange] = field(default_factory=list)


def compare_recall(before: Snapshot, after: Snapshot, new_ids: Mapping[str, str]) -> Outcomes:
    """A test is broken if it fails now, and before it passed, was absent or did not block."""
    old_ids = {new: old for old, new in new_ids.items()}
    olds, news = _cases_by_probe(before), _cases_by_probe(after)
    outcomes = Outcomes()
    for done, ((entry_id, probe), cases) in enumerate(news.items(), 1):
        old_cases = olds.get((old_ids.get(entry_id, entry_id), probe), [])
        depth = max(_RANK_DEPTH, *(case.max_rank or 0 for case in (*cases, *old_cases)))
        failure, now = _failure_and_rank(after, cases, probe, depth)
        old_failure, was = _failure_and_rank(before, old_cases, probe, depth)
        if failure and (not old_failure or _is_blocking(failure) > _is_blocking(old_failure)):
            outcomes.broken.append(failure)
        elif old_failure and not failure:
            path = after.workspace.display_path(cases[0].path)
            outcomes.fixed.append(Fixed(entry_id, probe.text, path, probe.kind))
        if old_cases and was != now:
            outcomes.rank_changes.append(RankChange(entry_id, probe.text, was, now))
        after.workspace.progress("Comparing", done, len(news))
    outcomes.broken.sort(key=lambda failure: (not _is_blocking(failure), -failure.priority))
    outcomes.rank_changes.sort(key=lambda change: -_reciprocal_rank_loss(change))
    return outcomes


def _cases_by_probe(snapshot: Snapshot) -> dict[tuple[str, Probe], list[Case]]:
    asked: dict[tuple[str, Probe], list[Case]] = {}
    for case in Cases.of(snapshot).all():
        for probe in case.probes if is_run(snapshot, case) else ():
            asked.setdefault((case.memory_id, probe), []).append(case)
    return asked


def _failure_and_rank(
    snapshot: Snapshot, cases: list[Case], probe: Probe, depth: int
) -> tuple[Failure | None, int | None]:
    """The worst failure of one entry's cases, and its rank. One search mostly gives both."""
    hits = []
    if cases and probe.kind == "query":
        hits = _hits(snapshot, probe.text, _FIRST_DEPTH)
        if len(hits) < _FIRST_DEPTH or any(hit.id == cases[0].memory_id for hit in hits):
            depth = _FIRST_DEPTH
        else:
            hits = _hits(snapshot, probe.text, depth)
    in_doubt = (case for case in cases if not hits_pass(snapshot, case, hits, depth))
    failures = filter(None, (failure_of(snapshot, case, probe) for case in in_doubt))
    ranks = (rank for rank, hit in enumerate(hits, 1) if hit.id == cases[0].memory_id)
    return max(failures, key=lambda failure: failure.priority, default=None), next(ranks, None)


def _is_blocking(failure: Failure) -> bool:
    return failure.severity == "blocking"


def _hits(snapshot: Snapshot, query: str, depth: int) -> list[Hit]:
    try:
        return Ranker.of(snapshot).rank(query, depth)
    except Refused:
        return []


def _reciprocal_rank_loss(change: RankChange) -> float:
    """The loss in reciprocal rank, so that first to second comes before ninth to twelfth."""
    was, now = (1 / rank if rank else 0 for rank in (change.before, change.after))
    return was - now
