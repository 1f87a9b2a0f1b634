"""Installing the git hooks, and taking the tool off PATH."""

import os
import shutil

import pytest

from memory_cli.setup.git_hooks import setup_git
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace, find_root


@pytest.fixture
def setup():
    def run(project, *, dry_run=False, commit=False, **how):
        options = WriteOptions(dry_run=dry_run, commit=commit)
        return setup_git(Workspace(find_root(project.root)), options, **how)

    return run


@pytest.fixture
def uninstall(monkeypatch, tmp_path):
    """Leave git on PATH, and take memory-cli off it."""

    def run():
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "git").symlink_to(shutil.which("git"))
        folders = os.environ["PATH"].split(os.pathsep)
        others = [folder for folder in folders if not shutil.which("memory-cli", path=folder)]
        monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), *others]))

    return run
