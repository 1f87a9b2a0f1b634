"""Cursor: a server, a session hook, a section of AGENTS.md or a rule, and a skill."""

from memory_cli.setup.clients.wiring import (
    HOOK_SECONDS,
    Project,
    Wiring,
    hook_command,
    instructions,
    skill_file,
)
from memory_cli.setup.parts import (
    NAME,
    Hooks,
    MarkedSection,
    Part,
    Server,
    WholeFile,
)

ROOT_VARIABLE = "${workspaceFolder}"


def wire(project: Project, local: bool) -> Wiring:
    # Cursor does not say in which folder it starts a server.
    store = ROOT_VARIABLE if project.finds_store else f"{ROOT_VARIABLE}/{project.store}"
    entry = {"type": "stdio", "command": NAME, "args": ["mcp", "--store", store]}
    # Its prompt hook can only allow or block, so context comes once, at the start.
    handler = {"command": hook_command(project, "."), "timeout": HOOK_SECONDS}
    hooks = Hooks(".cursor/hooks.json", {"sessionStart": handler}, {"version": 1})
    guide: Part = MarkedSection("AGENTS.md", instructions(project))
    if local:
        rule = f"---\nalwaysApply: true\n---\n{guide.add_to(b'').decode()}"
        guide = WholeFile(f".cursor/rules/{NAME}.mdc", rule.encode())
    return Wiring(
        [Server(".cursor/mcp.json", entry), hooks, guide, skill_file(".agents")],
        hooks,
        "Open this folder in Cursor, and turn on the memory-cli server in its MCP settings.",
    )
