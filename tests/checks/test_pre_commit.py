"""The hooks, under the real git and the real pre-commit."""

import re

import pytest

from tests.project import Project
from tests.support.guarded import BROKEN, GOOD, commit, is_refused, stage

CODE = "def retries():\n    return 3\n\n\ndef other():\n    return 1\n"


def test_the_staged_text_decides_and_not_the_work_tree(guarded):
    stage(guarded, "concepts/a.md", BROKEN)
    guarded.write("concepts/a.md", GOOD)
    done = commit(guarded)
    assert is_refused(done)
    assert done.stderr.startswith("concepts/a.md:1: ")
    stage(guarded, "concepts/a.md", GOOD)
    guarded.write("concepts/a.md", BROKEN)
    done = commit(guarded)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_fault_that_is_committed_already_blocks_nobody(guarded):
    stage(guarded, "concepts/a.md", BROKEN)
    commit(guarded, "--no-verify")
    stage(guarded, "concepts/b.md", GOOD)
    assert not is_refused(commit(guarded))


def test_commit_all_and_commit_path(guarded):
    guarded.write("concepts/a.md", BROKEN)
    assert is_refused(commit(guarded, "-a"))
    assert is_refused(commit(guarded, "concepts/a.md"))
    guarded.git("add", "concepts/a.md")
    guarded.write("concepts/b.md", GOOD)
    assert not is_refused(commit(guarded, "concepts/b.md"))


def test_a_first_commit_of_a_store_in_an_awkward_folder(folder, setup):
    folder.git("init")
    folder.ok("init", "--path", "it's a/store")
    setup(Project(folder.root / "it's a/store"), local=True)
    folder.write("it's a/store/concepts/a.md", BROKEN)
    folder.git("add", "-A")
    assert is_refused(commit(folder))
    stage(folder, "it's a/store/concepts/a.md", GOOD)
    assert not is_refused(commit(folder))
    assert folder.git("check-attr", "merge", "it's a/store/memories/a.json").endswith("memory-cli")


def test_a_broken_retrieval_test_stops_the_commit(guarded):
    guarded.memory("lunch", "Lunch is at noon.", ["zebra"])
    guarded.git("add", "-A")
    assert is_refused(commit(guarded), "FAIL lunch")


def test_a_linked_work_tree_is_guarded_and_add_commit_does_not_deadlock(guarded, tmp_path):
    guarded.git("worktree", "add", "-b", "side", tmp_path / "side")
    side = Project(tmp_path / "side")
    stage(side, "concepts/a.md", BROKEN)
    assert is_refused(commit(side))
    words = ("add", "Lunch is at noon.", "--id", "lunch", "-q", "lunch", "--commit")
    assert side.spawn(*words, env={"MEMORY_CLI_LOCK_TIMEOUT": "1"}).code == 0
    committed = side.git("show", "--name-only", "--format=", "side").split()
    assert committed == ["memories/lunch.json", "test-cases/lunch.json"]
    assert side.git("diff", "--cached", "--name-only") == "concepts/a.md"


def test_files_stay_when_the_hook_rejects_add_commit(guarded):
    words = ("add", "Lunch is at noon.", "--id", "lunch", "-q", "zebra", "--allow", "unfindable")
    refusal = guarded.fails(*words, "--commit")
    assert refusal["error"] == "not_committed"
    assert "FAIL lunch" in refusal["message"]
    assert "memories/lunch.json" in guarded.files()


def test_a_merge_of_two_sound_branches_is_checked(guarded):
    guarded.git("switch", "-c", "side")
    stage(guarded, "concepts/a.md", "See [[b]].\n")
    commit(guarded, "--no-verify")
    guarded.git("switch", "main")
    guarded.git("rm", "concepts/b.md")
    commit(guarded, "--no-verify")
    assert is_refused(guarded.git("merge", "--no-edit", "side", check=False))


@pytest.mark.parametrize("finish_by_hand", [False, True])
def test_a_merge_is_told_of_what_the_other_branch_had_broken(guarded, finish_by_hand):
    def merge():
        if not finish_by_hand:
            return guarded.git("merge", "--no-edit", "side", check=False)
        guarded.git("merge", "--no-commit", "side")
        stage(guarded, "concepts/c.md", "[[my-own-typo]]\n")
        assert is_refused(commit(guarded), "my-own-typo")
        stage(guarded, "concepts/c.md", GOOD)
        return commit(guarded)

    guarded.git("switch", "-c", "side")
    stage(guarded, "concepts/a.md", BROKEN)
    commit(guarded, "--no-verify")
    guarded.git("switch", "main")
    stage(guarded, "concepts/b.md", GOOD)
    commit(guarded)
    done = merge()
    assert done.returncode == 0, done.stderr
    assert "The merged branch has this already: [[nowhere]]" in " ".join(done.stderr.split())
    guarded.fails("validate")


def test_a_merge_is_not_stopped_by_a_test_that_failed_on_the_other_branch(guarded):
    guarded.git("switch", "-c", "side")
    guarded.memory("lunch", "Lunch is at noon.", ["zebra"])
    guarded.write("memories/broken.json", "{")
    guarded.git("add", "memories", "test-cases")
    commit(guarded, "--no-verify")
    guarded.git("switch", "main")
    guarded.git("merge", "--no-ff", "--no-edit", "side")
    guarded.fails("test")


def test_a_secret_that_was_allowed_passes_the_hook_and_no_other_does(guarded):
    sample = "postgres://app:" + "s3cr3tpw9@db/x"
    guarded.ok("add", f"Tests use {sample}", "--untested", "--allow", "secret", "--commit")
    page = [{"slug": "c", "content": sample.replace("9", "8")}]
    guarded.ok("ingest", "--allow", "secret", "--commit", stdin=page)
    assert guarded.git("status", "--porcelain", "--untracked-files=no") == ""
    assert "s3cr3t" not in guarded.read("memory.config.json")
    guarded.ok("validate")
    stage(guarded, "concepts/a.md", sample.replace("9", "7"))
    done = commit(guarded)
    assert is_refused(done, "secret")
    guarded.configure(validate={"allowed_secrets": re.findall(r'add "(\w+)"', done.stderr)})
    assert guarded.ok("validate", "concepts/a.md")["problems"] == []


def test_a_commit_of_code_names_the_memories_that_it_makes_stale(guarded):
    stage(guarded, "app.py", CODE)
    guarded.ok("add", "We retry thrice.", "--id", "retry", "-q", "retry", "--cite=app.py::retries")
    guarded.configure(validate={"severity": {"stale_citation": "error"}})
    guarded.commit()
    guarded.write("app.py", CODE.replace("1", "2"))
    assert commit(guarded, "-a").stderr == ""
    guarded.git("mv", "app.py", "main.py")
    assert commit(guarded).stderr == ""
    guarded.write("main.py", CODE.replace("3", "5"))
    done = commit(guarded, "-a")
    assert done.returncode == 0
    assert "'retry' may be stale" in done.stderr


def test_a_commit_of_code_loads_no_check(guarded, monkeypatch):
    guarded.ok("list")
    stage(guarded, "app.py", CODE)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = commit(guarded).stderr
    assert "memory_cli.checks.pre_commit" in loaded
    assert not [name for name in ("checks.validate", "checks.suite", " rich") if name in loaded]


def test_without_the_model_test_refuses_and_the_hook_warns(guarded, monkeypatch, tmp_path):
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path / "no-model"))
    guarded.configure(search={"semantic": True})
    guarded.memory("lunch", "Lunch is at noon.", ["midday meal"])
    guarded.git("add", "-A")
    assert guarded.fails("test")["error"] == "model_unavailable"
    done = commit(guarded)
    assert done.returncode == 0
    assert "tests were not run" in done.stderr


def test_a_newer_format_from_a_teammate_blocks_no_commit(guarded):
    stage(guarded, "memory.config.json", {"format": 2})
    assert is_refused(commit(guarded), "Upgrade")
    commit(guarded, "--no-verify")
    stage(guarded, "app.py", CODE)
    assert commit(guarded).returncode == 0
