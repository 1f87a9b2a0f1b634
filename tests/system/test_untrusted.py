"""A cloned store is untrusted: nothing in it leads out of the repository."""

import base64
import os
import subprocess
from pathlib import PureWindowsPath

import pytest

from memory_cli.git import repository
from memory_cli.store.workspace import Workspace


def journal(path, data):
    return {path: {"before": None, "after": base64.b64encode(data).decode()}}


@pytest.mark.parametrize(
    "path", ["../out.json", "memories/../../out.json", ".git/hooks/pre-commit", "app.py", "/tmp/x"]
)
def test_planted_journal_writes_nothing(project, path):
    project.write(".write/journal.json", journal(path, b"{}"))
    assert project.ok("search", "x")["warnings"][0]["path"] == ".write/journal.json"
    assert project.fails("add", "A fact.", "--untested")["error"] == "bad_journal"
    assert not (project.root / path).exists()


def test_journal_does_not_overwrite_a_later_hand_edit(project):
    project.write(".write/journal.json", journal("memories/m.json", b"{}"))
    project.memory("m", "Mine.")
    project.ok("add", "A fact.", "--untested")
    assert project.load("memories/m.json")["content"] == "Mine."


@pytest.mark.parametrize("link", ["memories", "memories/m.json", "concepts", ".write"])
@pytest.mark.posix
def test_links_do_not_lead_out_of_the_repository(project, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "m.json").write_text('{"id": "m", "priority": 60, "content": "Private."}')
    (outside / "m.md").write_text("Private.")
    subprocess.run(["rm", "-rf", project.root / link], check=True)
    (project.root / link).symlink_to(outside / "m.json" if link.endswith(".json") else outside)
    assert project.found("private") == []
    project.run("add", "A fact.", "--id", "m", "--untested", "--force")
    project.run("ingest", "--file", "-", "--overwrite", stdin=[{"slug": "m", "content": "x"}])
    assert sorted(path.name for path in outside.iterdir()) == ["m.json", "m.md"]
    assert all("Private." in path.read_text() for path in outside.iterdir())


@pytest.mark.parametrize("place", ["../outside", "/etc", ".git", "docs/../../outside"])
def test_pages_dir_stays_in_the_repository(project, tmp_path, place):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/m.md").write_text("Private.")
    project.write(".git/m.md", "Private.")
    project.configure(pages={"dir": place})
    result = project.ok("search", "private")
    assert (result["matches"], len(result["warnings"])) == ([], 1)


@pytest.mark.parametrize(
    "words", [["search", "x", "--at"], ["test", "--at"], ["diff", "--"], ["restore", "m", "--at"]]
)
def test_revision_is_never_an_option_to_git(project, words):
    project.memory("m", "A fact.")
    project.commit()
    revision = f"--output={project.root / 'written'}"
    typed = [*words, revision] if words[-1] == "--" else [*words[:-1], f"--at={revision}"]
    assert project.fails(*typed)["error"] == "unknown_revision"
    assert not list(project.root.glob("written*"))


def test_path_is_never_an_option_to_git(project):
    project.write("--all", "Some code.\n")
    project.write("-v/--amend.md", "A page.\n")
    project.configure(pages={"dir": "-v"})
    project.commit()
    project.ok("add", "A fact.", "--id", "m", "-q", "fact", "--cite=--all", "--commit")
    project.ok("mv", "concepts/--amend", "concepts/page", "--commit")
    assert len(project.ok("history", "concepts/page")["versions"]) == 2
    assert project.ok("verify", "m")["results"][0]["outcome"] == "revalidated"
    assert project.git("status", "--short") == ""


def test_revision_is_one_commit_however_git_spells_it(project):
    project.memory("m", "A fact.")
    project.commit("Note a fact")
    assert project.found("fact", "--at", ":/Note a") == ["m"]
    assert project.fails("search", "fact", "--at", "^HEAD")["error"] == "unknown_revision"


@pytest.mark.parametrize(
    ("top", "path", "remote"),
    [
        ("C:/work", "src/a.py", False),
        ("C:/work", "//host.invalid/share/a.py", True),
        ("//team.invalid/Work/app", "//team.invalid/work/app/a.py", False),
        ("//team.invalid/work/app", "//host.invalid/share/a.py", True),
    ],
)
def test_network_path_is_told_from_its_spelling_alone(project, top, path, remote):
    workspace = Workspace(project.root)
    workspace.boundary = PureWindowsPath(top)
    assert workspace.is_remote(workspace.boundary / path) == remote


def test_windows_does_not_run_a_git_that_came_with_the_clone(project, tmp_path, monkeypatch):
    project.write("git.exe", "")
    installed = project.write(tmp_path / "bin/git.exe", "")
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(installed.parent)]))
    monkeypatch.setattr("sys.platform", "win32")
    assert repository._program() == str(installed)
