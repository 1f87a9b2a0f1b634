"""--commit and git.auto_commit, against the real git."""

import shutil
import subprocess

import pytest

from tests.project import warning_codes

ADD = ("add", "Deploys go out on Tuesdays.", "--id", "a", "-q", "deploys")

BOTH = ["memories/a.json", "test-cases/a.json"]


def in_head(repo):
    return (
        repo.git("show", "--name-only", "--no-renames", "--format=", "-z").strip("\0").split("\0")
    )


def hook(repo, name, script):
    repo.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_in_a_linked_work_tree_only_the_memory_and_its_test_are_committed(repo):
    start = repo.commit()
    linked = repo.linked("-b", "topic")
    linked.write("staged.txt", "staged\n")
    linked.git("add", "staged.txt")
    linked.write("staged.txt", "edited after staging\n")
    commit = linked.ok(*ADD, "--commit")["commit"]
    assert repo.git("rev-parse", "topic", "topic~", "main").split() == [commit, start, start]
    assert in_head(linked) == BOTH
    assert linked.git("status", "--porcelain") == "AM staged.txt"
    assert linked.git("show", ":staged.txt") == "staged"


def test_it_can_be_the_first_commit(repo):
    repo.git("add", "memory.config.json")
    repo.ok(*ADD, "--commit")
    assert in_head(repo) == BOTH
    assert repo.git("status", "--porcelain") == "A  memory.config.json"


def test_in_a_submodule_with_a_detached_head(repo, make_repo):
    repo.commit()
    inner = repo.as_submodule_of(make_repo("outer"))
    inner.git("switch", "--detach")
    inner.ok(*ADD, "--commit")
    assert in_head(inner) == BOTH


def test_when_a_hook_rejects_it_the_files_stay_and_the_error_says_so(repo):
    start = repo.commit()
    hook(repo, "pre-commit", "echo not today >&2; exit 1")
    refusal = repo.fails(*ADD, "--commit")
    assert "not committed" in refusal["message"]
    assert "not today" in refusal["message"]
    assert repo.git("rev-parse", "HEAD") == start
    assert repo.git("status", "--porcelain", "-uall").splitlines() == [f"?? {p}" for p in BOTH]


def test_the_users_hooks_run_and_ours_does_not_wait_for_the_lock(repo, monkeypatch):
    monkeypatch.setenv("MEMORY_CLI_LOCK_TIMEOUT", "2")
    repo.commit()
    hook(repo, "pre-commit", "memory-cli hook pre-commit && memory-cli test && echo ok >.git/ran")
    hook(repo, "commit-msg", 'printf "\\nTicket: 7\\n" >> "$1"')
    repo.ok(*ADD, "--commit")
    assert repo.read(".git/ran") == "ok\n"
    assert repo.git("log", "-1", "--format=%B").endswith("Ticket: 7")


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs ssh-keygen to sign")
def test_the_commit_is_signed_if_the_user_signs(repo, tmp_path):
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    for setting in (("gpg.format", "ssh"), ("user.signingKey", key), ("commit.gpgSign", "true")):
        repo.git("config", *setting)
    repo.ok(*ADD, "--commit")
    assert "BEGIN SSH SIGNATURE" in repo.git("cat-file", "commit", "HEAD")


def test_auto_commit_makes_one_clear_commit_for_each_change(repo):
    repo.configure(git={"auto_commit": True})
    repo.commit("Start")
    repo.ok(*ADD)
    repo.ok("update", "a", "--priority", 70, "--dry-run")
    repo.ok("retire", "a")
    repo.ok("retire", "a")
    repo.ok("restore", "a")
    undo = repo.ok("delete", "a", "--force")["checkpoint"]
    assert in_head(repo) == BOTH
    repo.ok("checkpoint", "restore", undo)
    subjects = repo.git("log", "--reverse", "--format=%s").splitlines()
    assert subjects[2:] == ["Retire a", "Restore a", "Delete a", f"Restore the checkpoint {undo}"]
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("staged", [False, True])
def test_deleting_what_was_never_committed_makes_no_commit(repo, staged):
    start = repo.commit()
    repo.ok(*ADD)
    if staged:
        repo.git("add", "--all")
    assert "commit" not in repo.ok("delete", "a", "--force", "--commit")
    assert (repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")) == (start, "")


def test_a_path_with_glob_characters_names_only_itself(repo):
    repo.memory("[ab]", "Brackets.")
    repo.memory("a", "Plain.")
    repo.commit()
    repo.edit("memories/a.json", priority=10)
    repo.ok("retire", "[ab]", "--commit")
    assert in_head(repo) == ["memories/[ab].json"]


def test_a_store_in_a_folder_commits_from_any_other_folder(repo):
    repo.write("deep/store/memory.config.json", {"format": 1})
    repo.git("config", "diff.relative", "true")
    repo.commit()
    repo.ok("--store", "deep/store", *ADD, "--commit")
    assert in_head(repo) == [f"deep/store/{path}" for path in BOTH]


def test_during_a_merge_the_files_are_written_and_the_merge_is_left_alone(repo):
    repo.commit()
    repo.git("switch", "-c", "side")
    repo.write("side.txt", "side\n")
    repo.commit()
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    assert repo.fails(*ADD, "--commit")["error"] == "not_committed"
    assert repo.git("diff", "--cached", "--name-only") == "side.txt"
    assert (repo.found("deploys"), (repo.root / ".git/MERGE_HEAD").exists()) == (["a"], True)


def test_an_ignored_store_is_written_and_not_forced_into_git(repo):
    repo.write(".gitignore", "memories/\n")
    start = repo.commit()
    assert repo.fails(*ADD, "--commit")["error"] == "not_committed"
    assert (repo.git("rev-parse", "HEAD"), repo.git("diff", "--name-only")) == (start, "")


def test_outside_git_commit_is_refused_before_anything_is_written(outside_git):
    before = outside_git.files()
    assert outside_git.fails("retire", "a", "--commit")["error"] == "not_a_repository"
    assert outside_git.files() == before


def test_commit_says_when_the_config_is_not_in_git(project):
    first = project.ok("add", "Lunch is at noon.", "-q", "lunch", "--commit")
    assert warning_codes(first) == ["config_not_committed"]
    project.commit()
    assert "warnings" not in project.ok("add", "Logs are JSON.", "-q", "logs", "--commit")


STARTS = {
    "rebase": (["rebase", "side"], ["rebase", "--abort"]),
    "rebase-apply": (["rebase", "--apply", "side"], ["rebase", "--abort"]),
    "rebase-stop": (["rebase", "--exec", "false", "HEAD~"], ["rebase", "--abort"]),
    "bisect": (["bisect", "start", "HEAD", "HEAD~3"], ["bisect", "reset"]),
    "cherry-pick": (["cherry-pick", "side"], ["cherry-pick", "--abort"]),
    "revert": (["revert", "--no-commit", "HEAD"], ["revert", "--abort"]),
}


@pytest.mark.parametrize("operation", STARTS)
def test_what_is_written_during_an_operation_outlives_its_abort(project, operation):
    project.memory("day", "Deploys go out on Tuesdays.")
    project.configure(git={"auto_commit": True})
    project.commit()
    for branch, texts in (("side", "x"), ("trunk", "abc")):
        project.git("switch", "-qc", branch, "main")
        for text in texts:
            project.write("file", text)
            project.commit()
    start, abort = STARTS[operation]
    project.git(*start, check=False)
    refusal = project.fails("add", "The cache is Redis.", "--id", "cache", "-q", "which cache")
    assert refusal["error"] == "not_committed"
    assert operation.partition("-")[0] in refusal["message"]
    assert "auto-1" in project.fails("update", "day", "--priority", "61", "--commit")["message"]
    project.git(*abort)
    assert project.found("which cache")[0] == "cache"
    project.ok("checkpoint", "restore", "auto-1")
    assert project.load("memories/day.json")["priority"] == 61
