"""A project that a client is set up in, and a real MCP client."""

import json
import os
import tomllib
from contextlib import asynccontextmanager

import pytest

SERVER_LISTS = {
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "opencode": ("opencode.json", "mcp"),
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def app(folder):
    """A repository of code with its store in .memory/, and one memory that cites the code."""
    folder.write("src/upload.py", "def send(file):\n    return post(file, retries=3)\n")
    folder.git("init", "-q")
    folder.ok("init")
    folder.ok(
        *("add", "Failed uploads are retried three times.", "--id", "retries"),
        *("-q", "how are failed uploads retried", "--cite", "src/upload.py::send"),
    )
    folder.commit()
    return folder


@pytest.fixture
def server_entry():
    """The entry that `setup` wrote for a client, as that client would read it."""

    def read(project, client):
        if client == "codex":
            return tomllib.loads(project.read(".codex/config.toml"))["mcp_servers"]["memory-cli"]
        path, key = SERVER_LISTS.get(client, (".mcp.json", "mcpServers"))
        text = project.read(path).replace("${workspaceFolder}", project.root.as_posix())
        entry = json.loads(text)[key]["memory-cli"]
        if client == "opencode":
            return entry | {"command": entry["command"][0], "args": entry["command"][1:]}
        return entry

    return read


@pytest.fixture
def connect():
    """The official SDK's client, on a real server process."""
    # Slow to import, and most tests do not need it.
    from mcp import Client, StdioServerParameters, stdio_client

    @asynccontextmanager
    async def start(cwd, command="memory-cli", args=("mcp",), **env):
        launch = StdioServerParameters(
            command=command, args=list(args), cwd=cwd, env=os.environ | env
        )
        async with Client(stdio_client(launch)) as client:
            yield client

    return start
