import os
import subprocess
import sys

import pytest

from tests.support.stocked import names


def ids(repo):
    return sorted(entry["id"] for entry in repo.ok("list")["memories"])


def test_delete_takes_the_test_and_the_incoming_edges(stocked):
    before = stocked.files()
    assert stocked.fails("delete", "a")["error"] == "confirmation_required"
    assert stocked.ok("delete", "a", "--dry-run")["deleted"] == ["a"]
    assert (stocked.files(), names(stocked)) == (before, [])
    result = stocked.ok("delete", "--match", "tuesdays", "--force")
    assert result["unlinked"] == ["b", "concepts/guide"]
    assert before.keys() - stocked.files().keys() == {"memories/a.json", "test-cases/a.json"}
    assert not stocked.load("memories/b.json").get("edges")
    stocked.ok("checkpoint", "restore", result["checkpoint"])
    assert stocked.files() == before


@pytest.mark.posix
@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 1)])
def test_on_a_terminal_delete_asks(stocked, answer, code):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    command = [sys.executable, "-m", "memory_cli", "delete", "a"]
    done = subprocess.run(command, cwd=stocked.root, stdin=theirs, stderr=theirs, timeout=60)
    os.close(theirs)
    assert b"Delete 1 entry? [y/N]" in os.read(ours, 4096)
    os.close(ours)
    assert (done.returncode, "a" in ids(stocked)) == (code, bool(code))


def test_delete_by_tier_tag_and_age_of_the_last_commit(repo):
    for name in ("old", "touched", "edited"):
        repo.memory(name, name, priority=40, tags=["scratch"])
    repo.memory("untagged", "untagged", priority=40)
    repo.memory("normal", "normal", tags=["scratch"])
    repo.commit(date="2026-01-01")
    repo.edit("memories/touched.json", source="later")
    repo.commit(date="2026-02-25")
    repo.edit("memories/edited.json", source="not committed")
    repo.memory("new", "new", priority=40, tags=["scratch"])
    words = ["delete", "--tier", "temporary", "--tag", "scratch", "--older-than", 30]
    assert repo.ok("--now", "2026-03-01", *words, "--force")["deleted"] == ["old"]
    assert repo.ok("--now", "2026-03-01", *words)["count"] == 0
    assert len(names(repo)) == 1
    assert repo.ok("delete", "--tier", "temporary", "--force")["count"] == 4
    assert ids(repo) == ["normal"]


@pytest.mark.parametrize(
    "words", [[], ["a", "--tier", "normal"], ["a", "--tag", "x"], ["--match", ""]]
)
def test_delete_wants_exactly_one_way_to_choose(stocked, words):
    stocked.fails("delete", "--force", *words, code=2)


def test_one_unknown_id_stops_the_whole_deletion(stocked):
    assert stocked.fails("delete", "a", "../x", "--force")["error"] == "not_found"
    assert "a" in ids(stocked)


def test_where_no_checkpoint_can_be_saved_delete_needs_the_flag(outside_git):
    assert "--no-checkpoint" in outside_git.fails("delete", "a", "--force")["message"]
    assert ids(outside_git) == ["a"]
    outside_git.ok("delete", "a", "--force", "--no-checkpoint")
    assert ids(outside_git) == []


def test_a_git_directory_that_takes_no_ref_stops_the_deletion(stocked):
    stocked.write(".git/refs/memory-cli", "in the way\n")
    assert stocked.fails("delete", "a", "--force")["error"] == "no_checkpoint"
    assert "a" in ids(stocked)


def test_delete_takes_the_id_out_of_other_tests(stocked):
    stocked.memory("c", "Backups run nightly.", ["backups"], must_not_return=["a", "b"])
    stocked.memory("d", "Logs are kept a week.", ["logs"], must_not_return=["a", "c"])
    before = stocked.files()
    undo = stocked.ok("delete", "a", "c", "--force")["checkpoint"]
    assert not (stocked.root / "test-cases/c.json").exists()
    assert "must_not_return" not in stocked.load("test-cases/d.json")
    stocked.ok("checkpoint", "restore", undo)
    assert stocked.files() == before
    stocked.ok("delete", "a", "--force")
    assert stocked.load("test-cases/c.json")["must_not_return"] == ["b"]


def test_delete_takes_pending_reviews_along_and_leaves_the_rest_usable(stocked):
    def propose(content, *flags):
        return stocked.ok("add", content, "-q", content, "--propose", *flags)["review"]

    decided = propose("Deploys go out on Mondays.")
    stocked.ok("review", "reject", decided)
    waiting = propose("Deploys go out on Fridays.")
    other = propose("Lunch is at midnight.", "--id", "b", "--supersedes", "a")
    assert stocked.ok("delete", "a", "--force")["reviews_deleted"] == [waiting]
    assert {r["id"] for r in stocked.ok("review", "list", "--all")["reviews"]} == {decided, other}
    assert "orphan_review" not in stocked.text("validate")
