"""Cursor: a server, hooks, a section of AGENTS.md or a rule, and a skill."""

from memory_cli.hooks.clients import cursor
from memory_cli.hooks.event import Moment
from memory_cli.results import Json
from memory_cli.setup.clients.hook_commands import (
    HOOK_SECONDS,
    HookCall,
    SetupOptions,
    hook_calls,
    hook_items,
    with_matcher,
)
from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    editor_server_entry,
    instructions,
    skill_file,
)
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import NAME, MarkedSection, Part, Server, WholeFile


def wire(project: Project, options: SetupOptions) -> Wiring:
    server = Server(".cursor/mcp.json", editor_server_entry(project))
    calls = hook_calls(cursor, options, project.named_store)
    hooks = Hooks(".cursor/hooks.json", hook_items(cursor, calls, _handler), {"version": 1})
    guide: Part = MarkedSection("AGENTS.md", instructions(project))
    if options.local:
        rule = f"---\nalwaysApply: true\n---\n{guide.add_to(b'').decode()}"
        guide = WholeFile(f".cursor/rules/{NAME}.mdc", rule.encode())
    return Wiring(
        [server, hooks, guide, skill_file(".agents")],
        hooks,
        "Open this folder in Cursor, and turn on the memory-cli server in its MCP settings.",
    )


def _handler(call: HookCall) -> Json:
    handler = {"command": call.for_sh("."), "timeout": HOOK_SECONDS}
    if call.moment is Moment.BEFORE_TOOL or call.event == cursor.FAILURE:
        return with_matcher(handler, cursor.SHELL_TOOL)
    if call.moment is Moment.AFTER_TOOL:
        return with_matcher(handler, *cursor.FILE_TOOLS, cursor.SHELL_TOOL)
    return handler
