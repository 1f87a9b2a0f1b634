"""Codex: a server in its TOML, hooks, a section of AGENTS.md and a skill."""

from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    hook_command,
    hook_group,
    instructions,
    server_command,
    skill_file,
)
from memory_cli.setup.parts import (
    Hooks,
    MarkedSection,
)
from memory_cli.setup.toml_server import TomlServer


def wire(project: Project, local: bool) -> Wiring:
    server = TomlServer(".codex/config.toml", server_command(project))
    # Codex names no project folder, and may be started below it.
    command = hook_command(project, '"$(git rev-parse --show-toplevel)"')
    # Its tool events carry shell commands and patches, and no file's path.
    groups = {event: hook_group(command) for event in ("SessionStart", "UserPromptSubmit")}
    hooks = Hooks(".codex/hooks.json", groups)
    return Wiring(
        [server, hooks, MarkedSection("AGENTS.md", instructions(project)), skill_file(".agents")],
        hooks,
        "Start Codex here, trust the project, and approve the two hooks under /hooks.",
    )
