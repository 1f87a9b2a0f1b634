"""Repositories with a history of their own: authors, dates, clones and work trees."""

import os
from unittest import mock

import pytest

from memory_cli.provenance.history import history_of
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace
from tests.project import Project


class Repo(Project):
    """A project whose commits have chosen authors and dates."""

    def commit(self, message="Change", author="dev", date=None):
        env = {"GIT_AUTHOR_NAME": author, "GIT_AUTHOR_EMAIL": f"{author}@example.com"}
        for role in ("AUTHOR", "COMMITTER") if date else ():
            env[f"GIT_{role}_DATE"] = f"{date}T12:00:00+00:00"
        with mock.patch.dict(os.environ, env):
            return super().commit(message)

    def edit(self, path, **fields):
        self.write(path, self.load(path) | fields)

    def clone(self, *options):
        target = self.root.with_name(f"{self.root.name}-clone")
        self.git("clone", *options, self.root.as_uri(), target)
        return Repo(target)

    def linked(self, *options):
        target = self.root.with_name(f"{self.root.name}-linked")
        self.git("worktree", "add", target, *options)
        return Repo(target)

    def as_submodule_of(self, outer):
        allow = ("-c", "protocol.file.allow=always")
        outer.git(*allow, "submodule", "add", self.root.as_uri(), "inner")
        return Repo(outer.root / "inner")

    def snapshot(self):
        return current(Workspace(self.root))

    def history(self):
        return history_of(self.snapshot())


@pytest.fixture
def make_repo(tmp_path):
    def make(name, *options):
        made = Repo(tmp_path / name)
        made.write("memory.config.json", {"format": 1})
        made.git("init", *options)
        return made

    return make


@pytest.fixture
def repo(make_repo):
    return make_repo("repo")


@pytest.fixture
def outside_git(folder):
    folder.write("memory.config.json", {"format": 1})
    folder.memory("a", "Deploys go out on Tuesdays.", ["deploys"])
    return folder
