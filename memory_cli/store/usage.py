"""The local log of use: one JSON object a line, appended by any number of processes.

Every event has `event` and `at`. It is never committed, and never changes a ranking.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from memory_cli.results import Json
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace

_CURRENT = "usage.jsonl"
_ROTATE_BYTES = 1024 * 1024
_OLD_FILES_KEPT = 7
STRING_CHARS = 2000
SESSION_VARIABLE = "MEMORY_CLI_SESSION"


def record(workspace: Workspace, event: str, **details: Any) -> None:
    """Append an event. A log that cannot be written never fails a command."""
    if workspace.log_dir is None:
        return
    given = {key: value for key, value in details.items() if value is not None}
    if session := os.environ.get(SESSION_VARIABLE):
        given.setdefault("session", session)
    line = json.dumps({"event": event, "at": workspace.now.isoformat(), **_truncate(mask(given))})
    path = workspace.log_dir / _CURRENT
    with suppress(OSError):
        # One write in append mode is not interleaved. The first newline ends any torn line.
        with path.open("ab", buffering=0) as log:
            log.write(f"\n{line}\n".encode())
            full = log.tell() > _ROTATE_BYTES
        if full:
            path.rename(path.with_name(f"usage-{time.time_ns()}.jsonl"))
            for old in _old_files(path.parent)[:-_OLD_FILES_KEPT]:
                old.unlink()


def events(workspace: Workspace, *kinds: str) -> Iterator[Json]:
    """The logged events of these kinds, or of all, oldest first. Damaged lines are passed over."""
    for path in files(workspace):
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                event = parse_line(line)
                if event and (not kinds or event["event"] in kinds):
                    yield event


def files(workspace: Workspace) -> list[Path]:
    """The log's files, oldest first. Only the last one is still written to."""
    folder = workspace.log_dir
    return [*_old_files(folder), folder / _CURRENT] if folder else []


def parse_line(line: bytes) -> Json | None:
    if not line:
        return None
    try:
        event: Json = json.loads(line)
        sound = datetime.fromisoformat(event["at"]).tzinfo and isinstance(event["event"], str)
    except (KeyError, RecursionError, TypeError, ValueError):
        return None
    return event if sound else None


def _old_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("usage-*.jsonl"))


def _truncate(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _truncate(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_truncate(item) for item in value]
    return value[:STRING_CHARS] if isinstance(value, str) else value
