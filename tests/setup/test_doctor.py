import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from memory_cli.index import refresh
from memory_cli.store.lock import write_lock
from memory_cli.store.workspace import Workspace
from tests.project import Project


def faults(project, *flags):
    run = project.run("doctor", *flags)
    found = {check["name"]: check for check in run.json["checks"] if check["status"] != "ok"}
    assert run.code == any(check["status"] == "error" for check in found.values())
    assert all(check["fix"] for check in found.values())
    return found


def follow(project, check):
    project.ok(*re.search(r"`memory-cli ([^`]+)`", check["fix"])[1].split())


@pytest.fixture
def healthy(app):
    app.ok("setup", "git")
    app.ok("maintain")
    return app


def test_a_store_that_was_just_set_up_has_no_fault(app):
    app.ok("setup")
    assert faults(app) == {}
    app.ok("search", "anything")
    assert faults(app) == {}


def test_following_the_fixes_leaves_no_fault(app):
    app.ok("--now", "2020-01-01", "search", "anything")
    found = faults(app)
    assert list(found) == ["hooks", "maintain"]
    assert "Run `memory-cli setup git`." in app.text("doctor")
    assert app.git("status", "--porcelain") == ""
    for check in found.values():
        follow(app, check)
    assert faults(app) == {}
    assert "days ago" in faults(app, "--now", "2099-01-01")["maintain"]["message"]


@pytest.mark.parametrize(
    ("path", "content", "name", "status", "told"),
    [
        ("memory.config.json", "{", "config", "error", "stops before it is complete"),
        ("memory.config.json", {"format": 9}, "config", "error", "format 9"),
        ("memory.config.json", {"format": 1, "serach": {}}, "config", "warning", "'search'"),
        ("memory.config.json", {}, "config", "warning", "no `format`"),
        ("memories/torn.json", "{", "files", "error", ".memory/memories/torn.json"),
        (".gitignore", "memories/\n", "git", "warning", "ignores"),
        (".write", "", "lock", "error", "not a folder"),
        (".write/journal.json", "[", "lock", "error", "not a journal"),
    ],
)
def test_each_fault_is_named_once(healthy, path, content, name, status, told):
    healthy.write(f".memory/{path}", content)
    ((found, check),) = faults(healthy).items()
    assert (found, check["status"]) == (name, status)
    assert told in check["message"]


def test_an_unfinished_write_and_a_held_lock(healthy):
    healthy.write(".memory/.write/journal.json", {})
    follow(healthy, faults(healthy)["lock"])
    assert faults(healthy) == {}
    with write_lock(Workspace(healthy.root / ".memory")):
        assert f"process {os.getpid()}" in faults(healthy)["lock"]["message"]


def test_an_index_that_missed_an_edit(healthy, monkeypatch):
    # As on a file system whose times never move.
    with monkeypatch.context() as patch:
        patch.setattr(refresh, "_update", lambda snapshot, area, kept, stamps: kept.content)
        healthy.write(".memory/memories/new.json", {"id": "new", "priority": 1, "content": "New."})
        check = faults(healthy)["index"]
    follow(healthy, check)
    assert faults(healthy) == {}


def test_a_missing_model(healthy, monkeypatch, tmp_path):
    healthy.write(".memory/memory.config.json", {"format": 1, "search": {"semantic": True}})
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path))
    assert "memory-cli setup model" in faults(healthy)["model"]["fix"]


def test_a_shallow_clone_and_no_repository(app, tmp_path):
    app.commit()
    app.git("clone", "-q", "--depth=1", app.root.as_uri(), tmp_path / "clone")
    assert "--unshallow" in faults(Project(tmp_path / "clone"))["git"]["fix"]
    shutil.rmtree(app.root / ".git")
    assert "git init" in faults(app)["git"]["fix"]


@pytest.mark.parametrize(
    ("path", "command"),
    [(".claude/settings.json", "setup claude`"), (".claude/settings.local.json", "--local`")],
)
def test_hooks_of_an_earlier_release(healthy, path, command):
    call = "command -v memory-cli >/dev/null 2>&1 && memory-cli hook || true"
    group = {
        "matcher": "Read|Edit|MultiEdit|Write|NotebookEdit",
        "hooks": [{"type": "command", "command": call}],
    }
    healthy.write(path, {"hooks": {"PostToolUse": [group]}})
    check = faults(healthy)["clients"]
    assert command in check["fix"]
    follow(healthy, check)
    assert faults(healthy) == {}


def test_current_hooks_need_no_renewal_though_a_person_took_one_out(healthy):
    for client in ("claude", "codex", "cursor", "gemini", "copilot", "opencode"):
        healthy.ok("setup", client, "--guard", "--learn")
    settings = json.loads(healthy.read(".claude/settings.json"))
    del settings["hooks"]["PostToolUse"]
    healthy.write(".claude/settings.json", json.dumps(settings))
    assert faults(healthy) == {}


@pytest.mark.posix
def test_a_client_that_could_not_start_the_tool(healthy, monkeypatch, tmp_path):
    healthy.ok("setup", "cursor")
    assert "Set up: cursor." in healthy.text("doctor")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "mcp", None)
        assert "[mcp]" in faults(healthy)["clients"]["fix"]
    Path(tmp_path, "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert faults(healthy).keys() == {"hooks", "clients"}
