"""Shrink the usage log by folding its old events into one that gives the same scores."""

import json
import time
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta

from filelock import FileLock, Timeout

from memory_cli.results import Json
from memory_cli.store import usage
from memory_cli.store.activity import CARRIED, summary_event
from memory_cli.store.local_state import replace_file
from memory_cli.store.workspace import Workspace

_RETENTION = timedelta(days=90)
_MAX_EVENTS_KEPT = 10_000


def count_compactable(workspace: Workspace) -> int:
    """How many events `compact` would fold."""
    old, _ = _split_by_age(list(usage.events(workspace)), workspace.now)
    return sum(event["event"] != CARRIED for event in old)


def compact(workspace: Workspace) -> int:
    """How many events were folded. Others may append meanwhile."""
    if workspace.log_dir is None or not (count := count_compactable(workspace)):
        return 0
    with suppress(Timeout), FileLock(workspace.log_dir / "compacting.lock", timeout=0):
        _rewrite(workspace)
        return count
    return 0


def _rewrite(workspace: Workspace) -> None:
    *paths, current = usage.files(workspace)
    # From here on, writers start a new file.
    with suppress(FileNotFoundError):
        paths.append(current.rename(current.with_name(f"usage-{time.time_ns()}.jsonl")))
    with ExitStack() as stack:
        logs = [stack.enter_context(path.open("rb")) for path in paths]
        events = [event for log in logs for event in map(usage.parse_line, log) if event]
        old, recent = _split_by_age(events, workspace.now)
        latest = max((datetime.fromisoformat(e["at"]) for e in old), default=workspace.now)
        kept = "".join(f"{json.dumps(event)}\n" for event in [summary_event(old, latest), *recent])
        # A writer that opened the file before it was renamed has appended by now.
        late = b"".join(log.read() for log in logs)
    replace_file(paths[-1], kept.encode() + late)
    for path in paths[:-1]:
        path.unlink(missing_ok=True)


def _split_by_age(events: list[Json], now: datetime) -> tuple[list[Json], list[Json]]:
    old: list[Json] = []
    recent: list[Json] = []
    for later, event in zip(range(len(events) - 1, -1, -1), events, strict=True):
        aged = now - datetime.fromisoformat(event["at"]) > _RETENTION
        folds = aged or later >= _MAX_EVENTS_KEPT or event["event"] == CARRIED
        (old if folds else recent).append(event)
    return old, recent
