"""`setup` with no client."""

import shlex
import shutil

import pytest

from tests.project import Project


@pytest.fixture
def repository(tmp_path, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: which(name) if name == "git" else None)
    project = Project(tmp_path / "team")
    project.write("CLAUDE.md", "- Run `scripts/gen.sh` after a schema change.\n- Logs are JSON.\n")
    project.write("scripts/gen.sh", "true\n")
    project.write("skills/sold/SKILL.md", "A skill that the project ships.\n")
    monkeypatch.chdir(project.root)
    project.git("init")
    project.commit()
    project.git("rm", "scripts/gen.sh")
    project.commit("Drop the generator")
    return project


@pytest.mark.parametrize("hook_manager", [None, ".husky/pre-commit"])
def test_it_adopts_the_tool_and_says_what_to_commit(repository, hook_manager):
    if hook_manager:
        repository.write(hook_manager, "true\n")
        repository.commit()
    result = repository.ok("setup")
    assert (result["created"], result["imported"]["added"]) == (True, 2)
    assert [client["client"] for client in result["clients"]] == ["claude"]
    assert [finding["line"] for finding in result["audit"]["findings"]] == [1]
    assert (repository.root / ".git/hooks/pre-commit").exists()
    assert len(repository.fails("audit")["findings"]) == 1
    before, text = repository.files(), repository.text("setup")
    assert repository.files() == before
    assert "CLAUDE.md:1  scripts/gen.sh is gone" in text
    [command] = [line for line in text.split("\n") if "git add" in line]
    repository.git(*shlex.split(command)[1:])
    assert not repository.git("ls-files", "--others", "--modified", "--exclude-standard")


def test_a_dry_run_tells_the_same_and_writes_nothing(repository):
    before = repository.files()
    dry = repository.ok("setup", "--dry-run")
    assert repository.files() == before
    assert not (repository.root / ".memory").exists()
    assert not (repository.root / ".git/hooks/pre-commit").exists()
    assert dry["to_commit"] == repository.ok("setup")["to_commit"]
    repository.fails("setup", "--dry-run", "claude", code=2)


def test_a_client_that_cannot_be_wired_does_not_stop_the_rest(repository):
    repository.write(".claude/settings.json", "{not json")
    repository.write(".cursorrules", "Use tabs.\n")
    result = repository.ok("setup")
    assert [client["client"] for client in result["clients"]] == ["cursor"]
    assert any("`setup claude` was left out" in each["message"] for each in result["warnings"])


def test_outside_a_repository_nothing_is_made(tmp_path, monkeypatch):
    (tmp_path / "plain").mkdir()
    monkeypatch.chdir(tmp_path / "plain")
    assert Project(tmp_path / "plain").fails("setup")["error"] == "not_a_repository"
    assert not list((tmp_path / "plain").iterdir())
