"""Citations against real files and the real git."""

import textwrap

import pytest

from tests.project import Project
from tests.support.citing import match, state

WAYS = ["src/net.py::retries", "src/net.py:1-3"]


@pytest.fixture(params=WAYS)
def either(request, cited):
    cited.ok("update", "retries", "--cite", request.param)
    cited.commit()
    return cited


@pytest.fixture
def git_calls(tmp_path, monkeypatch):
    """Call it to start tracing. It returns the file in which git logs each run."""

    def start():
        monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
        return tmp_path / "trace"

    return start


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda text: "import os\n\n" + text, "moved"),
        (lambda text: text.replace("    ", "\t"), "current"),
        (lambda text: "class Client:\n" + textwrap.indent(text, "    "), "moved"),
        (lambda text: textwrap.indent(text, "  "), "current"),
        (lambda text: text.replace("= 3\n", "= 3\n\n"), "moved"),
        (lambda text: text.replace("\n", "\r\n"), "current"),
        (lambda text: text.encode("utf-8-sig"), "current"),
        (lambda text: text.encode("utf-16"), "current"),
        (lambda text: text.replace("30", "60"), "current"),
        (lambda text: text + "def half_written(:\n", "current"),
        (lambda text: text.replace("= 3\n", "= 5\n"), "changed"),
        (lambda text: text[text.index("def timeout") :], "changed"),
    ],
)
def test_only_a_change_of_the_cited_text_makes_it_stale(either, change, expected):
    either.write("src/net.py", change(either.read("src/net.py")))
    for _ in ("uncommitted", "committed"):
        assert state(either) == expected
        assert match(either).get("stale", False) == (expected == "changed")
        assert len(either.ok("list", "--stale")["memories"]) == (expected == "changed")
        either.commit()


@pytest.mark.parametrize(
    ("old", "new"),
    [("return attempts\n", "return attempts\n    log()\n"), ("def retries", "@cache\ndef retries")],
)
def test_a_function_that_grows_at_either_end_has_changed(cited, edit, old, new):
    edit(old, new)
    assert match(cited)["stale_reason"] == "src/net.py::retries has changed"


def test_a_twin_in_another_class_does_not_hide_a_change(cited, edit):
    body = "    def close(self):\n        return 1\n"
    cited.write("src/net.py", f"class A:\n{body}class B:\n{body}")
    refusal = cited.fails("update", "retries", "--cite", "src/net.py::close")
    assert "A.close or B.close" in refusal["message"]
    cited.ok("update", "retries", "--cite", "src/net.py::A.close")
    edit("1\nclass B", "2\nclass B")
    assert state(cited) == "changed"


def test_renames_are_followed_before_and_after_the_commit(either):
    for old, new in (("src/net.py", "src/http.py"), ("src/http.py", "client.py")):
        either.git("mv", old, new)
        for _ in ("staged", "committed"):
            assert state(either) == "moved"
            assert [m["id"] for m in either.ok("list", "--path", new)["memories"]] == ["retries"]
            either.commit()
    assert either.ok("search", "--path", "client.py")["matches"][0]["id"] == "retries"
    either.git("rm", "client.py")
    assert match(either)["stale_reason"] == "src/net.py is gone"


def test_citations_hold_in_a_clone_with_crlf_and_after_a_squash(either, tmp_path):
    either.git("checkout", "--orphan", "squashed")
    either.commit("Everything")
    options = ("--no-local", "--single-branch", "-c", "core.autocrlf=true")
    either.git("clone", "-q", *options, ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    commit = clone.load("memories/retries.json")["citations"][0]["commit"]
    assert clone.git("cat-file", "-e", commit, check=False).returncode != 0
    assert "\r\n" in clone.read("src/net.py")
    assert state(clone) == "current"
    assert not any(str(tmp_path).encode() in data for data in clone.files().values())
    clone.write("src/net.py", "pass\n")
    assert state(clone) == "changed"


def test_a_commit_is_judged_by_its_own_code(stale):
    assert "stale" not in match(stale, "--at", "HEAD~")
    stale.git("checkout", "HEAD~", "--", "src/net.py")
    assert match(stale, "--at", "HEAD")["stale"]
    assert "stale" not in match(stale)


@pytest.mark.parametrize("rules", [".gitignore", "src/.gitignore", ".git/info/exclude", "global"])
def test_a_file_that_becomes_ignored_is_no_longer_read(cited, rules, private_environment):
    if rules == "global":
        rules = private_environment / "my-ignores"
        cited.git("config", "--global", "core.excludesFile", rules)
    cited.write("src/new.py", "x = 1\n")
    cited.ok("update", "retries", "--cite", "src/new.py")
    assert state(cited) == "current"
    cited.write(rules, "new.py\n")
    assert state(cited) == "missing"
    cited.git("add", "--force", "src/new.py")
    for version in (2, 4):
        cited.git("update-index", "--index-version", version)
        assert state(cited) == "current"


def test_search_asks_git_only_when_a_cited_file_is_missing(stale, git_calls):
    stale.write("untracked.py", "x = 1\n")
    stale.ok("add", "Failed uploads are logged.", "-q", "logged", "--cite", "untracked.py")
    trace = git_calls()
    assert len(stale.found("uploads")) == 2
    assert not trace.exists()
    (stale.root / "src/net.py").unlink()
    assert match(stale)["stale"]
    assert trace.exists()


def test_a_string_written_by_hand_waits_for_verify(cited):
    typed = ["src/net.py::retries", "https://example.com/rfc", "Knuth 1974"]
    cited.memory("retries", "Uploads are retried.", citations=typed)
    assert (state(cited), "stale" in match(cited)) == ("unanchored", False)
    assert cited.ok("verify", "retries")["results"][0]["anchored"] == ["src/net.py:1-3"]
    first, *others = cited.load("memories/retries.json")["citations"]
    assert (first["symbol"], others) == ("retries", typed[1:])


def test_writing_a_memory_back_does_not_hide_that_it_is_stale(stale):
    (stale.root / "src/net.py").unlink()
    stale.ok("update", "retries", "--file", "-", stdin=stale.load("memories/retries.json"))
    assert state(stale) == "missing"


def test_the_staging_area_is_judged_by_its_own_code(cited, edit):
    def warned(*flags):
        return "stale_citation" in cited.run("validate", *flags).out

    edit("attempts = 3", "attempts = 5")
    assert (warned(), warned("--staged")) == (True, False)
    cited.git("add", "src")
    edit("attempts = 5", "attempts = 3")
    assert (warned(), warned("--staged")) == (False, True)


def test_each_linked_work_tree_is_judged_by_its_own_code(stale, tmp_path):
    stale.git("worktree", "add", "--detach", tmp_path / "linked", "HEAD~")
    assert (state(Project(tmp_path / "linked")), state(stale)) == ("current", "changed")


def test_citations_work_outside_git(folder):
    folder.write("memory.config.json", {"format": 1})
    folder.write("notes.txt", "one\ntwo\n")
    folder.ok("add", "Uploads are retried.", "-q", "uploads", "--cite", "notes.txt:2")
    assert state(folder) == "current"
    (folder.root / "notes.txt").unlink()
    assert state(folder) == "missing"
