"""What the real process prints, and how it exits."""

import json
import os
import subprocess
import sys

import pytest

from memory_cli import __version__
from memory_cli.cli import load
from memory_cli.commands import SUMMARIES


def on_terminal(project, *words, columns=80, **env):
    import pty

    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": str(columns), **env}
    command = [sys.executable, "-m", "memory_cli", *words]
    subprocess.run(command, cwd=project.root, env=environment, stdout=theirs, stderr=theirs)
    shown = os.read(ours, 65536).decode()
    os.close(theirs)
    os.close(ours)
    return shown


@pytest.mark.parametrize(
    "env",
    [
        {"PYTHONIOENCODING": "cp1252"},
        {"LC_ALL": "C"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    ],
)
def test_chinese_survives_any_locale(project, env):
    text = "生产环境每周二部署。"
    assert project.spawn("add", text, "--id", "部署", "-q", "部署", env=env).code == 0
    run = project.spawn("search", "生产", env=env)
    assert (run.json["matches"][0]["content"], run.err) == (text, "")
    assert text in project.spawn("search", "生产", "--text", env=env).out


@pytest.mark.posix
def test_terminal_gets_coloured_text_that_fits(project):
    project.memory("m", "The cache is cold. " * 9)
    assert "\x1b[1;33mcache\x1b[0m" in on_terminal(project, "search", "cache")
    for words in (["search", "cache"], ["list"]):
        plain = on_terminal(project, *words, columns=40, NO_COLOR="1")
        assert "\x1b" not in plain
        assert max(map(len, plain.splitlines())) <= 40
    assert json.loads(on_terminal(project, "--json", "list"))["total"] == 1


@pytest.mark.posix
@pytest.mark.parametrize("columns", [60, 100])
def test_list_never_breaks_an_id(project, columns):
    long_id = "continuous-integration-pipeline-runs-daily-792417"
    project.memory(long_id, "The cache is cold. " * 9, pinned=True)
    assert long_id in on_terminal(project, "list", columns=columns, NO_COLOR="1")


@pytest.mark.posix
def test_long_work_shows_a_bar_on_a_terminal_only(project, monkeypatch):
    project.write("many.json", [{"id": f"m{n}", "priority": 1, "content": "x"} for n in range(3)])
    monkeypatch.setattr("memory_cli.commands._output._PATIENCE_SECONDS", 0)
    words = ("add", "--file", "many.json", "--untested", "--force", "--dry-run", "--json")
    assert project.run(*words).err == ""
    monkeypatch.setattr("memory_cli.commands._output._is_terminal", lambda _: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    run = project.run(*words)
    assert run.json["added"] == 3
    assert "Adding" in run.err and "1/3" in run.err and "/100" not in run.err


def test_stored_text_is_never_markup_or_an_escape(project):
    project.memory("m", "Use [bold]x[/bold] :smile: \x1b[2J cache")
    for words in (["search", "cache"], ["list"], ["show", "m"]):
        assert "[bold]x[/bold] :smile: \\x1b[2J" in project.text(*words)


def test_new_line_in_a_tag_or_a_query_starts_no_line(project):
    project.memory("m", "The cache is cold.", ["zebra\n9 passed"], tags=["a\nforged"])
    assert "#a\\nforged" in project.text("search", "cache")
    assert "'zebra\\n9 passed'" in project.text("test")


def test_output_mode_comes_from_flags_then_the_environment(project, monkeypatch):
    monkeypatch.setenv("MEMORY_CLI_OUTPUT", "text")
    assert project.run("list").out == "No entries.\n"
    assert project.run("list", "--json").out == '{"memories":[],"total":0}\n'


@pytest.mark.parametrize(
    ("words", "hint"),
    [(["serch"], "'search'"), (["list", "--nope"], "--nope"), (["list", "--limit", "x"], "whole")],
)
def test_wrong_usage_exits_2_with_a_message(project, words, hint):
    result = project.fails(*words, code=2)
    assert result["error"] == "usage"
    assert hint in result["message"]


def test_version_and_help(folder):
    assert folder.spawn("--version").out == f"memory-cli {__version__}\n"
    listed = folder.run("--help").out
    assert all(f"\n  {name} " in listed for name in SUMMARIES)
    assert "merge-driver" not in listed


@pytest.mark.parametrize("name", SUMMARIES)
def test_help_ends_with_an_example(folder, name):
    command, _ = load(name)
    assert f"memory-cli {name}" in command.EXAMPLE
    assert folder.run(name, "--help").out.rstrip().endswith(command.EXAMPLE.strip())


@pytest.mark.parametrize("mode", ["--json", "--text"])
def test_closed_pipe_is_quiet(project, mode):
    project.memory("m", "A fact.")
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "memory_cli", "list", mode]
    done = subprocess.run(command, cwd=project.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


def test_search_keeps_heavy_libraries_off_its_path(project):
    project.write("app.py", "def main():\n    pass\n")
    project.write("concepts/page.md", "---\ntitle: Cache\n---\nAbout the cache.\n")
    project.ok("add", "The cache is cold.", "-q", "cache", "--cite", "app.py::main")
    project.found("cache")
    run = project.spawn("search", "cache", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    heavy = "filelock jsonschema markdown_it numpy pygit2 rich urllib.request whoosh.index yaml"
    assert len(run.json["matches"]) == 2
    assert "whoosh.filedb.filetables" in imported
    assert imported.isdisjoint(heavy.split())
