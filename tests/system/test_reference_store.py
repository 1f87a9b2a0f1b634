import pytest

from tests.project import warning_codes


@pytest.fixture
def reference(folder):
    thresholds = {"blocking_failure": 80, "warning_failure": 40}
    folder.write("memory.config.json", {"priority_thresholds": thresholds})
    login = {"id": "login", "priority": 90, "content": "We use oauth for reauthentication."}
    folder.write("memories/first.json", login | {"kind": "fact", "status": "draft", "x": [1]})
    case = {"memory_id": "login", "priority": 90, "queries": ["auth"], "must_include": ["oauth"]}
    folder.write("test-cases/login.json", case)
    folder.write("test-cases/gone.json", {"memory_id": "gone", "priority": 99, "queries": ["x"]})
    for number in range(12):
        folder.memory(f"top{number}", f"The author number {number}.", priority=150)
    return folder


def test_reference_store_opens_passes_and_stays_as_it_is(reference):
    before = reference.files()
    result = reference.ok("test")
    assert (result["total"], result["failed"]) == (1, 0)
    assert warning_codes(result) == ["orphan_test"]
    assert reference.found("auth")[12:] == ["login"]
    assert len(reference.found("the")) == 13
    assert reference.ok("show", "login")["memory"]["kind"] == "fact"
    reference.ok("init")
    assert reference.files() == before
    assert not (reference.root / ".git").exists()


def test_reference_store_scores_as_the_reference_tool_does(reference):
    reference.memory("token", "Tokens last a day.", priority=90, tags=["token"], aliases=["pass"])
    matches = reference.ok("search", "token last", "last a day", "oauth day")["queries"]
    scores = [{m["id"]: m["score"] for m in each["matches"][-2:]} for each in matches]
    # A whole word of the content is 3, of a tag 2 and of the id 1; a part of a word is one less.
    assert scores[0] == {"token": 2 + 2 + 1 + 3}
    assert scores[1] == {"token": 3 + 3 + 3 + 1 + 8, "login": 2}
    assert list(scores[2].items()) == [("login", 3), ("token", 3)]


@pytest.mark.parametrize(("priority", "code"), [(79.5, 0), (85.5, 1), (150, 1), (float("nan"), 0)])
def test_reference_test_blocks_from_80_at_its_own_priority(reference, priority, code):
    case = {"memory_id": "login", "priority": priority, "queries": ["zebra"]}
    reference.write("test-cases/login.json", case)
    assert reference.fails("test", code=code)["failed"] == 1


def test_reference_store_keeps_its_own_rules_for_writing(reference):
    candidate = {"id": "new", "priority": 70, "content": "Tokens last a day.", "queries": ["auth"]}
    clash = reference.fails("add", "--file", "-", stdin=candidate | {"must_include": ["OAuth"]})
    assert clash["conflicts"][0]["matching_ids"] == ["login"]
    for flags in ([], ["--force"]):
        added = reference.ok("add", "--file", "-", *flags, stdin=candidate | {"must_include": []})
        assert added["status"] == "added"
    assert reference.ok("test")["blocking_failed"] == 0
    reference.ok("retire", "login", "--now", "2026-03-01")
    assert reference.load("memories/first.json")["updated_at"] == "2026-03-01"


def test_upgrade_shows_which_tests_change(reference):
    result = reference.ok("init", "--upgrade")
    assert {failure["memory_id"] for failure in result["tests"]["broken"]} == {"login", "gone"}
    saved = reference.load("memory.config.json")
    assert (saved["format"], saved["priority_thresholds"]["blocking_failure"]) == (1, 80)
