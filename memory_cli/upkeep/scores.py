"""How much each entry is used, how often its cited files change, and whether a check is due."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from memory_cli.citations import STATES, citation_states, cited_path, join_stale_reasons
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
    rows.sort(key=lambda row: (getattr(row, sort), row.due), reverse=True)
    shown, omitted = cut(rows, limit)
    warnings = [*corpus.warnings(), *history_notices(snapshot)]
    return ScoresResult(shown, len(rows), sum(row.due for row in rows), omitted, warnings)


def score_of(snapshot: Snapshot, entry: Entry) -> Score:
    activity = activity_of(snapshot)[entry.id]
    states = citation_states(snapshot, entry)
    reason = join_stale_reasons(states)
    paths = {path for found in states for path in (found.path, cited_path(found.citation))}
    volatility = _volatility(snapshot, paths or {snapshot.workspace.repository_path(entry.path)})
    # Rounded first: eight uses a moment ago have already decayed to just under eight.
    activation, checked = round(activity.activation, 2), activity.last_checked
    overdue = checked is None or snapshot.now - checked > _CHECK_INTERVAL / (1 + 4 * volatility)
    return Score(
        id=entry.id,
        type=entry.type,
        path=snapshot.workspace.shown(entry.path),
        activation=activation,
        ema=round(activity.ema, 2),
        volatility=round(volatility, 4),
        citations=max((found.state for found in states), key=STATES.index, default="none"),
        due=reason is not None or (activation >= _DUE_ACTIVATION and overdue),
        stale=reason is not None,
        stale_reason=reason,
        needs_review=entry.needs_review,
        last_checked=checked.isoformat(timespec="seconds") if checked else None,
        useful=activity.useful,
        not_useful=activity.not_useful,
    )


def due_entries(snapshot: Snapshot) -> list[Entry]:
    """Those that have waited longest first, so that a small budget gets round to them all."""
    activity = activity_of(snapshot)
    due = [
        entry
        for entry in Corpus.of(snapshot).live()
        if (entry.citations or entry.id in activity) and score_of(snapshot, entry).due
    ]

    def urgency(entry: Entry) -> tuple[float, int, float]:
        checked = activity[entry.id].last_checked
        return checked.timestamp() if checked else 0, -entry.priority, -activity[entry.id].use

    return sorted(due, key=urgency)


def _volatility(snapshot: Snapshot, paths: set[str]) -> float:
    history = find_history(snapshot)
    start = snapshot.now - timedelta(days=_VOLATILITY_DAYS)
    return history.count_commits(paths, start, snapshot.now) / _VOLATILITY_DAYS if history else 0
