from tests.support.adding import CANDIDATE, refused


def test_unfindable_names_the_query_and_the_lacking_word(project):
    result = refused(project, {**CANDIDATE, "queries": ["release cadence"]})
    assert result["status"] == "unfindable"
    assert result["failures"][0]["missing_words"] == ["release", "cadence"]
    assert "--allow unfindable" in result["message"]
    allowed = project.ok("add", "x y", "-q", "release", "--allow", "unfindable")
    assert allowed["warnings"][0]["code"] == "unfindable"


def test_regression_names_the_test_and_what_is_in_the_way(project):
    project.memory("old", "Backups of everything run nightly at two.", ["backups"], max_rank=1)
    words = ("add", "Backups, backups!", "--id", "new", "--untested")
    result = project.fails(*words)
    (failure,) = result["failures"]
    assert result["status"] == "regression"
    assert (failure["memory_id"], failure["rank"], failure["outranked_by"]) == ("old", 2, ["new"])
    assert project.fails(*words, "--allow", "conflict")["status"] == "regression"
    project.ok(*words, "--allow", "regression")


def test_memory_that_another_test_forbids_is_a_regression(project):
    project.memory("wifi", "The wifi is open.", ["wifi"], must_not_return=["backups"])
    project.memory("backups", "Backups run at two.")
    result = project.fails("update", "backups", "--keyword", "wifi")
    assert (result["status"], result["failures"][0]["forbidden_ids"]) == ("regression", ["backups"])
    assert "a keyword" not in result["message"]


def test_test_that_does_not_block_is_no_regression(project):
    project.memory("old", "Backups of all run at two.", ["backups"], max_rank=1, priority=40)
    assert project.ok("add", "Backups, backups!", "--untested")["status"] == "added"


def test_a_conflict_names_the_query_that_would_fail_next(project):
    project.memory("day", "Production deploys go out on Tuesdays.")
    words = ("add", "Production deploys go out on Fridays.", "-q", "release cadence")
    result = project.fails(*words)
    assert result["status"] == "conflict"
    assert "--keyword 'release cadence'" in result["message"]
    assert "--supersedes day" in result["message"]
    project.ok(*words, "--keyword", "release cadence", "--supersedes", "day")


def test_a_refusal_lists_what_was_found_instead_once(project):
    project.memory("train", "The release train leaves on Mondays.")
    project.memory("notes", "Ann writes the notes of a release.")
    (failure,) = project.fails("add", "Lunch is at noon.", "-q", "release")["failures"]
    assert (len(failure["found_ids"]), len(failure["outranked_by"])) == (2, 1)
