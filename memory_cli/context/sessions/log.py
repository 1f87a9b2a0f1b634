"""Look back on sessions: list them, and replay one from the usage log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean, linear_regression
from typing import Any

from memory_cli.context.sessions.handover import handovers
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused, cut, nearest
from memory_cli.store import usage
from memory_cli.store.entry import start_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

# The weight of each self-rating in the learning index.
RATINGS = {"knowledge": 0.4, "uncertainty": -0.35, "context": 0.25}
LISTED, MOST_LISTED = 20, 200
# In points of the learning index per session.
_STEADY_SLOPE = 0.5
_TRACED_EVENTS = ("session_start", "session_end", "gate", "injected", "call")
_STRING_CHARS, _LIST_ITEMS = 200, 50


@dataclass
class Session:
    session: str
    started_at: str | None = None
    ended_at: str | None = None
    # What the client's hook called the start. None after `session start`.
    source: str | None = None
    task: str | None = None
    branch: str | None = None
    start_ratings: dict[str, int] = field(default_factory=dict)
    end_ratings: dict[str, int] = field(default_factory=dict)
    learning_index: float | None = None
    episode: str | None = None
    summary: str | None = None


@dataclass
class Sessions:
    sessions: list[Session]
    total: int
    omitted: int = 0
    mean_learning_index: float | None = None
    # Of the index over the listed sessions: rising, falling or steady.
    trend: str | None = None


@dataclass
class Conclusion:
    id: str
    content: str
    path: str
    derived_from: list[str]


@dataclass
class Conclusions:
    conclusions: list[Conclusion]
    total: int
    omitted: int = 0


@dataclass
class SessionTrace:
    session: str
    # As they were logged, oldest first.
    events: list[Json]
    omitted: int = 0


def learning_index(before: Mapping[str, int], after: Mapping[str, int]) -> float | None:
    """A rating that was not given both times counts as unchanged. None if none was."""
    rated = [name for name in RATINGS if name in before and name in after]
    gain = sum(RATINGS[name] * (after[name] - before[name]) for name in rated)
    return round(gain, 2) + 0.0 if rated else None


def logged_sessions(workspace: Workspace) -> list[Session]:
    """Oldest first. An id comes again if its conversation went on to other work."""
    found: list[Session] = []
    latest: dict[str, Session] = {}
    for event in usage.events(workspace, "session_start", "session_end"):
        name = str(event.get("session"))
        row = latest.get(name)
        # A hook logs the same start again after each compaction.
        if row and event.get("source"):
            continue
        if row is None or row.ended_at:
            row = latest[name] = Session(name)
            found.append(row)
        at = start_of(event["at"]).isoformat(timespec="seconds")
        row.task, row.branch = event.get("task", row.task), event.get("branch", row.branch)
        if event["event"] == "session_start":
            row.started_at, row.source = at, event.get("source")
            row.start_ratings = event.get("ratings", {})
        else:
            row.ended_at, row.episode = at, event.get("episode")
            row.end_ratings = event.get("ratings", {})
            row.learning_index = event.get("learning_index")
    return found


def list_sessions(snapshot: Snapshot, limit: int = LISTED) -> Sessions:
    """Newest first: those of the local log, and those known only by their handover."""
    rows = logged_sessions(snapshot.workspace)
    by_episode = {row.episode: row for row in rows}
    for handover in reversed(handovers(snapshot)):
        entry, index = handover.entry, handover.details.get("learning_index")
        if entry.id not in by_episode:
            row = Session(entry.session or entry.id, ended_at=entry.occurred_at, episode=entry.id)
            row.task, row.branch = handover.text("task"), handover.text("branch")
            row.learning_index = (
                index if isinstance(index, int | float) and abs(index) <= 100 else None
            )
            rows.append(by_episode.setdefault(entry.id, row))
        by_episode[entry.id].summary = _truncate(entry.content)
    rows.sort(key=lambda row: start_of(row.ended_at or row.started_at or ""))
    shown, omitted = cut(rows[::-1], min(limit, MOST_LISTED))
    indexes = [row.learning_index for row in reversed(shown) if row.learning_index is not None]
    mean = round(fmean(indexes), 2) if indexes else None
    return Sessions(shown, len(rows), omitted, mean, _trend(indexes))


def list_conclusions(snapshot: Snapshot, limit: int = LISTED) -> Conclusions:
    """Those of the latest episodes first."""
    corpus = Corpus.of(snapshot)

    def latest_episode(conclusion: Conclusion) -> str:
        episodes = filter(None, map(corpus.get, conclusion.derived_from))
        return max((episode.occurred_at or "" for episode in episodes), default="")

    found = [
        Conclusion(
            e.id, e.content, snapshot.workspace.display_path(e.path), e.targets("derived_from")
        )
        for e in corpus.with_facet("relation:derived_from")
        if e.is_live(snapshot.now)
    ]
    shown, omitted = cut(sorted(found, key=latest_episode, reverse=True), min(limit, MOST_LISTED))
    return Conclusions(shown, len(found), omitted)


def trace(workspace: Workspace, session: str, limit: int | None = MOST_LISTED) -> SessionTrace:
    """The last `limit` events. The start of an id will do, if only one id has it."""
    by_session: dict[str, list[Json]] = {}
    for event in usage.events(workspace, *_TRACED_EVENTS):
        if name := event.pop("session", None):
            by_session.setdefault(str(name), []).append(event)
    named = [session] if session in by_session else [n for n in by_session if n.startswith(session)]
    if len(named) != 1:
        meant = named[0] if named else nearest(session, by_session)
        hint = f"Did you mean '{meant}'?" if meant else "`memory-cli session list` shows them."
        message = f"This clone's log has no session '{session}'. {hint}"
        raise Refused("not_found", message, status="not_found", id=session)
    events, omitted = cut(by_session[named[0]][::-1], limit)
    return SessionTrace(named[0], [_truncate(event) for event in reversed(events)], omitted)


def _truncate(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate(item) for key, item in value.items()}
    if isinstance(value, list):
        kept, more = cut(value, _LIST_ITEMS)
        return [_truncate(item) for item in kept] + ([f"… {more} more"] if more else [])
    is_long = isinstance(value, str) and len(value) > _STRING_CHARS
    return f"{value[: _STRING_CHARS - 1]}…" if is_long else value


def _trend(indexes: list[float]) -> str | None:
    if len(indexes) < 2:
        return None
    slope = linear_regression(range(len(indexes)), indexes).slope
    return "steady" if abs(slope) < _STEADY_SLOPE else "rising" if slope > 0 else "falling"
