from tests.support.reviewing import FIVE, listed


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
