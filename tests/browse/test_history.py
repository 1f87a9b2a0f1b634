import pytest

from tests.support.versions import A


def steps(result):
    return [(version["action"], version["fields"]) for version in result["versions"]]


def test_history_lists_versions_with_the_fields_that_changed(repo, commits):
    repo.edit(A, priority=90)
    result = repo.ok("history", "a")
    assert steps(result) == [
        ("changed", ["content", "tags"]),
        ("added", ["id", "priority", "content"]),
    ]
    newest = result["versions"][0]
    assert (newest["commit"], newest["author"]) == (commits[1], "editor")
    assert newest["content"] == "Deploys go out on Fridays."
    assert (result["uncommitted"], result["uncommitted_fields"]) == (True, ["priority"])
    assert repo.ok("history", "--match", "fridays", "--limit", 1)["omitted"] == 1
    assert len(repo.ok("history", "--match", "fridays", "--limit", 0)["versions"]) == 2


def test_fields_are_compared_with_the_parent_not_with_another_branch(repo, commits):
    repo.git("switch", "-c", "side")
    repo.edit(A, tags=["x", "y"])
    repo.commit(date="2026-03-01")
    repo.git("switch", "main")
    repo.edit(A, priority=90)
    repo.commit(date="2026-03-02")
    repo.git("merge", "side")
    assert [fields for _, fields in steps(repo.ok("history", "a"))[1:3]] == [["priority"], ["tags"]]


@pytest.mark.parametrize("committed", [True, False])
def test_history_and_restore_follow_a_rename(repo, commits, committed):
    repo.ok("mv", "a", "b")
    if committed:
        repo.commit()
        assert repo.ok("history", "a")["renamed_to"] == "b"
    result = repo.ok("history", "b")
    assert [version["commit"] for version in result["versions"]][-2:] == list(commits[::-1])
    assert repo.ok("show", "b")["provenance"]["created"]["commit"] == commits[0]
    repo.ok("restore", "b", "--at", commits[0])
    assert repo.load("memories/b.json") == {
        "id": "b",
        "priority": 60,
        "content": "Deploys go out on Mondays.",
    }
    assert repo.ok("test")["total"] == 1


def test_history_follows_a_store_that_was_moved(repo, commits):
    (repo.root / ".memory").mkdir()
    repo.git("mv", "memory.config.json", "memories", "test-cases", ".memory")
    repo.commit()
    assert [action for action, _ in steps(repo.ok("history", "a"))] == [
        "renamed",
        "changed",
        "added",
    ]


def test_a_page_has_a_history_too(repo):
    repo.write("concepts/guide.md", "---\ntags: a\n---\n# Guide\nOne.\n")
    first = repo.commit()
    repo.write("concepts/guide.md", "---\ntags: b\n---\n# Guide\nTwo.\n")
    repo.commit()
    assert steps(repo.ok("history", "guide"))[0] == ("changed", ["tags", "content"])
    repo.ok("restore", "concepts/guide.md", "--at", first)
    assert repo.read("concepts/guide.md") == "---\ntags: a\n---\n# Guide\nOne.\n"


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (["history", "nothing"], "not_found"),
        (["history", "../memory.config"], "not_found"),
        (["restore", "nothing", "--at", "HEAD"], "not_found"),
        (["restore", "a", "--at", "no-such-branch"], "unknown_revision"),
    ],
)
def test_what_is_not_there_is_refused(repo, commits, words, error):
    assert repo.fails(*words)["error"] == error


def test_a_shallow_clone_says_that_history_is_cut(repo, commits):
    clone = repo.clone("--depth=1")
    assert clone.ok("show", "a")["provenance"]["history_cut"] is True
    assert clone.ok("history", "a")["history_cut"] is True
    assert "--unshallow" in clone.text("history", "a")


def test_a_blobless_clone_lists_versions_without_their_fields(repo, commits):
    repo.git("config", "uploadpack.allowFilter", "true")
    result = repo.clone("--filter=blob:none").ok("history", "a")
    assert steps(result) == [("changed", []), ("added", [])]
    assert result["warnings"][0]["code"] == "partial_clone"


def test_before_the_first_commit_everything_is_uncommitted(repo):
    repo.memory("a", "One.")
    assert repo.ok("show", "a")["provenance"] == {"uncommitted": True}
    assert repo.ok("history", "a") == {"id": "a", "versions": [], "uncommitted": True}


def test_outside_git_show_works_and_the_rest_say_what_they_need(outside_git):
    assert "git init" in outside_git.ok("show", "a")["provenance"]["unavailable"]
    for words in (
        ["history", "a"],
        ["restore", "a", "--at", "HEAD"],
        ["diff"],
        ["checkpoint", "list"],
    ):
        assert outside_git.fails(*words)["error"] == "not_a_repository"


def test_where_pygit2_cannot_read_only_history_is_lost(make_repo):
    repo = make_repo("new", "--object-format=sha256")
    repo.memory("a", "One.")
    repo.commit()
    assert "SHA-256" in repo.ok("show", "a")["provenance"]["unavailable"]
    assert repo.fails("history", "a")["error"] == "history_unavailable"
    assert repo.text("diff").startswith("No change")
    repo.ok("delete", "a", "--force")
    repo.ok("restore", "a", "--at", "HEAD")
    assert repo.git("status", "--porcelain") == ""


def test_time_travel_reads_the_commit_and_leaves_the_work_tree(repo, commits):
    repo.memory("b", "Lunch is at noon.", ["dinner"])
    repo.write("memories/broken.json", "{")
    before = repo.files()
    at = ("--at", commits[0])
    assert repo.found("mondays", *at) == ["a"]
    assert "Mondays" in repo.ok("show", "a", *at)["memory"]["content"]
    assert [entry["id"] for entry in repo.ok("list", *at)["memories"]] == ["a"]
    for check in ("test", "validate"):
        repo.ok(check, *at)
        repo.fails(check)
    assert (repo.files(), repo.found("mondays")) == (before, [])
