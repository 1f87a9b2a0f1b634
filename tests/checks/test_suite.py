import shlex

import pytest

from tests.project import Project, warning_codes


def test_memory_that_ranks_sixth_fails_and_names_the_five_above(project):
    for number in range(5):
        project.memory(f"top{number}", "Cache.")
    project.memory("low", "The cache sits somewhere among many other words.", ["cache warm"])
    result = project.fails("test")
    (failure,) = result["failures"]
    assert (result["total"], result["failed"], result["blocking_failed"]) == (1, 1, 1)
    assert failure["found_ids"] == failure["outranked_by"] == [f"top{n}" for n in range(5)]
    assert (failure["rank"], failure["missing_words"], result["untested"]) == (6, ["warm"], 5)


def test_missing_phrase_and_forbidden_id_fail(project):
    project.memory("a", "The cache is cold.", ["cache"], must_include=["COLD", "dry"])
    project.memory("b", "The cache is big.", ["cache"], must_not_return=["a"])
    first, second = project.fails("test")["failures"]
    assert (first["missing_phrases"], second["forbidden_ids"]) == (["dry"], ["a"])


def test_test_with_no_memory_fails(project):
    project.memory("m", "The cache is cold.", ["cache"], priority=20)
    (project.root / "memories/m.json").unlink()
    assert project.fails("test")["failures"][0]["reason"] == "no_memory"
    project.write("memories/m.json", "{")
    assert "memories/m.json cannot be read" in project.fails("test")["failures"][0]["message"]


@pytest.mark.parametrize("by_hand", [True, False])
def test_raising_the_priority_makes_a_failure_block(project, by_hand):
    project.memory("m", "The cache is cold.", ["zebra"], priority=40)
    assert project.ok("test")["failures"][0]["severity"] == "warning"
    project.fails("test", "--strict")
    if by_hand:
        project.memory("m", "The cache is cold.", priority=100)
    else:
        project.ok("update", "m", "--priority", 100)
    assert project.fails("test")["blocking_failed"] == 1


def test_queries_left_in_a_memory_are_reported_with_a_fix_that_works(project):
    memory = {"id": "m", "priority": 60, "content": "Cold cache.", "keyword": ["redis"]}
    test = {"queries": ["-cache's state", "cold"], "must_include": ["cold"], "max_rank": 2}
    project.write("memories/m.json", memory | test)
    warnings = {w["code"]: w["message"] for w in project.ok("test")["warnings"]}
    assert "'keywords'" in warnings["unknown_field"]
    Project(project.root / "below").ok(*shlex.split(warnings["stray_queries"].split("`")[1])[1:])
    assert project.load("memories/m.json") == memory
    assert project.load("test-cases/m.json") == {"memory_id": "m", "priority": 60, **test}
    result = project.ok("test")
    assert (result["total"], warning_codes(result)) == (2, ["unknown_field"])


def test_empty_suite_and_trigger_only_query_warn(project):
    assert warning_codes(project.ok("test")) == ["empty_suite"]
    project.memory("m", "Ask first.", ["drop table", "ask"], triggers=["drop table"])
    assert warning_codes(project.ok("test")) == ["trigger_only"]


def test_ids_choose_the_tests(project):
    project.memory("good", "The cache is cold.", ["cache"])
    project.memory("bad", "The queue is long.", ["zebra"])
    assert project.ok("test", "good")["total"] == 1
    assert project.fails("test", "god")["suggestion"] == "good"
    project.write("concepts/options.md", "# Options\n\nFlags go last.\n")
    project.ok("update", "options", "-q", "flags")
    assert project.ok("test", "options", "concepts/options.md")["total"] == 1
    project.ok("retire", "bad")
    assert warning_codes(project.ok("test", "good", "bad")) == ["not_live"]


def rivals(project, **fields):
    project.memory("retries", "Upload retries: three.", ["upload retries"], max_rank=1, **fields)
    project.memory("log", "Upload retries are logged with their cause.")


def test_a_failure_that_only_a_flag_causes_is_a_warning(project):
    rivals(project)
    project.commit()
    rivals(project, needs_review="the cited code changed")
    (failure,) = project.ok("test")["failures"]
    assert (failure["severity"], failure["rank"], failure["by_flag"]) == ("warning", 2, True)
    assert "needs_review flag (the cited code changed)" in failure["message"]
    project.git("add", "-A")
    assert project.run("hook", "pre-commit").code == 0
    project.ok("diff")


def test_a_flag_excuses_no_other_failure(project):
    rivals(project, needs_review="the cited code changed")
    words = ("add", "Upload retries, upload retries!", "--untested", "--allow", "conflict")
    assert project.fails(*words)["status"] == "regression"
    rivals(project, needs_review="the cited code changed", must_include=["five"])
    assert project.fails("test")["blocking_failed"] == 1


@pytest.mark.parametrize("broken", ["{", "<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n", "{}"])
def test_an_unreadable_test_file_is_named_and_gets_no_twin(project, broken):
    project.memory("m", "The cache is cold.")
    project.write("test-cases/m.json", broken)
    before = project.files()
    for words in (
        ("update", "m", "-q", "cache"),
        ("update", "m", "--add-query", "cache"),
        ("update", "m", "--max-rank", "2"),
        ("feedback", "m", "useful", "-q", "cache", "--as-test"),
        ("add", "The cache is dry.", "--id", "m", "-q", "cache", "--force"),
        ("test", "m"),
    ):
        message = project.fails(*words)["message"]
        assert "test-cases/m.json" in message and "cannot be read" in message
    assert project.files() == before
