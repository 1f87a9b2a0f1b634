"""Gemini CLI: a server and hooks in its settings, a section of GEMINI.md and a skill."""

from memory_cli.hooks.clients import gemini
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
from memory_cli.setup.parts import NAME, MarkedSection, Server

_SETTINGS = ".gemini/settings.json"
_TOOLS = {
    Moment.BEFORE_TOOL: [gemini.SHELL_TOOL],
    Moment.AFTER_TOOL: [gemini.SHELL_TOOL, *gemini.FILE_TOOLS],
}


def wire(project: Project, options: SetupOptions) -> Wiring:
    calls = hook_calls(gemini, options, project.named_store)
    hooks = Hooks(_SETTINGS, hook_items(gemini, calls, _group))
    section = MarkedSection("GEMINI.md", instructions(project))
    return Wiring(
        [Server(_SETTINGS, server_command(project)), hooks, section, skill_file(".agents")],
        hooks,
        "Start Gemini CLI here, and trust the folder when it asks.",
    )


def _group(call: HookCall) -> Json:
    # Its timeout counts milliseconds.
    handler = {"name": NAME, "command": call.for_sh("."), "timeout": HOOK_SECONDS * 1000}
    return hook_group(handler, *_TOOLS.get(call.moment, ()))
