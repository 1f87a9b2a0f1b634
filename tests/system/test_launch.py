"""Start the server and the hooks from the files that `setup` wrote, as each client says it does."""

import os
import re
import shutil
import tomllib

import pytest

from tests.support.agents import AGENTS, Claude, Codex, CopilotCli, Cursor, OpenCode, VsCode

FACT = "Failed uploads are retried three times."
ENOSPC = "Error: ENOSPC: System limit for number of file watchers reached"
ODD_PLACE = "docs/team's $notes"
RELEASED_COMMAND = "command -v memory-cli >/dev/null 2>&1 && memory-cli hook || true"


@pytest.fixture(params=AGENTS)
def client(request):
    if request.param is OpenCode and not shutil.which("node") and not os.environ.get("CI"):
        pytest.skip("needs Node")
    return request.param


@pytest.fixture
def stocked_app(app):
    for id_, content, fields in [
        ("rule", "Never force-push.", {"pinned": True}),
        ("vital", "Customer data stays in the EU.", {"priority": 95}),
        ("push", "A push to main starts a release.", {"commands": ["git push"]}),
        ("watch", "ENOSPC from the file watcher means that inotify's limit is too low.", {}),
        ("lint", "The linter's exit code 2 means a bad config.", {}),
        ("day", "Production deploys go out on Tuesdays.", {}),
    ]:
        memory = {"id": id_, "priority": 60, "content": content, **fields}
        app.write(f".memory/memories/{id_}.json", memory)
    app.commit()
    return app


def move_store(project):
    (project.root / "docs").mkdir()
    (project.root / ".memory").rename(project.root / ODD_PLACE)


def ids(text):
    return re.findall(r"(?m)^- \[(.*?)\]", text)


@pytest.mark.posix
def test_each_moment_brings_its_memory_and_no_other(stocked_app, client):
    stocked_app.ok("setup", client.SETUP)
    agent = client(stocked_app)
    assert ids(agent.start()) == ["rule", "vital"]
    assert ids(agent.prompt("When do production deploys go out?")) == ["day"]
    assert agent.prompt("When do production deploys go out?") == ""
    assert ids(agent.edit("src/upload.py")) == ["retries"]
    assert agent.run("git pull") == agent.denial("git push") == ""
    assert ids(agent.run("make && git push -u origin x")) == ["push"]
    assert ids(agent.fail("npm start", ENOSPC)) == ["watch"]
    if agent.subagent:
        assert ids(agent.subagent()) == ["rule"]
    assert "rule" in ids(agent.compact())


@pytest.mark.posix
def test_the_guard_holds_a_command_once_also_for_a_store_that_is_named(stocked_app, client):
    move_store(stocked_app)
    stocked_app.ok("setup", client.SETUP, "--guard", "--store", ODD_PLACE)
    assert stocked_app.ok("setup", client.SETUP, "--store", ODD_PLACE)["status"] == "unchanged"
    agent = client(stocked_app)
    assert ids(agent.denial("git push")) == ["push"]
    assert agent.denial("git push origin") == agent.run("git push") == ""
    stocked_app.ok("setup", client.SETUP, "--no-guard", "--store", ODD_PLACE)
    assert client(stocked_app, "s2").denial("git push") == ""


@pytest.mark.posix
def test_hooks_are_silent_without_the_tool(stocked_app, tmp_path, client):
    stocked_app.ok("setup", client.SETUP, "--guard")
    agent = client(stocked_app, PATH=str(tmp_path / "empty"))
    assert agent.start() == agent.denial("git push") == agent.edit("src/upload.py") == ""


@pytest.mark.parametrize("client", [Cursor, CopilotCli, VsCode])
@pytest.mark.posix
def test_a_client_that_runs_claude_codes_hooks_too_hears_each_thing_once(stocked_app, client):
    class WithBoth(client):
        def commands(self, event, tool):
            theirs = {Cursor.START: Claude.START, Cursor.PROMPT: Claude.PROMPT}.get(event, event)
            yield from super().commands(theirs, None, Claude.FILE)
            yield from super().commands(event, tool)

    for name in ("claude", client.SETUP):
        stocked_app.ok("setup", name)
    agent = WithBoth(stocked_app)
    assert ids(agent.start()) == ["rule", "vital"]
    assert ids(agent.prompt("When do production deploys go out?")) == ["day"]
    assert ids(agent.run("git push")) == ["push"]


@pytest.mark.parametrize("client", [Claude, Codex, Cursor])
@pytest.mark.posix
def test_the_first_releases_hooks_work_and_setup_upgrades_them(stocked_app, client):
    stocked_app.ok("setup", client.SETUP)
    fresh = stocked_app.load(client.FILE)
    handler = {"command": RELEASED_COMMAND, "timeout": 30}
    group = {"hooks": [{"type": "command", **handler}]}
    hooks = {"SessionStart": [group], "UserPromptSubmit": [group]}
    if client is Claude:
        hooks["PostToolUse"] = [{"matcher": "Read|Edit|MultiEdit|Write|NotebookEdit", **group}]
    released = {"version": 1, "hooks": {"sessionStart": [handler]}}
    stocked_app.write(client.FILE, released if client is Cursor else {"hooks": hooks})
    assert ids(client(stocked_app).start()) == ["rule", "vital"]
    if client is Claude:
        assert ids(client(stocked_app).edit("src/upload.py")) == ["retries"]
    stocked_app.ok("setup", client.SETUP)
    assert stocked_app.load(client.FILE) == fresh


def test_copilots_powershell_command(stocked_app):
    if not shutil.which("pwsh"):
        pytest.skip("needs PowerShell")

    class OnWindows(CopilotCli):
        COMMAND_KEY = "powershell"

        def shell(self, command):
            return [shutil.which("pwsh"), "-NoProfile", "-NonInteractive", "-Command", command]

    move_store(stocked_app)
    stocked_app.ok("setup", "copilot", "--store", ODD_PLACE)
    assert ids(OnWindows(stocked_app).start()) == ["rule", "vital"]
    assert OnWindows(stocked_app, "s2", PATH=os.defpath).start() == ""


@pytest.mark.anyio
@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize(
    "client", ["claude", "codex", "cursor", "gemini", "copilot", "vscode", "opencode"]
)
async def test_the_server_starts_from_its_entry(app, is_named, client, server_entry, connect):
    if is_named:
        move_store(app)
    setup = "copilot" if client == "vscode" else client
    app.ok("setup", setup, "--store", ODD_PLACE if is_named else ".memory")
    entry = server_entry(app, client)
    assert entry.get("type") == {"codex": None, "gemini": None, "opencode": "local"}.get(
        client, "stdio"
    )
    # These name the project, and promise no folder. The others start it in their own.
    cwd = app.root.parent if client in ("claude", "cursor", "vscode") else app.root / "src"
    env = {"CLAUDE_PROJECT_DIR": str(app.root)} if client == "claude" else {}
    async with connect(cwd, entry["command"], entry["args"], **env) as session:
        found = await session.call_tool("recall", {"path": "src/upload.py"})
    assert found.structured_content["matches"][0]["content"] == FACT


@pytest.mark.parametrize("tuned", ["", 'env_vars = ["MINE"] # why\n'])
def test_an_older_entry_of_codex_gains_the_variables_to_pass_on(app, tuned):
    entry = f'[mcp_servers.memory-cli]\ncommand = "memory-cli"\nargs = ["mcp"]\n{tuned}'
    app.write(".codex/config.toml", f'{entry}\n[mcp_servers.memory-cli.env]\nA = "1"\n')
    app.ok("setup", "codex")
    text = app.read(".codex/config.toml")
    entry = tomllib.loads(text)["mcp_servers"]["memory-cli"]
    assert "MEMORY_CLI_READ_ONLY" in entry["env_vars"] and entry["env"] == {"A": "1"}
    assert ("MINE" in entry["env_vars"]) == ("# why" in text) == bool(tuned)
