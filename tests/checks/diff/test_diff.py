import pytest

from tests.support.diffs import DEPLOY, groups


def test_a_clean_tree_and_a_new_layout_are_no_change(base):
    base.write(DEPLOY, " ".join(base.read(DEPLOY).split()))
    result = base.ok("diff")
    assert (groups(result), result["rank_changes"], result["stale"]) == ({}, [], [])
    assert result["tests"] == {"broken": [], "fixed": [], "weakened": []}


def test_entries_are_grouped_by_what_happened(base):
    base.memory("new", "Backups run nightly.")
    base.write("concepts/guide.md", "# Guide\n")
    base.edit(DEPLOY, tags=["ops"], unknown=1)
    base.ok("retire", "lunch")
    (base.root / "memories/spare.json").unlink()
    before = base.files()
    result = base.ok("diff")
    assert groups(result) == {
        "added": ["concepts/guide", "new"],
        "changed": ["deploy"],
        "retired": ["lunch"],
        "removed": ["spare"],
    }
    assert result["changed"][0]["after"] == {"tags": ["ops"], "unknown": 1}
    assert base.files() == before


def test_before_the_first_commit_everything_is_added(repo):
    repo.memory("a", "One thing.", ["thing"])
    result = repo.ok("diff", "--fail-on", "weakened")
    assert (groups(result), "config" in result) == ({"added": ["a"]}, False)


def test_stale_is_what_the_code_in_the_range_made_so(base):
    base.write("app.py", "def one():\n    return 1\n\n\ndef two():\n    return 2\n")
    for name, text in (("one", "The first step is cheap."), ("two", "Retries stop at dawn.")):
        base.ok("add", text, "--id", name, "-q", text, "--cite", f"app.py::{name}")
    start = base.commit()
    base.write("app.py", base.read("app.py").replace("return 1", "return 10"))
    base.commit()
    base.write("app.py", base.read("app.py").replace("return 2", "return 20"))

    def stale(*words):
        return [entry["id"] for entry in base.ok("diff", *words)["stale"]]

    assert (stale(), stale(start), stale(start, "HEAD")) == (["two"], ["one", "two"], ["one"])
    assert stale("--staged") == []
    assert base.fails("diff", "--fail-on", "stale")["failed_on"] == ["stale"]


def test_three_dots_start_where_the_branches_parted(base):
    base.git("switch", "-c", "topic")
    base.memory("ours", "Backups run nightly.")
    base.commit()
    base.git("switch", "main")
    base.memory("theirs", "Invoices are monthly.")
    base.commit()
    assert groups(base.ok("diff", "main...topic")) == {"added": ["ours"]}
    assert groups(base.ok("diff", "...topic")) == {"added": ["ours"]}
    for words in (["main..topic"], ["main", "topic"]):
        assert groups(base.ok("diff", *words)) == {"added": ["ours"], "removed": ["theirs"]}
    shallow = base.clone("--depth=1", "--no-single-branch")
    assert "fetch-depth" in shallow.fails("diff", "main...origin/topic")["message"]


@pytest.mark.parametrize(
    ("words", "code"),
    [(["nope"], 1), (["HEAD...nope"], 1), (["HEAD"] * 3, 2), (["--fail-on", "typo"], 2)],
)
def test_bad_arguments_are_refused(base, words, code):
    assert base.fails("diff", *words, code=code)["message"]


def test_a_hand_edit_gets_the_conflict_check(base):
    base.memory("copy", "Lunch is at noon.")
    (clash,) = base.fails("diff", "--fail-on", "conflicts")["conflicts"]
    assert (clash["id"], clash["matching_ids"]) == ("copy", ["lunch"])


def test_git_bisect_finds_the_commit_that_broke_a_test(base):
    good = base.git("rev-parse", "HEAD")
    base.commit()
    base.edit(DEPLOY, content="Production deploys go out on Fridays.")
    culprit = base.commit()
    base.commit()
    base.git("bisect", "start", "HEAD", good)
    base.git("bisect", "run", "memory-cli", "test")
    assert base.git("rev-parse", "refs/bisect/bad") == culprit
