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
