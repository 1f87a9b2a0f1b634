"""A store whose folder was moved keeps its past."""

import pytest

from tests.project import Project
from tests.support.guarded import BROKEN, commit, is_refused, stage


@pytest.fixture
def repo(folder):
    """A store in `.memory`, with a deleted memory and a checkpoint, beside another store."""
    folder.git("init")
    folder.write("app.py", "print()\n")
    folder.ok("init")
    folder.ok("add", "Deploys go out on Tuesdays.", "--id", "day", "-q", "when do we deploy")
    folder.ok("add", "The cache is Redis.", "--id", "cache", "-q", "which cache")
    folder.write(".memory/concepts/guide.md", "See [the app](../../app.py).\n")
    other = Project(folder.root / "other")
    other.ok("init")
    other.ok("checkpoint", "create", "not-ours")
    folder.commit("Start")
    folder.git("tag", "start")
    folder.ok("checkpoint", "create", "early")
    folder.ok("delete", "cache", "--force", "--commit")
    return folder


def move(repo, old, new):
    (repo.root / new).parent.mkdir(exist_ok=True)
    repo.git("mv", old, new)
    return Project(repo.root / new)


def checkpoints(store):
    return {saved["name"] for saved in store.ok("checkpoint", "list")["checkpoints"]}


@pytest.mark.parametrize("how", ["staged", "committed", "twice"])
def test_its_past_is_found(repo, how):
    store = move(repo, ".memory", "mem")
    if how != "staged":
        repo.commit("Move")
    if how == "twice":
        store = move(repo, "mem", "docs/mem")
        repo.commit("Move again")
    assert store.found("which cache", "--at", "start")[0] == "cache"
    assert store.ok("validate", "--at", "start")["problems"] == []
    changed = store.ok("diff", "start")
    assert ([each["id"] for each in changed["removed"]], changed["added"]) == (["cache"], [])
    assert store.ok("history", "day")["versions"][-1]["subject"] == "Start"
    assert [v["action"] for v in store.ok("history", "cache")["versions"]] == ["deleted", "added"]
    assert checkpoints(store) == {"early", "auto-1"}
    assert store.ok("checkpoint", "restore", "early")["checkpoint"] == "auto-2"
    assert store.found("which cache")[0] == "cache"
    store.ok("checkpoint", "delete", "early")
    assert checkpoints(store) == {"auto-1", "auto-2"}
    assert checkpoints(Project(repo.root / "other")) == {"not-ours"}


def test_a_move_on_another_branch_is_no_change(repo):
    repo.git("switch", "-qc", "side")
    move(repo, ".memory", "mem")
    repo.commit("Move")
    repo.git("switch", "-q", "main")
    changed = repo.ok("diff", "main...side")
    assert (changed["added"], changed["removed"]) == ([], [])


def test_a_new_store_does_not_inherit_the_past_of_a_deleted_one(repo):
    repo.git("rm", "-rq", ".memory")
    repo.commit("Drop the store")
    store = Project(repo.root / "mem")
    store.ok("init")
    assert (checkpoints(store), store.found("which cache", "--at", "start")) == (set(), [])


def test_the_hook_follows_and_an_old_fault_stays_old(repo):
    repo.write(".memory/concepts/old.md", BROKEN)
    repo.commit()
    repo.ok("setup", "git", "--commit")
    store = move(repo, ".memory", "mem")
    assert not is_refused(commit(repo))
    stage(store, "concepts/new.md", BROKEN)
    assert is_refused(commit(repo))
    store.ok("setup", "git")
    assert ".memory" not in repo.read(".git/hooks/pre-commit") + store.read(".gitattributes")
