"""A second client, in TypeScript, starts the server from the file that `setup` wrote."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PACKAGE = "@modelcontextprotocol/inspector-cli"

pytestmark = pytest.mark.skipif(
    not os.environ.get("MCP_INSPECTOR_DIR"),
    reason=f"set MCP_INSPECTOR_DIR to a folder in which npm has installed {PACKAGE}",
)


def test_the_inspector_drives_the_whole_loop(app):
    package = Path(os.environ["MCP_INSPECTOR_DIR"], "node_modules", PACKAGE)
    app.ok("setup", "mcp")

    def inspect(*words):
        # It finds its own package.json only when it is started in its build folder.
        done = subprocess.run(
            ["node", "cli.js", "--cli", "--config", app.root / ".mcp.json", *words],
            cwd=package / "build",
            env=os.environ | {"MEMORY_CLI_STORE": str(app.root)},
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    def call(tool, **arguments):
        pairs = [f"--tool-arg={name}={value}" for name, value in arguments.items()]
        return inspect("--method=tools/call", f"--tool-name={tool}", *pairs)["structuredContent"]

    names = [tool["name"] for tool in inspect("--method=tools/list")["tools"]]
    assert names == ["recall", "read", "remember", "revise", "check"]
    fact = {"id": "day", "content": "Deploys go out on Tuesdays.", "queries": '["when to deploy"]'}
    assert call("remember", **fact)["status"] == "added"
    assert call("remember", **fact)["error"] == "exists"
    assert call("revise", id="day", content="Deploys go out on Fridays.")["status"] == "updated"
    assert call("recall", query="when do we deploy")["matches"][0]["id"] == "day"
    assert call("read", id="day")["memory"]["content"] == "Deploys go out on Fridays."
    assert call("check")["total"] == 2
