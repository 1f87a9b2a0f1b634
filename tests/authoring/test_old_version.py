import pytest

from tests.support.versions import A


@pytest.mark.parametrize("name", ["a", "named-otherwise"])
def test_a_deleted_memory_has_a_history_and_comes_back(repo, commits, name):
    (repo.root / A).rename(repo.root / f"memories/{name}.json")
    before = repo.files()
    last = repo.commit()
    repo.ok("delete", "a", "--force", "--commit")
    result = repo.ok("history", "a")
    assert (result["deleted"], result["versions"][0]["action"]) == (True, "deleted")
    assert "memory-cli restore a --at" in repo.text("history", "a")
    assert "--at" in repo.fails("restore", "a")["message"]
    assert "checkpoint" not in repo.ok("restore", "a", "--at", last)
    assert repo.files() == before


def test_restore_brings_the_test_back_and_saves_what_it_replaces(repo, commits):
    repo.edit(A, source="never committed")
    before = repo.files()
    repo.ok("restore", "a", "--at", commits[0], "--dry-run")
    assert repo.files() == before
    result = repo.ok("restore", "a", "--at", commits[0])
    assert result["previous"]["content"] == "Deploys go out on Fridays."
    assert repo.git("diff", commits[0]) == ""
    repo.ok("checkpoint", "restore", result["checkpoint"])
    assert repo.files() == before


def test_restore_mends_a_file_that_cannot_be_read(repo, commits):
    repo.write(A, "{")
    repo.ok("restore", "a", "--at", "HEAD")
    assert repo.git("status", "--porcelain") == ""


def test_restore_does_not_overwrite_another_memory(repo, commits):
    repo.write(A, {"id": "other", "priority": 60, "content": "Lunch is at noon."})
    repo.ok("restore", "a", "--at", "HEAD")
    assert [entry["id"] for entry in repo.ok("list")["memories"]] == ["a", "other"]
