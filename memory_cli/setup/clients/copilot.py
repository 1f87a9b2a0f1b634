"""GitHub Copilot: a server each for its CLI and VS Code, hooks, a section of AGENTS.md, a skill."""

from memory_cli.hooks.clients import copilot
from memory_cli.results import Json
from memory_cli.setup.clients.hook_commands import (
    HOOK_SECONDS,
    HookCall,
    SetupOptions,
    hook_calls,
    hook_items,
)
from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    editor_server_entry,
    instructions,
    mcp_json_server,
    skill_file,
)
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import NAME, MarkedSection, Server


def wire(project: Project, options: SetupOptions) -> Wiring:
    calls = hook_calls(copilot, options, project.named_store)
    hooks = Hooks(
        f".github/hooks/{NAME}.json", hook_items(copilot, calls, _handler), {"version": 1}
    )
    in_editor = Server(".vscode/mcp.json", editor_server_entry(project), "servers")
    section = MarkedSection("AGENTS.md", instructions(project))
    return Wiring(
        [mcp_json_server(project), in_editor, hooks, section, skill_file(".agents")],
        hooks,
        "Start Copilot CLI here or open this folder in VS Code, and trust the memory-cli server.",
    )


def _handler(call: HookCall) -> Json:
    """No matcher, since the CLI and VS Code name their tools differently."""
    commands = {"bash": call.for_sh("."), "powershell": call.for_powershell()}
    # VS Code tells the hook the folder only if the handler has one.
    return {"type": "command", **commands, "cwd": ".", "timeoutSec": HOOK_SECONDS}
