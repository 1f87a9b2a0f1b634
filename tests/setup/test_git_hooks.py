import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from memory_cli.setup.git_hooks import hook_status
from memory_cli.store.workspace import Workspace
from tests.project import Project
from tests.support.guarded import BROKEN, GOOD, commit, is_refused, stage


def script(project, path, text):
    project.write(path, text).chmod(0o755)


@pytest.mark.posix
def test_the_hook_passes_where_the_tool_is_not_installed(guarded, uninstall):
    uninstall()
    stage(guarded, "concepts/a.md", BROKEN)
    done = commit(guarded)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.posix
def test_another_tool_of_the_same_name_blocks_no_commit(guarded, uninstall, tmp_path):
    uninstall()
    script(guarded, tmp_path / "bin/memory-cli", "#!/bin/sh\necho invalid choice >&2\nexit 2\n")
    stage(guarded, "concepts/a.md", GOOD)
    done = commit(guarded)
    assert (done.returncode, done.stderr) == (0, "invalid choice\n")


def test_a_shared_hooks_folder_serves_repositories_with_no_store(project, setup, tmp_path):
    project.git("config", "--global", "core.hooksPath", tmp_path / "hooks")
    setup(project)
    assert not (project.root / ".git/hooks/pre-commit").exists()
    stage(project, "concepts/a.md", BROKEN)
    assert is_refused(commit(project))
    other = Project(project.root / "vendored")
    other.git("init")
    stage(other, "concepts/a.md", BROKEN)
    assert not is_refused(commit(other))


@pytest.mark.parametrize("kind", ["shell", "python", "link"])
@pytest.mark.posix
def test_a_hook_that_was_there_still_runs_and_comes_back(project, setup, kind):
    hook = project.root / ".githooks/pre-commit"
    project.git("config", "core.hooksPath", ".githooks")
    text = "#!/bin/sh\necho theirs >&2\nexit 3\n"
    if kind == "python":
        text = f"#!{sys.executable}\nraise SystemExit('theirs')\n"
    script(project, ".githooks/check" if kind == "link" else hook, text)
    if kind == "link":
        hook.symlink_to("check")
    project.write(".gitattributes", "*.png binary")
    before = project.files()
    setup(project)
    assert setup(project).status == "unchanged"
    stage(project, "concepts/a.md", GOOD)
    assert is_refused(commit(project), "theirs")
    project.git("rm", "-f", "concepts/a.md")
    assert setup(project, remove=True).status == "removed"
    assert (project.files(), hook.is_symlink()) == (before, kind == "link")


@pytest.mark.posix
def test_a_hook_that_was_switched_off_stays_off(project, setup):
    project.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
    setup(project)
    stage(project, "concepts/a.md", GOOD)
    assert commit(project).returncode == 0


def test_dry_run_status_commit_and_remove(project, setup):
    def state():
        return project.files(), project.read(".git/config"), set(project.root.glob(".git/hooks/*"))

    before, workspace = state(), Workspace(project.root)
    assert setup(project, dry_run=True).status == "installed"
    assert (state(), hook_status(workspace).installed) == (before, False)
    assert setup(project, commit=True).commit
    assert project.git("ls-tree", "-r", "--name-only", "HEAD") == ".gitattributes"
    assert hook_status(workspace).installed
    setup(project, remove=True)
    assert state() == before


def test_two_stores_are_guarded_until_the_last_check_is_removed(folder, setup):
    folder.git("init")
    one, two = (Project(folder.root / name) for name in ("one", "two"))
    for store in (one, two):
        store.ok("init")
        setup(store)
    setup(one, remove=True)
    assert [hook_status(Workspace(store.root)).installed for store in (one, two)] == [True, True]
    script = folder.read(".git/hooks/pre-commit")
    assert "--store=two" in script and "--store=one" not in script
    setup(two, remove=True)
    assert not any(hook_status(Workspace(store.root)).installed for store in (one, two))
    assert not any((store.root / ".gitattributes").exists() for store in (one, two))


def test_the_pre_commit_framework_runs_the_published_hook(project, tmp_path):
    def pre_commit(*words):
        command = [sys.executable, "-m", "pre_commit", *map(str, words)]
        subprocess.run(command, cwd=project.root, check=True, capture_output=True)

    manifest = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
    pre_commit("validate-manifest", manifest)
    source = Project(tmp_path / "source")
    source.git("init")
    source.write(manifest.name, manifest.read_bytes())
    # The installed tool stands in for the copy that pre-commit would download.
    hooks = [{"id": "memory-cli", "language": "system"}]
    repos = [{"repo": str(source.root), "rev": source.commit(), "hooks": hooks}]
    project.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": repos}))
    project.write("concepts/a.md", "See [[b]].\n")
    project.write("concepts/b.md", GOOD)
    project.commit()
    pre_commit("install")
    assert hook_status(Workspace(project.root)).hooks["pre-commit"]
    project.git("rm", "concepts/b.md")
    assert is_refused(commit(project))
    stage(project, "concepts/a.md", GOOD)
    assert not is_refused(commit(project))
