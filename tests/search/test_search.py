"""What a query must find, and what it must not."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli import Store

FACTS = {
    "m1": "The engine is written in C++.",
    "m2": "The firmware is written in C.",
    "m3": "The tools are written in C#.",
    "m4": "Connection pooling lives in src/app/db.py.",
    "m5": "Buttons come from @acme/ui.",
    "m6": "OPS-42 tracks the flaky upload.",
    "m7": "OPS-24 tracks 42 slow queries.",
    "m8": "Call getUserById, never the raw table.",
    "m9": "The worker can't reach the cache from staging.",
    "n1": "The service requires Python 3.11.",
    "n2": "The scripts require Python 3.1.",
    "n3": "生产环境每周二部署。",
    "n4": "Team lunch is at the Café Zürich.",
    "n5": "Production deploys go out on Tuesdays.",
    "n6": "Wir verwalten drei Häuser.",
    "n7": "データベースは毎晩バックアップされます。",
    "n8": "배포는 화요일에 진행합니다.",
    "n9": "Releases are announced with 🚀 in the channel.",
    "o1": "Сервер перезапускается по вторникам.",
    "o2": "सर्वर मंगलवार को बंद रहता है।",
}


@pytest.fixture
def facts(project):
    project.configure(search={"languages": ["en", "de", "ru"]})
    for id, content in FACTS.items():
        project.memory(id, content)
    return project


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("C++", "m1"),
        ("C", "m2"),
        ("C#", "m3"),
        ("src/app/db.py", "m4"),
        ("db.py", "m4"),
        ("@acme/ui", "m5"),
        ("OPS-42", "m6"),
        ("ops-42", "m6"),
        ("getUserById", "m8"),
        ("get user by id", "m8"),
        ("get_user_by_id", "m8"),
        ("can't reach", "m9"),
        ("can’t reach", "m9"),
        ("python 3.11", "n1"),
        ("python3.11", "n1"),
        ("python 3.1", "n2"),
        ("部署", "n3"),
        ("生产环境", "n3"),
        ("cafe zurich", "n4"),
        (unicodedata.normalize("NFD", "Café Zürich"), "n4"),
        ("ＣＡＦＥ", "n4"),
        ("When do we deploy to production?", "n5"),
        ("deploying", "n5"),
        ("prodution", "n5"),
        ("tues", "n5"),
        ("Haus", "n6"),
        ("バックアップ", "n7"),
        ("화요일", "n8"),
        ("🚀", "n9"),
        ("вторник", "o1"),
        ("मंगलवार", "o2"),
    ],
)
def test_query_puts_its_memory_first(facts, query, first):
    assert facts.found(query)[0] == first


@pytest.mark.parametrize("query", ['"', "(", "*", "title:x", "a~2", "🦄", "--", "\\", "[/bold]"])
def test_no_query_is_syntax(facts, query):
    assert facts.ok("search", "--", query)["query"] == query


@pytest.mark.parametrize("query", ["what is the capital of Peru", "OPS-43", "the zeppelin"])
def test_unrelated_query_finds_nothing(facts, query):
    assert facts.found(query) == []


def test_stop_words_count_only_when_there_is_nothing_else(project):
    project.memory("both", "Salt AND pepper.")
    assert project.found("AND") == ["both"]
    assert project.found("and sugar") == []


@pytest.mark.parametrize("query", ["", "   "])
def test_empty_query_is_a_usage_error(project, query):
    assert project.fails("search", query, code=2)["error"] == "usage"


def test_any_text_is_a_query(facts):
    store = Store(facts.root)

    @settings(max_examples=150)
    @given(st.text(min_size=1).filter(str.strip))
    def check(query):
        assert {match.id for match in store.search(query, record=False).matches} <= FACTS.keys()

    check()


def test_ties_break_by_id_and_priority_settles_near_ties(project):
    for id in ("zz", "xx", "yy"):
        project.memory(id, "The cache is cold.")
    assert project.found("cache") == ["xx", "yy", "zz"]
    project.memory("zz", "The cache is cold.", priority=80)
    assert project.found("cache") == ["zz", "xx", "yy"]


def test_priority_does_not_beat_relevance(project):
    project.memory("loud", "The staging wiki is public.", priority=100)
    project.memory("apt", "The staging database is reset nightly.", priority=20)
    assert project.found("staging database reset")[0] == "apt"


@pytest.mark.parametrize("field", ["tags", "keywords", "aliases", "subject"])
def test_other_fields_are_searched(project, field):
    project.memory("m", "It runs at night.", **{field: "zamboni"})
    assert project.found("zamboni") == ["m"]


def test_search_never_reads_queries(project):
    project.memory("m", "It runs at night.", ["zamboni"])
    project.write(
        "memories/n.json", {"id": "n", "priority": 60, "content": "x", "queries": ["yak"]}
    )
    assert project.found("zamboni") == project.found("yak") == []


def test_memory_in_doubt_ranks_lower_and_is_marked(project):
    project.memory("xx", "The cache is cold.", needs_review="may be old")
    project.memory("yy", "The cache is cold.")
    sure, doubted = project.ok("search", "cache")["matches"]
    assert (doubted["id"], doubted["needs_review"]) == ("xx", "may be old")
    assert doubted["score"] == pytest.approx(sure["score"] * 0.6, abs=0.002)


def test_expiry_follows_the_date(project):
    project.memory("freeze", "There is a code freeze.", expires_at="2026-03-01")
    assert project.found("freeze", "--now", "2026-03-01T23:00") == ["freeze"]
    assert project.found("freeze", "--now", "2026-03-02") == []


def test_rules_come_back_once_beside_the_matches(project):
    project.memory("rule", "Never force-push.", pinned=True)
    many = project.ok("search", "one", "two")
    assert [each["query"] for each in many["queries"]] == ["one", "two"]
    assert [rule["id"] for rule in many["rules"]] == ["rule"]
    assert all("rules" not in each for each in many["queries"])
    assert "rules" not in project.ok("search", "one", "--no-rules")


def test_the_first_of_several_lines_says_what_a_query_is_about(project):
    project.memory("m1", "Uploads are slow.")
    project.memory("m2", "Backups are slow.")
    assert project.found("Fix the backups\n\nSeen during uploads.") == ["m2", "m1"]
    assert project.found("Fix the uploads\n\nSeen during backups.") == ["m1", "m2"]
