"""How often the context gate opened and why, from the usage log."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from memory_cli.evaluation.evaluate import DIGITS
from memory_cli.evaluation.query_log import log_events
from memory_cli.results import Json
from memory_cli.store.workspace import Workspace

# The fewest entries of each size of store.
_SIZES = {"0-9": 0, "10-49": 10, "50-199": 50, "200+": 200}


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
    # It had nothing to weigh: no telling word in the prompt, or no entry that shares one.
    shortcuts: Decisions


@dataclass
class GateUse(Split):
    days: int
    by_size: dict[str, Split]


def gate_use(workspace: Workspace, days: int, excluded: Collection[str] = ()) -> GateUse:
    now = workspace.now
    recent = [e for e in log_events(workspace, excluded, "gate") if _is_within(e, now, days)]
    by_size = {name: _split([e for e in recent if _size(e) == name]) for name in _SIZES}
    return GateUse(**vars(_split(recent)), days=days, by_size=by_size)


def _is_within(event: Json, now: datetime, days: int) -> bool:
    at = datetime.fromisoformat(event["at"])
    # `--now` gives the start of a day, and means all of it.
    return (now - at).days < days and at.astimezone(UTC).date() <= now.astimezone(UTC).date()


def _size(event: Json) -> str:
    size = event.get("store_size")
    entries = max(size, 0) if isinstance(size, int) else 0
    return next(name for name, fewest in reversed(_SIZES.items()) if entries >= fewest)


def _split(logged: Sequence[Json]) -> Split:
    return Split(
        **vars(_counted(logged)),
        scored=_counted([event for event in logged if event.get("scored")]),
        shortcuts=_counted([event for event in logged if not event.get("scored")]),
    )


def _counted(logged: Sequence[Json]) -> Decisions:
    opened = sum(bool(event.get("open")) for event in logged)
    reasons = Counter(str(event.get("reason", "unknown")) for event in logged)
    rate = round(opened / len(logged), DIGITS) if logged else None
    return Decisions(len(logged), opened, rate, dict(reasons.most_common()))
