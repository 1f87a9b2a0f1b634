"""Start the server and the hooks from the files that `setup` wrote, as each client says it does."""

import json
import os
import re
import shutil
import subprocess

import pytest

FACT = "Failed uploads are retried three times."

HOOK_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}

EVENTS = [
    ("claude", "SessionStart", {"source": "startup"}),
    ("claude", "SessionStart", {"source": "compact"}),
    ("claude", "SessionStart", {"source": "fork"}),
    ("claude", "UserPromptSubmit", {"prompt": "How are failed uploads retried?"}),
    ("claude", "PostToolUse", {"tool_name": "Read"}),
    ("claude", "PostToolUse", {"tool_name": "Edit"}),
    ("codex", "SessionStart", {"source": "startup"}),
    ("codex", "UserPromptSubmit", {"prompt": "How are failed uploads retried?", "turn_id": "1"}),
    ("cursor", "sessionStart", {"is_background_agent": False, "composer_mode": "agent"}),
]


@pytest.fixture(params=[".memory", "docs/team's $notes"])
def placed(app, request):
    """The store where it is found by itself, and where it has to be named."""
    if request.param != ".memory":
        (app.root / "docs").mkdir()
        (app.root / ".memory").rename(app.root / request.param)
    return request.param


def fire(project, client, event, details, **env):
    payload = {"hook_event_name": event, "session_id": "s1", "transcript_path": None, **details}
    (item,) = project.load(HOOK_FILES[client])["hooks"][event]
    if client == "cursor":
        cwd, handler = project.root, item
        payload |= {"conversation_id": "s1", "workspace_roots": [str(cwd)]}
    else:
        cwd, (handler,) = project.root / "src", item["hooks"]
        assert handler["type"] == "command"
        assert re.fullmatch(item.get("matcher", ".*"), details.get("tool_name", ""))
        payload |= {"cwd": str(cwd), "permission_mode": "default"}
    if "tool_name" in details:
        payload |= {"tool_input": {"file_path": str(cwd / "upload.py")}, "tool_response": {}}
    if client == "claude":
        env["CLAUDE_PROJECT_DIR"] = str(project.root)
    done = subprocess.run(
        [shutil.which("sh"), "-c", handler["command"]],
        cwd=cwd,
        env=os.environ | env,
        input=json.dumps(payload).encode(),
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize(("client", "event", "details"), EVENTS)
@pytest.mark.posix
def test_a_hook_injects_the_memory(app, placed, client, event, details):
    app.ok("setup", client, "--store", placed)
    answer = json.loads(fire(app, client, event, details))
    if client == "cursor":
        text = answer.pop("additional_context")
        assert answer == {}
    else:
        text = answer["hookSpecificOutput"].pop("additionalContext")
        assert answer == {"hookSpecificOutput": {"hookEventName": event}}
    assert FACT in text


@pytest.mark.parametrize(("client", "event", "details"), EVENTS)
@pytest.mark.posix
def test_a_hook_is_silent_without_the_tool(app, tmp_path, client, event, details):
    app.ok("setup", client)
    assert fire(app, client, event, details, PATH=str(tmp_path / "empty")) == b""


@pytest.mark.anyio
@pytest.mark.parametrize("client", ["claude", "codex", "cursor"])
async def test_the_server_starts_from_its_entry(app, placed, client, server_entry, connect):
    app.ok("setup", client, "--store", placed)
    entry = server_entry(app, client)
    assert entry.get("type") == (None if client == "codex" else "stdio")
    # Codex starts it in its own folder. The others name the project, and promise no folder.
    cwd = app.root / "src" if client == "codex" else app.root.parent
    env = {"CLAUDE_PROJECT_DIR": str(app.root)} if client == "claude" else {}
    async with connect(cwd, entry["command"], entry["args"], **env) as session:
        found = await session.call_tool("recall", {"path": "src/upload.py"})
    assert found.structured_content["matches"][0]["content"] == FACT
