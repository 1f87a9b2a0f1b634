"""Codex: a server in its TOML, hooks, a section of AGENTS.md and a skill."""

from memory_cli.hooks.clients import codex
from memory_cli.hooks.event import Moment
from memory_cli.results import Json
from memory_cli.setup.clients.hook_commands import (
    HOOK_SECONDS,
    HookCall,
    SetupOptions,
    hook_calls,
    hook_group,
    hook_items,
)
from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    instructions,
    server_command,
    skill_file,
)
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import MarkedSection
from memory_cli.setup.toml_server import TomlServer

# Codex passes a server only the variables that its entry names.
SERVER_VARIABLES = [
    *("MEMORY_CLI_READ_ONLY", "MEMORY_CLI_STORE", "MEMORY_CLI_USER_STORE", "MEMORY_CLI_SESSION"),
    *("MEMORY_CLI_JUDGE", "MEMORY_CLI_JUDGE_TIMEOUT", "MEMORY_CLI_JUDGING"),
    *("MEMORY_CLI_LOCK_TIMEOUT", "MEMORY_CLI_MODEL_DIR"),
    *("HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "XDG_DATA_HOME"),
]
# The most that Codex allows.
_SESSION_END_SECONDS = 3
_TOOLS = {
    Moment.BEFORE_TOOL: [codex.SHELL_TOOL],
    Moment.AFTER_TOOL: [codex.SHELL_TOOL, codex.PATCH_TOOL],
}


def wire(project: Project, options: SetupOptions) -> Wiring:
    entry = server_command(project) | {"env_vars": SERVER_VARIABLES}
    server = TomlServer(".codex/config.toml", entry)
    hooks = Hooks(".codex/hooks.json", hook_groups(options, project.named_store))
    return Wiring(
        [server, hooks, MarkedSection("AGENTS.md", instructions(project)), skill_file(".agents")],
        hooks,
        "Start Codex here, trust the project, and approve the hooks under /hooks.",
    )


def hook_groups(options: SetupOptions, store: str | None) -> dict[str, Json | None]:
    return hook_items(codex, hook_calls(codex, options, store), _group)


def _group(call: HookCall) -> Json:
    # Codex names no project folder, and may be started below it.
    command = call.for_sh('"$(git rev-parse --show-toplevel)"')
    seconds = _SESSION_END_SECONDS if call.moment is Moment.SESSION_END else HOOK_SECONDS
    handler = {"command": command, "commandWindows": call.for_cmd(), "timeout": seconds}
    return hook_group(handler, *_TOOLS.get(call.moment, ()))
