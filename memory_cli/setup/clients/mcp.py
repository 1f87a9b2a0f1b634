"""Any other MCP client: .mcp.json, a section of AGENTS.md and a skill."""

import shlex

from memory_cli.setup.clients.hook_commands import SetupOptions
from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    instructions,
    mcp_json_server,
    skill_file,
)
from memory_cli.setup.parts import (
    NAME,
    MarkedSection,
)


def wire(project: Project, options: SetupOptions) -> Wiring:
    server = mcp_json_server(project)
    anywhere = shlex.join([NAME, "mcp", "--store", str(project.workspace.root)])
    return Wiring(
        [server, MarkedSection("AGENTS.md", instructions(project)), skill_file(".agents")],
        server,
        f"Give a client that does not read .mcp.json this stdio command: {anywhere}",
    )
