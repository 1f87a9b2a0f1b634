"""How often the context gate opened and why, from the usage log."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from memory_cli.evaluation.evaluate import DIGITS
from memory_cli.evaluation.query_log import log_events
from memory_cli.results import Json
from memory_cli.store.workspace import Workspace

# Each bucket's lower bound, in entries.
_SIZE_BUCKETS = {"0-9": 0, "10-49": 10, "50-199": 50, "200+": 200}


@dataclass
class Decisions:
    decisions: int
    opened: int
    # None when there was no decision.
    open_rate: float | None
    reasons: dict[str, int]


@dataclass
class Split(Decisions):
    # The gate weighed at least one entry. Only these say anything about its threshold.
    scored: Decisions
    # It had nothing to weigh: no content word in the prompt, or no entry that shares one.
    shortcuts: Decisions


@dataclass
class GateUse(Split):
    days: int
    by_size: dict[str, Split]


def gate_use(workspace: Workspace, days: int, excluded: Collection[str] = ()) -> GateUse:
    now = workspace.now
    recent = [e for e in log_events(workspace, excluded, "gate") if _is_within(e, now, days)]
    by_size = {
        name: _split_by_scoring([e for e in recent if _size_bucket(e) == name])
        for name in _SIZE_BUCKETS
    }
    return GateUse(**vars(_split_by_scoring(recent)), days=days, by_size=by_size)


def _is_within(event: Json, now: datetime, days: int) -> bool:
    at = datetime.fromisoformat(event["at"])
    # `--now` gives the start of a day, and means all of it.
    return (now - at).days < days and at.astimezone(UTC).date() <= now.astimezone(UTC).date()


def _size_bucket(event: Json) -> str:
    size = event.get("store_size")
    entries = max(size, 0) if isinstance(size, int) else 0
    return next(name for name, fewest in reversed(_SIZE_BUCKETS.items()) if entries >= fewest)


def _split_by_scoring(logged: Sequence[Json]) -> Split:
    return Split(
        **vars(_count_decisions(logged)),
        scored=_count_decisions([event for event in logged if event.get("scored")]),
        shortcuts=_count_decisions([event for event in logged if not event.get("scored")]),
    )


def _count_decisions(logged: Sequence[Json]) -> Decisions:
    opened = sum(bool(event.get("open")) for event in logged)
    reasons = Counter(str(event.get("reason", "unknown")) for event in logged)
    rate = round(opened / len(logged), DIGITS) if logged else None
    return Decisions(len(logged), opened, rate, dict(reasons.most_common()))
