"""OpenCode: a server in opencode.json, a plugin, a section of AGENTS.md and a skill."""

import json
from pathlib import Path

from memory_cli.hooks.clients import opencode
from memory_cli.setup.clients.hook_commands import SetupOptions, hook_calls
from memory_cli.setup.clients.wiring import (
    Project,
    Wiring,
    instructions,
    server_command,
    skill_file,
)
from memory_cli.setup.parts import NAME, MarkedSection, Server, WholeFile


def wire(project: Project, options: SetupOptions) -> Wiring:
    entry = {"type": "local", "command": [NAME, *server_command(project)["args"]]}
    plugin = WholeFile(f".opencode/plugins/{NAME}.js", _plugin(project, options).encode())
    section = MarkedSection("AGENTS.md", instructions(project))
    return Wiring(
        [Server("opencode.json", entry, "mcp"), plugin, section, skill_file(".agents")],
        plugin,
        "Start OpenCode here.",
    )


def _plugin(project: Project, options: SetupOptions) -> str:
    store = ["--store", f"./{project.store}"] if project.named_store else []
    rows = "".join(
        f"  {json.dumps(call.event)}: {json.dumps(['hook', *call.flags, *store])},\n"
        for call in hook_calls(opencode, options, project.named_store)
    )
    template = Path(__file__).with_name("opencode_plugin.js").read_text(encoding="utf-8")
    return template.replace("const CALLS = {};", f"const CALLS = {{\n{rows}}};")
