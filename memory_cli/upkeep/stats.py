"""Count what a store holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from memory_cli.citations.staleness import stale_reason
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.provenance.history import find_history, first_commit, history_notices
from memory_cli.results import Json, Notice, cut
from memory_cli.store.activity import activity_of
from memory_cli.store.entry import KINDS, RELATIONS, TIERS, Entry
from memory_cli.store.review import read_reviews
from memory_cli.store.snapshot import Snapshot

_MAX_LISTED = 5
_MAX_ORPHANS_LISTED = 20
_FADING_AFTER = timedelta(days=30)


@dataclass
class Coverage:
    tested: int
    untested: int
    # None for a store with no live entry.
    share: float | None
    queries: int


@dataclass
class Orphans:
    """Live entries with no edge in or out."""

    count: int
    ids: list[str]
    omitted: int = 0


@dataclass
class StatsResult:
    total: int
    memories: int
    pages: int
    by_kind: dict[str, int]
    by_tier: dict[str, int]
    by_status: dict[str, int]
    # From here on, retired and expired entries do not count.
    coverage: Coverage
    edges: dict[str, int]
    orphans: Orphans
    stale: int
    needs_review: int
    pending_reviews: int
    most_used: list[Json]
    # Used once, and not for a month. The least active first.
    fading: list[Json]
    # By first commit, as {id, created}. `created` is None for what is not committed yet.
    oldest: Json | None
    newest: Json | None
    warnings: list[Notice] = field(default_factory=list)


def stats(snapshot: Snapshot) -> StatsResult:
    corpus, cases = Corpus.of(snapshot), Cases.of(snapshot)
    entries, live = list(corpus.entries()), corpus.live()
    memories = [entry for entry in entries if not entry.is_page]
    live_ids = {entry.id for entry in live}
    tested = len(live_ids & cases.tested_ids())
    queries = sum(len(case.queries) for case in cases.all() if case.memory_id in live_ids)
    share = round(tested / len(live), 3) if live else None
    statuses = (entry.state(snapshot.now) for entry in entries)
    edges = (edge.relation for entry in live for edge in Graph.of(snapshot).outgoing(entry))
    most_used, fading = _most_used_and_fading(snapshot, live)
    by_age = _oldest_first(snapshot, live)
    return StatsResult(
        total=len(entries),
        memories=len(memories),
        pages=len(entries) - len(memories),
        by_kind=_count_in_order((memory.kind for memory in memories), KINDS),
        by_tier=_count_in_order((entry.tier for entry in entries), TIERS),
        by_status=_count_in_order(statuses, ("active", "expired", "retired")),
        coverage=Coverage(tested, len(live) - tested, share, queries),
        edges=_count_in_order(edges, RELATIONS),
        orphans=orphans(snapshot),
        stale=sum(stale_reason(snapshot, entry) is not None for entry in live),
        needs_review=sum(entry.needs_review is not None for entry in live),
        pending_reviews=sum(review.status == "pending" for review in read_reviews(snapshot)[0]),
        most_used=most_used[:_MAX_LISTED],
        fading=fading[:_MAX_LISTED],
        oldest=by_age[0] if by_age else None,
        newest=by_age[-1] if by_age else None,
        warnings=[*corpus.warnings(), *history_notices(snapshot)],
    )


def orphans(snapshot: Snapshot) -> Orphans:
    linked = {end.id for edge in Graph.of(snapshot).edges() for end in (edge.source, edge.target)}
    ids = [entry.id for entry in Corpus.of(snapshot).live() if entry.id not in linked]
    return Orphans(len(ids), *cut(ids, _MAX_ORPHANS_LISTED))


def _count_in_order(values: Iterable[str], order: Sequence[str]) -> dict[str, int]:
    counts = Counter(values)
    return {name: counts[name] for name in order if counts[name]}


def _most_used_and_fading(snapshot: Snapshot, live: list[Entry]) -> tuple[list[Json], list[Json]]:
    activity = activity_of(snapshot)
    used: list[Json] = []
    fading: list[Json] = []
    for entry in sorted(live, key=lambda entry: -activity[entry.id].use):
        if last := activity[entry.id].last_used:
            activation = round(activity[entry.id].activation, 2)
            row = {"id": entry.id, "activation": activation, "last_used": last.date().isoformat()}
            (fading if snapshot.now - last > _FADING_AFTER else used).append(row)
    return used, fading[::-1]


def _oldest_first(snapshot: Snapshot, live: list[Entry]) -> list[Json]:
    if find_history(snapshot) is None:
        return []
    commits = {entry.id: first_commit(snapshot, entry) for entry in live}
    dated = sorted((commit.date, entry_id) for entry_id, commit in commits.items() if commit)
    return [
        *({"id": entry_id, "created": date.date().isoformat()} for date, entry_id in dated),
        *({"id": entry_id, "created": None} for entry_id, commit in commits.items() if not commit),
    ]
