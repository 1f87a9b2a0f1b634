"""`review`, for corrections, replacements and bare flags."""

import pytest

FIVE = "Uploads are retried five times."


@pytest.fixture
def review(stale, judge):
    """The id of a pending correction."""
    result = stale.ok("verify", "retries", "--judge", judge.says("outdated", proposed=FIVE))
    return result["results"][0]["review"]


def listed(project, *flags):
    return [(r["kind"], r["status"]) for r in project.ok("review", "list", *flags)["reviews"]]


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
    before = stale.files()
    assert stale.fails("review", "apply", review)["error"] == "unfindable"
    assert stale.files() == before
    stale.ok("review", "apply", review, "--must-include", "five")
    stale.ok("test")


def test_apply_drops_a_citation_that_is_gone_and_says_so(stale, review):
    stale.git("rm", "src/net.py")
    assert stale.ok("review", "apply", review)["warnings"][0]["code"] == "citation_dropped"
    assert "citations" not in stale.load("memories/retries.json")


@pytest.mark.parametrize(("decision", "citations"), [("apply", "current"), ("reject", "changed")])
def test_a_bare_flag_is_resolved(stale, decision, citations):
    stale.ok("verify", "retries")
    assert listed(stale) == [("flag", "pending")]
    assert "has changed" in stale.text("review", "show", "retries")
    stale.ok("review", decision, "retries")
    assert listed(stale) == []
    assert stale.ok("scores")["scores"][0]["citations"] == citations


def test_a_conflicting_candidate_is_filed_as_a_replacement(cited):
    add = ("add", FIVE, "--id", "five", "-q", "retried uploads", "--cite", "src/net.py::retries")
    assert "--propose" in cited.fails(*add)["message"]
    filed = cited.ok(*add, "--propose")
    assert filed["status"] == "proposed"
    assert cited.git("status", "--porcelain") == "?? reviews/"
    assert cited.ok(*add, "--propose")["review"] == filed["review"]
    assert listed(cited) == [("replacement", "pending")]
    cited.ok("validate")
    cited.git("mv", "src/net.py", "src/http.py")
    assert cited.ok("review", "apply", filed["review"])["superseded"] == ["retries"]
    assert cited.found("how often are uploads retried") == ["five"]
    assert cited.ok("test")["total"] == 2


def test_a_rejected_replacement_is_refused_with_the_reason(cited):
    add = ("add", FIVE, "-q", "retried uploads", "--propose")
    cited.ok("review", "reject", cited.ok(*add)["review"], "--reason", "Not yet deployed.")
    assert "Not yet deployed." in cited.fails(*add)["message"]


def test_a_proposal_for_a_taken_id_replaces_it_after_a_checkpoint(cited):
    filed = cited.ok("add", FIVE, "--id", "retries", "-q", "retried uploads", "--propose")
    assert cited.ok("review", "apply", filed["review"])["checkpoint"]
    assert cited.load("memories/retries.json")["content"] == FIVE


def test_a_batch_proposes_only_what_conflicts(cited):
    common = {"priority": 60, "must_include": []}
    batch = [
        {"id": "five", "content": FIVE, "queries": ["uploads"], **common},
        {"id": "lunch", "content": "Lunch is at noon.", "queries": ["lunch"], **common},
    ]
    result = cited.ok("add", "--file", "-", "--propose", stdin=batch)
    assert (result["added"], result["proposed"], result["refused"]) == (1, 1, 0)


def test_a_judge_settles_what_add_leaves_open(project, judge):
    project.memory("diet", "The user is a vegetarian.")
    add = ("add", "The user eats meat every day.", "-q", "meat")
    assert project.ok(*add, "--dry-run")["related"][0]["unclear"]
    failing = project.ok(*add, "--dry-run", "--judge", "exit 1")
    assert failing["warnings"][0]["code"] == "judge_failed"
    command = judge.prints({"verdicts": [{"old_id": "diet", "kind": "contradiction"}]})
    assert project.fails(*add, "--judge", command)["conflicts"][0]["matching_ids"] == ["diet"]
    assert project.ok(*add, "--judge", command, "--propose")["status"] == "proposed"


def test_a_broken_review_is_named_and_the_rest_are_listed(stale, review):
    stale.write("reviews/broken.json", {"id": "broken"})
    result = stale.ok("review", "list")
    assert [row["id"] for row in result["reviews"]] == [review]
    assert result["warnings"][0]["path"] == "reviews/broken.json"
    assert "required" in stale.fails("review", "apply", "broken")["message"]
    assert stale.fails("review", "show", "../x")["error"] == "not_found"


def test_show_has_the_change_in_the_code_while_a_decision_waits(stale, judge):
    change = "-    attempts = 3\n+    attempts = 5"
    stale.ok("verify", "retries")
    assert change in stale.text("review", "show", "retries")
    said = judge.says("outdated", proposed="Uploads are retried five times.")
    review = stale.ok("verify", "retries", "--judge", said)["results"][0]["review"]
    assert change in stale.ok("review", "show", review)["code_diff"]
    stale.ok("review", "reject", review)
    assert "code_diff" not in stale.ok("review", "show", review)


def test_show_has_no_code_of_a_file_that_is_ignored_by_now(stale):
    stale.ok("verify", "retries")
    stale.git("rm", "--cached", "src/net.py")
    stale.write(".gitignore", "net.py\n")
    assert "attempts" not in stale.text("review", "show", "retries")


def test_a_flagged_page_is_named_by_its_slug(project):
    project.write("concepts/guide.md", "---\nneeds_review: unsure\n---\n# Guide\n")
    project.ok("review", "reject", "guide")
    assert "needs_review" not in project.read("concepts/guide.md")
