"""Dates come from history where an entry has none, and days are the user's."""

import pytest

LOS_ANGELES = {"TZ": "PST8PDT,M3.2.0,M11.1.0"}
pytestmark = pytest.mark.posix


def dates(project, *words, env=LOS_ANGELES):
    found = project.spawn("search", *words, env=env).json
    return {match["id"]: match.get("occurred_at") for match in found["matches"]}


def commit_at(project, monkeypatch, moment):
    monkeypatch.setenv("GIT_AUTHOR_DATE", moment)
    project.commit()


@pytest.mark.parametrize("moment", ["2026-03-10T19:30:00-07:00", "2026-03-11T02:30:00Z"])
def test_an_evening_belongs_to_the_users_day(project, moment):
    project.memory("outage", "The cache went down.", occurred_at=moment)
    for day, found in (("2026-03-10", {"outage": moment}), ("2026-03-11", {})):
        assert dates(project, "cache", "--since", day, "--until", day) == found
    assert dates(project, "what happened today", "--now", "2026-03-10") == {"outage": moment}


def test_a_memory_lasts_through_the_users_day(project):
    project.memory("freeze", "Deploys are frozen.", ["frozen deploys"], expires_at="2026-03-10")
    evening, next_day = ("--now", "2026-03-11T01:00:00Z"), ("--now", "2026-03-11T07:30:00Z")
    assert dates(project, "frozen deploys", *evening) == {"freeze": None}
    assert dates(project, "frozen deploys", *next_day) == {}
    assert "freeze" in project.spawn("context", *evening, env=LOS_ANGELES).json["included"]
    project.spawn("maintain", *evening, env=LOS_ANGELES)
    assert "status" not in project.load("memories/freeze.json")


def test_an_entry_is_dated_by_its_first_commit_or_else_today(project, monkeypatch):
    project.memory("old", "The linter is ruff.")
    commit_at(project, monkeypatch, "2026-01-05T12:00:00Z")
    project.memory("old", "The linter is ruff, pinned.")
    project.memory("new", "The cache is Redis.")
    commit_at(project, monkeypatch, "2026-03-11T02:30:00Z")
    project.memory("draft", "The queue is Kafka.")
    now = ("--now", "2026-03-10T21:00:00")
    today = {"new": "2026-03-10", "draft": "2026-03-10"}
    assert dates(project, "what did we learn today", *now) == today
    assert dates(project, "linter", "--until", "2026-02-01", *now) == {"old": "2026-01-05"}
    listed = project.spawn("list", "--since", "2026-03-10", *now, env=LOS_ANGELES).json
    assert {row["id"] for row in listed["memories"]} == today.keys()


def test_history_is_read_only_for_a_query_with_a_period(project):
    project.memory("cache", "The cache is Redis 7.")
    project.commit()
    for query, reads in (("decode redis 7 by day", False), ("redis this week", True)):
        run = project.spawn("search", query, env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert ("provenance.history" in run.err) == reads


def test_a_verdict_depends_on_neither_history_nor_zone(project):
    project.memory("cache", "The cache is Redis.", ["what did we learn today"])
    project.memory("freeze", "Deploys are frozen.", ["frozen deploys"], expires_at="2026-03-10")
    runs = [
        project.spawn("test", "--now", "2026-03-11T01:00:00Z", env=zone).json
        for zone in (LOS_ANGELES, {"TZ": "JST-9"})
    ]
    assert [(run["total"], run["failed"]) for run in runs] == [(1, 1)] * 2


def test_a_renamed_entry_keeps_its_date_and_a_listing_shows_it(project, monkeypatch):
    project.memory("old", "The linter is ruff.")
    commit_at(project, monkeypatch, "2026-01-05T12:00:00Z")
    project.git("mv", "memories/old.json", "memories/linter.json")
    commit_at(project, monkeypatch, "2026-03-01T12:00:00Z")
    [row] = project.spawn("list", "--until", "2026-02-01", env=LOS_ANGELES).json["memories"]
    assert row["occurred_at"] == "2026-01-05"


def test_a_shallow_clone_does_not_date_what_is_older_than_its_history(
    project, monkeypatch, tmp_path
):
    for name, day in (("old", "01-05"), ("older-than-the-cut", "03-09"), ("new", "03-10")):
        project.memory(name, f"The {name} cache.")
        commit_at(project, monkeypatch, f"2026-{day}T18:00:00Z")
    project.git("clone", "-q", "--depth", "2", project.root.as_uri(), str(tmp_path / "shallow"))
    flags = ("--store", str(tmp_path / "shallow"), "--now", "2026-03-10")
    assert dates(project, "what did we learn this week", *flags) == {"new": "2026-03-10"}
    for words in (("list",), ("search", "cache")):
        found = project.ok(*words, "--since", "2026-03-01", *flags)
        assert [notice["code"] for notice in found["warnings"]] == ["history_cut"]
