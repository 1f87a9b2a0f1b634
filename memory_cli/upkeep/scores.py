"""How much each entry is used, how often its cited files change, and whether a check is due."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from memory_cli.citations.notation import cited_path
from memory_cli.citations.staleness import citation_states, staleness_of
from memory_cli.citations.states import STATES
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.history import find_history, history_notices
from memory_cli.results import Notice, UsageError, cut
from memory_cli.search.filters import Filters
from memory_cli.store.activity import activity_of
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

SORTS = ("activation", "ema", "volatility")
DEFAULT_LIMIT = 20
_VOLATILITY_DAYS = 90
_DUE_ACTIVATION = 8
_CHECK_INTERVAL = timedelta(days=14)


@dataclass
class Score:
    id: str
    type: str
    path: str
    activation: float
    ema: float
    volatility: float
    # The worst state among them, or "none".
    citations: str
    due: bool
    stale: bool = False
    stale_reason: str | None = None
    contradicted: bool = False
    needs_review: str | None = None
    last_checked: str | None = None
    useful: int = 0
    not_useful: int = 0


@dataclass
class ScoresResult:
    scores: list[Score]
    total: int
    due: int
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def scores(
    snapshot: Snapshot,
    *,
    needs_review: bool = False,
    tags: Sequence[str] = (),
    sort: str = "activation",
    limit: int | None = DEFAULT_LIMIT,
) -> ScoresResult:
    """Score the live entries. `needs_review` keeps those that are flagged or due."""
    if sort not in SORTS:
        raise UsageError(f"Scores sort by one of {', '.join(SORTS)}, not by '{sort}'.")
    corpus = Corpus.of(snapshot)
    rows = [score_of(snapshot, e) for e in filter(Filters(tags=tags).accepts, corpus.live())]
    rows = [row for row in rows if row.due or row.needs_review or not needs_review]
    rows.sort(
        key=lambda row: (needs_review and row.contradicted, getattr(row, sort), row.due),
        reverse=True,
    )
    shown, omitted = cut(rows, limit)
    warnings = [*corpus.warnings(), *history_notices(snapshot)]
    return ScoresResult(shown, len(rows), sum(row.due for row in rows), omitted, warnings)


def score_of(snapshot: Snapshot, entry: Entry) -> Score:
    activity = activity_of(snapshot)[entry.id]
    states = citation_states(snapshot, entry)
    stale = staleness_of(snapshot, entry)
    paths = {path for found in states for path in (found.path, cited_path(found.citation))}
    volatility = _volatility(snapshot, paths or {snapshot.workspace.repository_path(entry.path)})
    # Rounded first: eight uses a moment ago have already decayed to just under eight.
    activation, checked = round(activity.activation, 2), activity.last_checked
    overdue = checked is None or snapshot.now - checked > _CHECK_INTERVAL / (1 + 4 * volatility)
    return Score(
        id=entry.id,
        type=entry.type,
        path=snapshot.workspace.display_path(entry.path),
        activation=activation,
        ema=round(activity.ema, 2),
        volatility=round(volatility, 4),
        citations=max((found.state for found in states), key=STATES.index, default="none"),
        due=bool(stale.causes) or (activation >= _DUE_ACTIVATION and overdue),
        stale=bool(stale.causes),
        stale_reason=stale.reason,
        contradicted=stale.contradicted,
        needs_review=entry.needs_review,
        last_checked=checked.isoformat(timespec="seconds") if checked else None,
        useful=activity.useful,
        not_useful=activity.not_useful,
    )


def due_entries(snapshot: Snapshot) -> list[Entry]:
    """The contradicted, then those that have waited longest, so a small budget gets round."""
    activity = activity_of(snapshot)
    live = [
        e for e in Corpus.of(snapshot).live() if e.citations or e.references or e.id in activity
    ]
    due = [(entry, score) for entry in live if (score := score_of(snapshot, entry)).due]

    def urgency(entry: Entry, score: Score) -> tuple[bool, float, int, float]:
        checked = activity[entry.id].last_checked
        # One that was flagged has had its turn.
        is_urgent = score.contradicted and not entry.needs_review
        waited = checked.timestamp() if checked else 0
        return not is_urgent, waited, -entry.priority, -activity[entry.id].use

    return [entry for entry, _ in sorted(due, key=lambda pair: urgency(*pair))]


def _volatility(snapshot: Snapshot, paths: set[str]) -> float:
    history = find_history(snapshot)
    start = snapshot.now - timedelta(days=_VOLATILITY_DAYS)
    return history.count_commits(paths, start, snapshot.now) / _VOLATILITY_DAYS if history else 0
