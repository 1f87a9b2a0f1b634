"""`review`, for corrections, replacements and bare flags."""

import pytest

from tests.support.reviewing import FIVE, listed


def test_a_correction_is_shown_as_a_diff_and_applied(stale, review):
    assert listed(stale) == [("correction", "pending")]
    diff = stale.ok("review", "show", review)["diff"]
    assert f'-  "content": "Uploads are retried three times.",\n+  "content": "{FIVE}",' in diff
    assert FIVE in stale.text("review", "show", "retries")
    assert "three" in stale.ok("review", "apply", review, "--commit")["previous"]["content"]
    [match] = stale.ok("search", "uploads")["matches"]
    assert match["content"] == FIVE
    assert not match.keys() & {"stale", "needs_review"}
    assert (listed(stale), listed(stale, "--all")) == ([], [("correction", "applied")])
    assert stale.git("status", "--porcelain") == ""
    assert stale.fails("review", "reject", review)["error"] == "already_decided"


def test_a_rejected_correction_is_not_filed_again(stale, review, judge):
    stale.ok("review", "reject", review, "--reason", "Five is for tests only.")
    written = stale.load("memories/retries.json")
    assert "three" in written["content"]
    assert "needs_review" not in written
    stale.ok("verify", "retries", "--judge", judge.command)
    assert listed(stale, "--all") == [("flag", "pending"), ("correction", "rejected")]


def test_apply_refuses_if_the_memory_has_changed(stale, review):
    stale.ok("update", "retries", "--content", "Uploads are retried four times.")
    before = stale.files()
    assert stale.fails("review", "apply", review, "--force")["error"] == "review_outdated"
    assert stale.files() == before
    assert stale.ok("review", "list")["reviews"][0]["outdated"]


def test_line_ends_and_a_followed_rename_are_no_change(stale, review):
    stale.git("mv", "src/net.py", "src/http.py")
    stale.ok("maintain")
    stale.write("memories/retries.json", stale.read("memories/retries.json").replace("\n", "\r\n"))
    stale.ok("review", "apply", review)
    assert stale.ok("scores")["scores"][0]["citations"] == "current"


def test_apply_runs_the_checks_of_update(stale, review):
    stale.ok("update", "retries", "--must-include", "three")
    stale.write(path := f"reviews/{review}.json", stale.read(path).replace("five", "often, 5"))
    before = stale.files()
    assert stale.fails("review", "apply", review)["error"] == "unfindable"
    assert stale.files() == before
    stale.ok("review", "apply", review, "--must-include", "often")
    stale.ok("test")


def test_apply_drops_a_citation_that_is_gone_and_says_so(stale, review):
    stale.git("rm", "src/net.py")
    assert stale.ok("review", "apply", review)["warnings"][0]["code"] == "citation_dropped"
    assert "citations" not in stale.load("memories/retries.json")


@pytest.mark.parametrize(("decision", "citations"), [("apply", "current"), ("reject", "changed")])
def test_a_bare_flag_is_resolved(cited, edit, decision, citations):
    edit("return attempts", "return attempts or 1")
    cited.ok("verify", "retries")
    assert listed(cited) == [("flag", "pending")]
    assert "has changed" in cited.text("review", "show", "retries")
    cited.ok("review", decision, "retries")
    assert listed(cited) == []
    assert cited.ok("scores")["scores"][0]["citations"] == citations
