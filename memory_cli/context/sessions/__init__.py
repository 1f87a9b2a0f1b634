"""Sessions and their handovers. Every command looks up the current one, so this imports little."""

import os
import time
from contextlib import suppress

from memory_cli.store.local_state import replace_file
from memory_cli.store.usage import SESSION_VARIABLE
from memory_cli.store.workspace import Workspace

_CURRENT = "current-session"
_IDLE_SECONDS = 12 * 3600


def current(workspace: Workspace) -> str | None:
    """$MEMORY_CLI_SESSION, else the session that was last active in this work tree."""
    if named := os.environ.get(SESSION_VARIABLE):
        return named
    if workspace.cache_dir:
        with suppress(OSError):
            path = workspace.cache_dir / _CURRENT
            if time.time() - path.stat().st_mtime < _IDLE_SECONDS:
                return path.read_bytes().decode(errors="replace") or None
    return None


def set_current(workspace: Workspace, session: str | None) -> None:
    if workspace.cache_dir:
        with suppress(OSError):
            replace_file(workspace.cache_dir / _CURRENT, (session or "").encode(errors="replace"))
