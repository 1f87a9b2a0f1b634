"""What the local log says about each entry: how much it is used, and when it was last checked."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from memory_cli.results import Json
from memory_cli.store import usage
from memory_cli.store.snapshot import Snapshot

# The event that stands for those that compaction folded into it.
CARRIED = "carried"
_MOST_ACTIVATION = 20.0
_ACTIVATION_HALF_LIFE = timedelta(days=30)
_EMA_HALF_LIFE = timedelta(days=3)
_GAINS = {"retrieved": 1.0, "useful": 1.5, "read": 0.25}


@dataclass
class Activity:
    # Without the cap, so that the sum does not depend on when the log was compacted.
    use: float = 0.0
    ema: float = 0.0
    useful: int = 0
    not_useful: int = 0
    last_used: datetime | None = None
    last_checked: datetime | None = None

    @property
    def activation(self) -> float:
        return min(self.use, _MOST_ACTIVATION)


def activity_of(snapshot: Snapshot) -> defaultdict[str, Activity]:
    """By id, as of the snapshot's date."""
    return snapshot.memoize(_read_log)


def tally(events: Iterable[Json], now: datetime) -> defaultdict[str, Activity]:
    found: defaultdict[str, Activity] = defaultdict(Activity)
    for event in events:
        kind, at = event["event"], datetime.fromisoformat(event["at"])
        age = max(now - at, timedelta(0))
        slow, fast = 0.5 ** (age / _ACTIVATION_HALF_LIFE), 0.5 ** (age / _EMA_HALF_LIFE)
        for entry_id in ids_in(event):
            if kind in _GAINS:
                activity = found[entry_id]
                activity.use += _GAINS[kind] * slow
                activity.useful += kind == "useful"
                activity.last_used = _later(activity.last_used, at)
            elif kind == "not_useful":
                found[entry_id].not_useful += 1
            elif kind == "injected":
                found[entry_id].ema += fast
            elif kind == "checked":
                found[entry_id].last_checked = _later(found[entry_id].last_checked, at)
        if kind == CARRIED:
            _apply_summary(found, event, slow, fast)
    return found


def summary_event(events: Iterable[Json], now: datetime) -> Json:
    """One event that gives the same tally as all of `events`."""
    entries = {
        entry_id: {
            name: value.isoformat() if isinstance(value, datetime) else value
            for name, value in vars(activity).items()
            if value
        }
        for entry_id, activity in tally(events, now).items()
    }
    return {"event": CARRIED, "at": now.isoformat(), "entries": entries}


def ids_in(event: Json) -> list[str]:
    ids = event.get("ids")
    return [item for item in ids if isinstance(item, str)] if isinstance(ids, list) else []


def _read_log(snapshot: Snapshot) -> defaultdict[str, Activity]:
    return tally(usage.events(snapshot.workspace), snapshot.now)


def _apply_summary(
    found: defaultdict[str, Activity], event: Json, slow: float, fast: float
) -> None:
    for entry_id, kept in event.get("entries", {}).items():
        activity = found[entry_id]
        activity.use += kept.get("use", 0) * slow
        activity.ema += kept.get("ema", 0) * fast
        activity.useful += kept.get("useful", 0)
        activity.not_useful += kept.get("not_useful", 0)
        for name in kept.keys() & {"last_used", "last_checked"}:
            at = datetime.fromisoformat(kept[name])
            setattr(activity, name, _later(getattr(activity, name), at))


def _later(known: datetime | None, at: datetime) -> datetime:
    return max(known, at) if known else at
