import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.project import Project, warning_codes

CLIENTS = ["claude", "codex", "cursor", "gemini", "copilot", "opencode", "mcp"]

LINT = {"type": "command", "command": "make lint"}

OTHER_SERVER = '{\n\t"mcpServers": {\n\t\t"db": {"command": "db-mcp", "args": ["ü"]}\n\t}\n}\n'

THEIRS = {
    "AGENTS.md": "# Agents\r\n\r\nBe brief.\r\n",
    "CLAUDE.md": "\ufeff# Claude\n",
    ".mcp.json": OTHER_SERVER,
    ".cursor/mcp.json": OTHER_SERVER,
    ".cursor/hooks.json": {"version": 1, "hooks": {"sessionStart": [{"command": "./hello.sh"}]}},
    ".claude/settings.json": {
        "permissions": {"allow": ["Bash(make:*)"]},
        "hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [LINT]}]},
    },
    ".gemini/settings.json": {"hooks": {"AfterTool": [{"hooks": [LINT]}]}, "theme": "dark"},
    ".vscode/mcp.json": OTHER_SERVER.replace("mcpServers", "servers"),
    "opencode.json": {"model": "x"},
    ".codex/hooks.json": {"hooks": {"Stop": [{"hooks": [LINT]}]}},
    ".codex/config.toml": '# Ours.\nmodel = "x" # pinned\n\n[mcp_servers.db]\ncommand = "db-mcp"\n',
}


@pytest.fixture
def busy(app):
    """A project whose team has all of these files already."""
    for path, content in THEIRS.items():
        app.write(path, content)
    app.commit()
    return app


@pytest.mark.parametrize("start", ["app", "busy"])
@pytest.mark.parametrize("client", CLIENTS)
def test_setup_can_be_previewed_repeated_and_undone(request, start, client):
    project = request.getfixturevalue(start)
    before, folders = project.files(), set(project.root.iterdir())
    planned = project.ok("setup", client, "--dry-run")
    assert project.files() == before

    done = project.ok("setup", client)
    after = project.files()
    assert (done["status"], done["changes"]) == ("installed", planned["changes"])
    assert {c["path"] for c in done["changes"]} == {p for p in after if after[p] != before.get(p)}
    assert not any(os.fsencode(project.root) in data for data in after.values())
    assert any(path.endswith("skills/memory-cli/SKILL.md") for path in after)
    guide = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}.get(client, "AGENTS.md")
    assert "`.memory/memories/`" in project.read(guide)

    assert project.ok("setup", client)["status"] == "unchanged"
    assert project.files() == after

    assert project.ok("setup", client, "--remove")["status"] == "removed"
    assert (project.files(), set(project.root.iterdir())) == (before, folders)
    assert project.ok("setup", client, "--remove")["status"] == "unchanged"


def test_what_the_files_held_stays_in_force(busy):
    for client in CLIENTS:
        busy.ok("setup", client)
    assert list(busy.load(".mcp.json")["mcpServers"]) == ["db", "memory-cli"]
    assert busy.load(".claude/settings.json")["hooks"]["PostToolUse"][0]["hooks"] == [LINT]
    assert busy.read(".codex/config.toml").startswith(THEIRS[".codex/config.toml"])
    assert list(tomllib.loads(busy.read(".codex/config.toml"))["mcp_servers"]) == [
        "db",
        "memory-cli",
    ]
    agents = busy.read("AGENTS.md")
    assert agents.count("## Project memory") == 1 and agents.count("\n") == agents.count("\r\n")


def test_an_entry_that_was_tuned_is_kept_and_a_neighbouring_hook_survives(app):
    app.ok("setup", "claude")
    servers, settings = app.load(".mcp.json"), app.load(".claude/settings.json")
    servers["mcpServers"]["memory-cli"]["args"].append("--read-only")
    settings["hooks"]["SessionStart"][0]["hooks"].append(LINT)
    app.write(".mcp.json", servers)
    app.write(".claude/settings.json", settings)
    assert app.ok("setup", "claude")["status"] == "unchanged"
    app.ok("setup", "claude", "--remove")
    assert app.load(".claude/settings.json") == {"hooks": {"SessionStart": [{"hooks": [LINT]}]}}


def test_codex_config_keeps_dotted_keys_and_the_comments_below_the_entry(app):
    above, below = (
        'mcp_servers.db.command = "db"\nmodel = "x"\n',
        "\n# Ours.\n[tui]\nmouse = true\n",
    )
    app.write(".codex/config.toml", above)
    app.ok("setup", "codex")
    tuned = app.read(".codex/config.toml") + '\n[mcp_servers.memory-cli.env]\nA = "1"\n'
    assert tomllib.loads(tuned)["model"] == "x"
    app.write(".codex/config.toml", tuned + below)
    app.ok("setup", "codex", "--remove")
    assert app.read(".codex/config.toml") == above + below


def test_removing_one_client_leaves_what_another_uses(app):
    before = app.files()
    app.ok("setup", "cursor")
    cursor_alone = app.files()
    for client in ("claude", "codex"):
        app.ok("setup", client)
    for client in ("codex", "claude"):
        app.ok("setup", client, "--remove")
    assert app.files() == cursor_alone
    app.ok("setup", "cursor", "--remove")
    assert app.files() == before


@pytest.mark.parametrize("start", ["app", "busy"])
@pytest.mark.parametrize("client", CLIENTS)
def test_local_shares_nothing(request, start, client):
    project = request.getfixturevalue(start)
    before = project.files(), project.read(".git/info/exclude")
    done = project.ok("setup", client, "--local")
    assert done["status"] == "installed" and project.git("status", "--porcelain") == ""
    assert ("shared_file" in warning_codes(done)) == (start == "busy")
    assert project.ok("setup", client, "--local")["status"] == "unchanged"
    project.ok("setup", client, "--local", "--remove")
    assert (project.files(), project.read(".git/info/exclude")) == before


def test_a_local_setup_can_become_the_teams(app):
    app.ok("setup", "claude", "--local")
    app.write("notes.txt", "not part of it")
    assert app.ok("setup", "claude", "--commit")["commit"] == app.git("rev-parse", "HEAD")
    assert app.git("show", "--name-only", "--format=").split() == [
        ".claude/settings.json",
        ".claude/skills/memory-cli/SKILL.md",
        ".mcp.json",
        "CLAUDE.md",
    ]
    app.ok("setup", "claude", "--remove", "--commit")
    assert app.git("status", "--porcelain", "--ignored") == "?? notes.txt"


@pytest.mark.parametrize(("flags", "path"), [((), "CLAUDE.md"), (("--local",), "CLAUDE.local.md")])
def test_a_new_claude_file_keeps_agents_md_in_force(app, flags, path):
    app.write("AGENTS.md", "Be brief.\n")
    app.ok("setup", "claude", *flags)
    assert "\n@AGENTS.md\n" in app.read(path)
    assert app.ok("setup", "claude", *flags)["status"] == "unchanged"
    app.ok("setup", "claude", "--remove")
    assert not (app.root / path).exists()


def test_agents_md_is_not_imported_for_the_memory_section_alone(app):
    app.ok("setup", "codex")
    app.ok("setup", "claude")
    assert "@AGENTS.md" not in app.read("CLAUDE.md")


@pytest.mark.parametrize("by", ["import", "link"])
@pytest.mark.posix
def test_claude_gets_its_section_through_agents_md(app, by):
    app.write("AGENTS.md", "Be brief.\n")
    if by == "link":
        (app.root / "CLAUDE.md").symlink_to("AGENTS.md")
    else:
        app.write("CLAUDE.md", "@AGENTS.md\n")
    for client in ("claude", "codex"):
        app.ok("setup", client)
    app.ok("setup", "codex", "--remove")
    assert app.read("AGENTS.md").count("## Project memory") == 1
    assert (app.root / "CLAUDE.md").is_symlink() or app.read("CLAUDE.md") == "@AGENTS.md\n"


@pytest.mark.parametrize(
    ("client", "path", "content", "told"),
    [
        ("claude", ".claude/settings.json", '{"hooks": ', "json:1: The JSON stops"),
        ("claude", ".claude/settings.json", '{\n// why\n"a": 1}', "json:2: This is not plain JSON"),
        ("claude", ".claude/settings.json", "[]", "one JSON object"),
        ("claude", ".claude/settings.json", {"hooks": []}, "'hooks' should be an object"),
        ("codex", ".codex/hooks.json", {"hooks": {"SessionStart": 1}}, "should be a list"),
        ("codex", ".codex/config.toml", "model = ", "Not valid TOML"),
        ("codex", ".codex/config.toml", "mcp_servers = {}", "a table of its own"),
        ("codex", "AGENTS.md", "<!-- memory-cli:begin -->\nMine.\n", "memory-cli:end"),
        ("codex", "AGENTS.md", "Café".encode("cp1252"), "Windows-1252"),
        ("cursor", "AGENTS.md", "Café".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_file_that_cannot_be_merged_stops_everything(app, client, path, content, told):
    app.write(path, content)
    before = app.files()
    message = app.fails("setup", client)["message"]
    assert message.startswith(path) and told in message
    assert app.files() == before


@pytest.mark.parametrize("target", ["../outside", ".git/hooks"])
@pytest.mark.posix
def test_a_link_out_of_the_project_is_not_followed(app, target):
    (app.root / target).mkdir(exist_ok=True)
    (app.root / ".claude").symlink_to(target)
    assert app.fails("setup", "claude")["error"] == "unsafe_path"
    assert not (app.root / target / "settings.json").exists()
    assert not (app.root / ".mcp.json").exists()


def test_files_go_to_the_project_from_any_folder_and_without_git(app):
    shutil.rmtree(app.root / ".git")
    Project(app.root / "src").ok("setup", "codex", "--local")
    assert (app.root / ".codex/hooks.json").exists()


def test_read_only_stops_setup(app, monkeypatch):
    monkeypatch.setenv("MEMORY_CLI_READ_ONLY", "1")
    assert app.fails("setup", "claude")["error"] == "read_only"
    assert app.git("status", "--porcelain") == ""


def test_setup_git_and_model_reach_their_workflows(app, monkeypatch, tmp_path):
    assert "created    .git/hooks/pre-commit" in app.text("setup", "git")
    assert app.ok("setup", "git", "--remove")["status"] == "removed"
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path))
    assert app.fails("setup", "model")["error"] == "model_unavailable"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sea", "search"), ("add --super", "--supersedes"), ("setup cl", "claude")],
)
@pytest.mark.skipif(sys.platform != "linux", reason="needs bash 4 or later")
def test_bash_completes(folder, typed, offered):
    script = folder.run("setup", "shell", "bash").out
    script += f"""
        COMP_WORDS=(memory-cli {typed}); COMP_CWORD={len(typed.split())}
        $(complete -p memory-cli | sed 's/.*-F //; s/ .*//'); echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True)
    assert done.stdout.split() == [offered], done.stderr


def test_completions_follow_the_login_shell(folder, monkeypatch):
    monkeypatch.setenv("SHELL", "/usr/bin/zsh")
    assert folder.run("setup", "shell").out.startswith("#compdef memory-cli")


def test_an_upgrade_keeps_a_tuned_hook_and_widens_no_other(app):
    ours = "command -v memory-cli >/dev/null 2>&1 && memory-cli hook || true"
    tuned = [{"hooks": [{"type": "command", "command": "uv run memory-cli hook"}]}]
    shared = {"matcher": "Read|Edit|MultiEdit|Write|NotebookEdit", "hooks": [LINT]}
    slow = {"type": "command", "command": ours, "timeout": 90}
    hooks = {"SessionStart": tuned, "PostToolUse": [shared | {"hooks": [LINT, slow]}]}
    app.write(".claude/settings.json", {"hooks": hooks})
    app.ok("setup", "claude")
    hooks = app.load(".claude/settings.json")["hooks"]
    theirs, widened = hooks["PostToolUse"]
    assert (hooks["SessionStart"], theirs, widened["hooks"]) == (tuned, shared, [slow])
    assert "Bash" in widened["matcher"].split("|")


@pytest.mark.parametrize("client", CLIENTS)
def test_setup_after_a_move_gives_what_a_first_setup_would(app, client):
    app.commit()
    changes = app.ok("setup", client, "--commit")["changes"]
    app.git("mv", ".memory", "mem")
    app.ok("setup", client, "--store", "mem")
    renewed = {change["path"]: app.read(change["path"]) for change in changes}
    app.ok("setup", client, "--store", "mem", "--remove")
    app.ok("setup", client, "--store", "mem")
    assert renewed == {path: app.read(path) for path in renewed}
