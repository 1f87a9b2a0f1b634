"""Fixtures for every test: a private home, and a real store in a real repository."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.project import Project

pytest.register_assert_rewrite("tests.support")
pytest_plugins = [
    "pytester",
    "tests.support.cited",
    "tests.support.clients",
    "tests.support.deploy",
    "tests.support.diffs",
    "tests.support.git_setup",
    "tests.support.guarded",
    "tests.support.judge",
    "tests.support.layered",
    "tests.support.logged",
    "tests.support.model",
    "tests.support.packets",
    "tests.support.repo",
    "tests.support.reviewing",
    "tests.support.stocked",
    "tests.support.unlinked",
    "tests.support.versions",
    "tests.support.wiki",
]
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Found before the home folder is replaced, so that a downloaded model is used again.
HUB_HOME = os.environ.get("HF_HOME") or str(Path.home() / ".cache" / "huggingface")


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: needs a POSIX shell, terminal, links or file modes")


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


@pytest.fixture(autouse=True)
def private_environment(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    )
    for name in list(os.environ):
        ours = name.startswith(("MEMORY_CLI_", "GIT_", "XDG_")) and name != "MEMORY_CLI_MODEL_DIR"
        if ours or name in ("NO_COLOR", "FORCE_COLOR", "COLUMNS"):
            monkeypatch.delenv(name)
    for name, value in {
        "HOME": home,
        "USERPROFILE": home,
        "HF_HOME": HUB_HOME,
        "GIT_CONFIG_NOSYSTEM": 1,
        "MEMORY_CLI_DEBUG": 1,
        "MEMORY_CLI_USER_STORE": home / "personal",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }.items():
        monkeypatch.setenv(name, str(value))
    return home


@pytest.fixture
def folder(tmp_path):
    """An empty folder: no store and no repository."""
    return Project(tmp_path / "project")


@pytest.fixture
def project(folder):
    """A new store at the top of a new repository, with no commit yet."""
    folder.ok("init")
    return folder
