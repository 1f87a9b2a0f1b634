from tests.support.versions import A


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


def test_show_at_follows_a_rename(project):
    project.memory("old", "Deploys go out on Tuesdays.")
    project.commit()
    project.ok("mv", "old", "new", "--commit")
    assert project.ok("show", "new", "--at", "HEAD~")["memory"]["id"] == "old"
