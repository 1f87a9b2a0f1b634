import pytest

A = "memories/a.json"


@pytest.fixture
def commits(repo):
    repo.memory("a", "Deploys go out on Mondays.", ["deploys"], must_include=["Monday"])
    first = repo.commit("Add a", author="writer", date="2026-01-05")
    repo.memory("a", "Deploys go out on Fridays.", ["deploys"], must_include=["Friday"], tags=["x"])
    return first, repo.commit("Move the day", author="editor", date="2026-02-05")


def steps(result):
    return [(version["action"], version["fields"]) for version in result["versions"]]


def test_show_says_who_created_and_changed_an_entry(repo, commits):
    assert repo.ok("show", "a")["provenance"] == {
        "created": {"author": "writer", "date": "2026-01-05T12:00:00+00:00", "commit": commits[0]},
        "changed": {"author": "editor", "date": "2026-02-05T12:00:00+00:00", "commit": commits[1]},
        "uncommitted": False,
    }
    repo.edit(A, priority=70)
    assert repo.ok("show", "a")["provenance"]["uncommitted"] is True
    text = repo.text("show", "a")
    assert f"2026-01-05 by writer in {commits[0][:8]}" in text
    assert "has uncommitted edits" in text
    then = repo.ok("show", "a", "--at", commits[0])["provenance"]
    assert (then["changed"]["commit"], then["uncommitted"]) == (commits[0], False)


def test_converted_line_ends_are_no_edit(repo, commits):
    clone = repo.clone("--config", "core.autocrlf=true")
    assert "\r\n" in clone.read(A)
    assert clone.ok("show", "a")["provenance"]["uncommitted"] is False
    assert clone.text("diff").startswith("No change")


def test_show_gives_links_backlinks_and_the_state_of_citations(repo):
    repo.write("app.py", "def run():\n    return 1\n")
    repo.ok("add", "The runner returns one.", "--id", "a", "-q", "runner", "--cite", "app.py::run")
    repo.write("concepts/one.md", "---\ntags: p, q\nversion: 3.10\n---\n# One\nSee [[a]].\n")
    repo.write("concepts/two.md", "# Two\nSee [[one]].\n")
    page = repo.ok("show", "concepts/one")
    assert (page["memory"]["tags"], page["memory"]["version"]) == (["p", "q"], "3.10")
    assert page["links"] == [{"id": "a", "relation": "related"}]
    assert page["backlinks"] == [{"id": "concepts/two", "relation": "related"}]
    repo.write("app.py", "def run():\n    return 2\n")
    shown = repo.ok("show", "a")
    assert shown["stale"] is True
    assert shown["citations"] == [{"citation": "app.py::run", "state": "changed"}]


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


def test_a_page_is_retired_and_restored_to_the_same_bytes(repo):
    page = "---\nversion: 3.10  # kept\n---\n# Kayaks\nStored in the shed.\n"
    repo.write("concepts/kayaks.md", page)
    repo.ok("retire", "concepts/kayaks", "--reason", "sold: all")
    assert repo.found("kayaks") == []
    repo.ok("restore", "concepts/kayaks")
    assert repo.read("concepts/kayaks.md") == page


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


def test_show_at_follows_a_rename(project):
    project.memory("old", "Deploys go out on Tuesdays.")
    project.commit()
    project.ok("mv", "old", "new", "--commit")
    assert project.ok("show", "new", "--at", "HEAD~")["memory"]["id"] == "old"
