from tests.support.usage import day, score


def test_maintain_does_it_all_in_one_commit_and_then_nothing(cited, edit):
    cited.ok("add", "The timeout is 30 s.", "--id", "t", "-q", "timeout", "--cite", "src/net.py:7")
    cited.memory("freeze", "Merges are frozen.", expires_at="2039-12-31")
    cited.write("test-cases/gone.json", {"memory_id": "gone", "queries": ["gone"]})
    edit("30", "60")
    cited.git("mv", "src/net.py", "src/http.py")
    head = cited.commit()
    rehearsed = cited.ok("maintain", "--dry-run", *day(0))
    assert cited.git("status", "--porcelain") == ""
    done = cited.ok("maintain", "--commit", *day(0))
    assert done["retired"] == rehearsed["retired"] == ["freeze"]
    assert {"id": "retries", "from": "src/net.py", "to": "src/http.py"} in done["renamed"]
    assert [(c["id"], c["outcome"]) for c in done["checked"]] == [("t", "correction_pending")]
    assert done["orphans"]["ids"] == ["retries", "t"]
    assert done["orphan_tests"] == ["test-cases/gone.json"]
    assert score(cited)["citations"] == "current"
    assert cited.git("rev-parse", "HEAD~") == head
    assert "checked 1" in cited.text("maintain", *day(1))
    assert cited.git("status", "--porcelain") == ""
    edit("60", "30", "src/http.py")
    cited.ok("maintain", *day(2))
    assert "needs_review" not in cited.load("memories/t.json")


def test_maintain_gets_round_to_everything_within_the_budget(stale, judge):
    stale.memory(
        "twin", "Another fact.", citations=stale.load("memories/retries.json")["citations"]
    )
    stale.configure(verify={"daily_budget": 1})
    for number, first in enumerate(("retries", "twin")):
        done = stale.ok("maintain", "--judge", judge.says("ambiguous"), *day(number))
        assert [c["outcome"] for c in done["checked"]] == ["flagged_needs_review", "skipped"]
        assert (done["checked"][0]["id"], done["warnings"][0]["code"]) == (first, "judge_budget")


def test_maintain_calls_no_test_an_orphan_whose_memory_is_only_unreadable(cited):
    cited.write("memories/retries.json", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    assert "orphan_tests" not in cited.ok("maintain")


def test_maintain_names_a_few_orphans_and_counts_many(cited):
    assert "1 orphan (no edges): retries" in cited.text("maintain")
    for number in range(20):
        cited.memory(f"m{number}", f"Fact {number}.")
    assert "21 orphans (no edges).\n" in cited.text("maintain")
