import pytest

from tests.project import candidate
from tests.support.conflicting import THURSDAYS, TUESDAYS, check, named


def test_a_contradiction_has_a_kind_a_reason_and_ways_out(project):
    project.memory("day", TUESDAYS)
    before = project.files()
    assert check(project, THURSDAYS)["conflicts"] == [
        {
            "query": "when do we deploy",
            "matching_ids": ["day"],
            "kind": "contradiction",
            "reason": 'same subject, "Tuesdays" against "Thursdays"',
            "content": TUESDAYS,
        }
    ]
    text = project.text("check-conflicts", "--file", "-", stdin=candidate(THURSDAYS))
    assert all(way in text for way in ("--supersedes day", "--propose", "--distinct-from day"))
    project.fails("check-conflicts", "--file", "-", "--strict", stdin=candidate(THURSDAYS))
    assert project.files() == before


def test_near_memories_are_related_and_far_ones_are_not(project):
    project.memory("day", TUESDAYS)
    project.memory("lunch", "The canteen serves soup on weekdays.")
    result = check(project, "Staging deploys go out on Thursdays.", "--strict")
    assert result == {
        "valid": True,
        "conflicts": [],
        "related": [{"id": "day", "content": TUESDAYS}],
    }


def test_a_long_memory_is_related_only_if_it_is_close_and_then_it_is_cut(project):
    steps = " ".join(f"Step{number} calls tool{number}." for number in range(40))
    project.memory("guide", f"Staging deploys need a ticket from the release board. {steps}")
    assert "related" not in check(project, "The canteen buffet needs a ticket.", queries=["lunch"])
    result = check(project, "Production deploys need a ticket from the release board.")
    assert [len(other["content"]) for other in result["related"]] == [401]


def test_add_refuses_until_the_pair_is_settled_and_then_it_stays_settled(project):
    project.memory("day", TUESDAYS)
    add = ("add", THURSDAYS, "--id", "new", "-q", "when do we deploy")
    assert named(project.fails(*add)) == [("contradiction", "day")]
    project.ok(*add, "--distinct-from", "day")
    assert project.ok("check-conflicts", "--all", "--strict")["conflicts"] == []
    assert check(project, TUESDAYS, id="day") == {"valid": True, "conflicts": []}


@pytest.mark.parametrize("fields", [{"status": "retired"}, {"expires_at": "2001-01-01"}])
@pytest.mark.parametrize("content", [TUESDAYS, THURSDAYS])
def test_what_is_no_longer_in_force_is_left_out(project, fields, content):
    project.memory("day", TUESDAYS, **fields)
    assert check(project, content) == {"valid": True, "conflicts": []}


@pytest.mark.parametrize(
    ("old", "new", "conflicts"),
    [
        (["apps/web/**"], ["apps/api/**"], False),
        (["apps/web"], ["apps/web-admin"], False),
        (["*.py"], ["**/*.ts"], False),
        (["apps/web"], ["apps/web/src/*.ts"], True),
        (["apps/*/src"], ["apps/api/**"], True),
        (["*.py"], ["docs", "apps/api"], True),
        (["./apps/web/"], ["apps/web/**"], True),
        (["apps/web/**"], [], True),
    ],
)
def test_only_scopes_that_may_overlap_conflict(project, old, new, conflicts):
    project.memory("day", TUESDAYS, applies_to=old)
    assert bool(check(project, THURSDAYS, applies_to=new)["conflicts"]) == conflicts


@pytest.mark.parametrize(
    ("content", "fields", "kinds"),
    [
        ("The build took 9 minutes.", {"occurred_at": "2026-03-02"}, []),
        ("The build took 5 minutes.", {"occurred_at": "2026-03-02"}, []),
        ("The build took 9 minutes.", {}, []),
        ("The build took 9 minutes.", {"kind": "semantic"}, []),
        ("The build took 9 minutes.", {"occurred_at": "2026-03-01"}, ["contradiction"]),
        ("The build took five minutes.", {"occurred_at": "2026-03-01"}, ["duplicate"]),
    ],
)
def test_episodes_conflict_only_at_one_time(project, content, fields, kinds):
    project.memory("ran", "The build took 5 minutes.", kind="episodic", occurred_at="2026-03-01")
    result = check(project, content, **{"kind": "episodic", **fields})
    assert [kind for kind, _ in named(result)] == kinds


def test_turns_may_repeat_and_disagree_but_one_turn_is_not_added_twice(project):
    said = ["Ok.", TUESDAYS, THURSDAYS, "Ok."]
    turns = [
        candidate(text, id=f"t{at}", kind="episodic", session="s", position=at, queries=[])
        for at, text in enumerate(said)
    ]
    assert project.ok("add", "--file", "-", "--untested", stdin=turns)["added"] == 4
    again = check(project, "Ok.", kind="episodic", session="s", position=3)
    assert named(again) == [("duplicate", "t3")]


def test_a_subject_field_tells_apart_what_the_content_leaves_unnamed(project):
    project.memory("api", "It listens on port 80.", subject="api")
    assert named(check(project, "It listens on port 81.", subject="web")) == []
    assert named(check(project, "It listens on port 81.", subject="API")) == [
        ("contradiction", "api")
    ]


def test_the_phrase_rule_holds_only_in_a_reference_store(project):
    project.memory("day", TUESDAYS)
    other = {"content": "Hotfix deploys skip the Tuesday review.", "must_include": ["Tuesday"]}
    assert named(check(project, **other)) == []
    project.write("memory.config.json", {})
    assert named(check(project, **other)) == [("overlap", "day")]
    assert named(check(project, THURSDAYS)) == [("contradiction", "day")]


def test_a_missing_model_is_a_warning(project, monkeypatch, tmp_path):
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path / "nothing"))
    project.configure(search={"semantic": True})
    project.memory("day", TUESDAYS)
    result = check(project, THURSDAYS)
    assert named(result) == [("contradiction", "day")]
    assert result["warnings"]


def test_the_model_finds_a_related_memory_that_shares_no_word(project, model_files):
    project.memory("laptop", "The laptop is broken.")
    content = "My computer does not work."
    assert "related" not in check(project, content, queries=["x"])
    project.configure(search={"semantic": True})
    result = check(project, content, queries=["x"])
    assert (result["conflicts"], result["related"][0]["id"]) == ([], "laptop")
