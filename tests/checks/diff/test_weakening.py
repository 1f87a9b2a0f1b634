import pytest

from tests.support.diffs import DEPLOY, DEPLOY_TEST, groups


def weakenings(repo):
    return [found["reason"] for found in repo.run("diff").json["tests"]["weakened"]]


@pytest.mark.parametrize(
    ("path", "fields", "reasons"),
    [
        (DEPLOY_TEST, {"queries": ["tuesdays"]}, ["lost_query"]),
        (DEPLOY_TEST, {"must_include": []}, ["lost_phrase"]),
        (DEPLOY_TEST, {"must_include": ["Tue"]}, ["lost_phrase"]),
        (DEPLOY_TEST, {"must_not_return": []}, ["lost_exclusion"]),
        (DEPLOY_TEST, {"max_rank": 2}, ["rank"]),
        (DEPLOY_TEST, {"max_rank": None}, ["rank"]),
        (DEPLOY_TEST, {"priority": 20}, ["priority"]),
        (DEPLOY, {"status": "retired"}, ["retired"]),
        (DEPLOY, {"expires_at": "2001-01-01"}, ["retired"]),
        ("memory.config.json", {"tests": {"max_rank": 9}}, ["threshold"]),
        ("memory.config.json", {"priority_thresholds": {"blocking_failure": 90}}, ["threshold"]),
        ("memory.config.json", {"priority_thresholds": {"blocking_failure": 50}}, []),
        (DEPLOY_TEST, {"must_include": ["on TUESDAYS"], "priority": 90}, []),
        ("test-cases/lunch.json", {"queries": ["noon", "lunch"], "max_rank": 2}, []),
    ],
)
def test_asking_less_is_weakening(base, path, fields, reasons):
    base.edit(path, **fields)
    assert weakenings(base) == reasons
    base.ok("diff")
    assert base.run("diff", "--fail-on", "weakened,stale").code == len(reasons)


def test_lowering_a_memory_lowers_a_test_that_took_its_priority(base):
    base.edit("memories/lunch.json", priority=100)
    base.commit()
    base.edit("memories/lunch.json", priority=60)
    assert weakenings(base) == ["priority"]


def test_a_deleted_test_is_weakened_and_a_deleted_memory_breaks_its_test(base):
    (base.root / DEPLOY_TEST).unlink()
    (base.root / "memories/lunch.json").unlink()
    assert weakenings(base) == ["deleted"]
    assert base.fails("diff")["tests"]["broken"][0]["reason"] == "no_memory"


def test_a_replacement_or_a_rename_weakens_nothing(base):
    base.ok("add", "Lunch is at one.", "--id", "late", "-q", "lunch", "--supersedes", "lunch")
    base.ok("mv", "deploy", "release")
    result = base.ok("diff", "--fail-on", "weakened")
    assert groups(result) == {"added": ["late"], "changed": ["release"], "retired": ["lunch"]}
    assert result["changed"][0]["renamed_from"] == "deploy"


def test_dropping_the_format_is_weakening_even_if_every_threshold_is_spelled_out(base):
    limits = {"tests": {"max_rank": 5}, "priority_thresholds": {"blocking_failure": 60}}
    spelled = limits | {"search": {"limit": 10}}
    base.write("memory.config.json", spelled)
    result = base.fails("diff", "--fail-on", "weakened")
    assert result["config"] == [{"setting": "format", "before": 1, "after": None}]
    assert weakenings(base) == ["threshold"]
    base.commit()
    base.write("memory.config.json", spelled | {"format": 1})
    assert weakenings(base) == []


def test_a_test_that_cannot_be_read_is_not_called_deleted(base):
    base.write(DEPLOY_TEST, "{")
    (weakened,) = base.fails("diff", "--fail-on", "weakened")["tests"]["weakened"]
    assert "can no longer be read" in weakened["message"]


def test_a_replacement_must_keep_a_blocking_test(base):
    base.ok("add", "Lunch is at one.", "--id", "late", "--supersedes", "lunch", "--priority", 20)
    assert weakenings(base) == ["retired"]
    base.ok("update", "late", "--priority", 60)
    assert weakenings(base) == []
    (base.root / "test-cases/late.json").unlink()
    assert weakenings(base) == ["retired"]
