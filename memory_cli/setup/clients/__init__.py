"""What each client needs, a module each. docs/agents.md names the page that each follows."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from memory_cli.results import Refused
from memory_cli.setup.clients import claude, codex, copilot, cursor, gemini, mcp, opencode
from memory_cli.setup.clients.hook_commands import SetupOptions
from memory_cli.setup.clients.wiring import ROOT_VARIABLE, Project, Wiring
from memory_cli.store.workspace import Workspace, find_root

CLIENTS: dict[str, Callable[[Project, SetupOptions], Wiring]] = {
    "claude": claude.wire,
    "codex": codex.wire,
    "cursor": cursor.wire,
    "gemini": gemini.wire,
    "copilot": copilot.wire,
    "opencode": opencode.wire,
    "mcp": mcp.wire,
}


def locate_store(named: str | None) -> str | None:
    """The store that a server's entry means. No client promises to start it in the project's root.

    Where nothing is found, `named` stays, so that the refusal speaks of that.
    """
    if named is None and os.environ.get("MEMORY_CLI_STORE"):
        return None
    # Another client that reads Cursor's file may not fill in its variable.
    named = named and named.replace(ROOT_VARIABLE, ".")
    here = Path.cwd()
    for folder in (here, Path(os.environ.get("CLAUDE_PROJECT_DIR", ".")), Workspace(here).boundary):
        with suppress(Refused):
            return str(find_root(named and folder / named, folder))
    return named
