"""Claude Code: a server, hooks, a section of CLAUDE.md and a skill."""

from memory_cli.hooks.clients import claude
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
    mcp_json_server,
    skill_file,
)
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import BEGIN, END, NAME, MarkedSection

# Files that Claude Code treats as one person's.
PRIVATE = ("CLAUDE.local.md", ".claude/settings.local.json")
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")


def wire(project: Project, options: SetupOptions) -> Wiring:
    groups = hook_groups(options, project.named_store)
    hooks = Hooks(PRIVATE[1] if options.local else ".claude/settings.json", groups)
    path = PRIVATE[0] if options.local else _instructions_path(project)
    section = MarkedSection(path, _agents_import(project, path) + instructions(project))
    return Wiring(
        [mcp_json_server(project), hooks, section, skill_file(".claude")],
        hooks,
        "Start Claude Code here, and approve the memory-cli server when it asks.",
    )


def hook_groups(options: SetupOptions, store: str | None) -> dict[str, Json | None]:
    return hook_items(claude, hook_calls(claude, options, store), _group)


def _group(call: HookCall) -> Json:
    handler = {"command": call.for_sh('"$CLAUDE_PROJECT_DIR"'), "timeout": HOOK_SECONDS}
    if call.moment is Moment.BEFORE_TOOL or call.event == claude.FAILURE:
        return hook_group(handler, *claude.SHELL_TOOLS)
    if call.moment is Moment.AFTER_TOOL:
        return hook_group(handler, *claude.FILE_TOOLS, *claude.SHELL_TOOLS)
    return hook_group(handler)


def _instructions_path(project: Project) -> str:
    """Every version of Claude Code reads CLAUDE.md, and AGENTS.md where that imports it."""
    for path in _CLAUDE_FILES:
        if project.mentions(path, f"{NAME}:begin".encode()):
            return path
    if project.mentions(_CLAUDE_FILES[0], rb"(?m)^@(\./)?AGENTS\.md\s*$"):
        return "AGENTS.md"
    return next((p for p in _CLAUDE_FILES if (project.root / p).exists()), _CLAUDE_FILES[0])


def _agents_import(project: Project, path: str) -> str:
    """Claude Code reads AGENTS.md by itself only while it has no file of its own.

    So the first such file imports it, or the project's instructions would go silent.
    """
    line = "@AGENTS.md\n\n"
    if project.mentions(path, rf"{BEGIN}\s+{line.strip()}".encode()):
        return line
    is_first = not any((project.root / each).exists() for each in (*_CLAUDE_FILES, path))
    beside_section = rf"(?s)\A\s*+(?!{BEGIN}.*{END}\s*\Z)\S".encode()
    return line if is_first and project.mentions("AGENTS.md", beside_section) else ""
