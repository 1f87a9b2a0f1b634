"""`add`: the checks before a write, and input as it is really written."""

import json

import pytest

from tests.project import warning_codes
from tests.support.adding import CANDIDATE, refused


def test_candidate_is_split_into_a_memory_and_its_test(project):
    result = project.ok("add", "--file", "-", stdin=CANDIDATE)
    path = str(project.root / "memories/deploy-day.json")
    assert result == {"status": "added", "id": "deploy-day", "path": path}
    assert list(project.load("memories/deploy-day.json")) == ["id", "priority", "content", "tags"]
    assert project.read("test-cases/deploy-day.json") == (
        '{\n  "memory_id": "deploy-day",\n  "priority": 80,\n  "queries": [\n'
        '    "when do we deploy"\n  ],\n  "must_include": [\n    "Tuesday"\n  ]\n}\n'
    )
    assert not (project.root / ".write").exists()


def test_flags_need_no_file(project):
    result = project.ok(
        *("add", "Never force-push to main.", "-q", "force push", "-q", "rewrite main"),
        *("--tier", "constitutional", "--kind", "behavioral", "--tag", "git", "--max-rank", 2),
        *("--applies-to", "src/**", "--expires", "2999-01-01", "--source", "the team"),
    )
    assert result["id"].startswith("never-")
    assert project.load(f"memories/{result['id']}.json") == {
        "id": result["id"],
        "priority": 100,
        "content": "Never force-push to main.",
        "pinned": True,
        "kind": "behavioral",
        "tags": ["git"],
        "applies_to": ["src/**"],
        "expires_at": "2999-01-01",
        "source": "the team",
    }
    case = project.load(f"test-cases/{result['id']}.json")
    assert (case["queries"], case["max_rank"]) == (["force push", "rewrite main"], 2)


def test_temporary_tier_expires_in_a_week(project):
    project.ok(
        "add", "A freeze.", "--id", "f", "--untested", "--tier", "temporary", "--now", "2026-03-01"
    )
    saved = project.load("memories/f.json")
    assert (saved["priority"], saved["expires_at"]) == (40, "2026-03-08")


def test_query_is_wanted_unless_untested(project):
    assert "--untested" in project.fails("add", "A fact.", code=2)["message"]
    assert "before -q" in project.fails("add", "-q", "fact", "A fact.", code=2)["message"]
    added = project.ok("add", "A fact.", "--untested", "--id", "fact", "--max-rank", 1)
    assert "'max_rank' was not kept" in added["warnings"][0]["message"]
    assert [row["id"] for row in project.ok("list", "--untested")["memories"]] == ["fact"]


def test_same_content_conflicts_and_same_id_exists(project):
    project.ok("add", "--file", "-", stdin=CANDIDATE)
    assert refused(project, CANDIDATE)["status"] == "exists"
    result = refused(project, {**CANDIDATE, "id": "again"})
    assert (result["status"], result["conflicts"][0]["matching_ids"]) == (
        "conflict",
        ["deploy-day"],
    )


def test_force_replaces_and_prints_what_it_replaced(project):
    project.ok("add", "--file", "-", stdin=CANDIDATE)
    result = project.ok("add", "Fridays now.", "--id", "deploy-day", "-q", "fridays", "--force")
    assert result["previous"]["content"] == CANDIDATE["content"]
    assert result["checkpoint"]
    assert "tags" not in project.load("memories/deploy-day.json")
    assert project.ok("test")["failed"] == 0
    assert None not in project.load("test-cases/deploy-day.json").values()


def test_supersedes_links_retires_and_hands_on_the_queries(project):
    project.ok("add", "--file", "-", stdin=CANDIDATE)
    project.ok("add", "Deploys go out on Fridays.", "--id", "new", "--supersedes", "deploy-day")
    assert project.found("when do we deploy") == ["new"]
    assert project.load("memories/new.json")["edges"] == [
        {"to": "deploy-day", "relation": "supersedes"}
    ]
    assert project.load("test-cases/new.json")["queries"] == CANDIDATE["queries"]
    assert project.ok("test")["total"] == 1


def test_superseding_a_rule_with_a_plain_fact_warns(project):
    project.memory("old", "Indent with tabs.", ["indent"], pinned=True)
    words = ("add", "Indent with spaces.", "--supersedes", "old", "--dry-run")
    assert project.ok(*words, "--tier", "normal")["warnings"][0]["code"] == "rule_dropped"
    assert "warnings" not in project.ok(*words)


@pytest.mark.parametrize("spell", [json.dumps, lambda items: "\n".join(map(json.dumps, items))])
def test_batch_reports_each_item_and_keeps_the_good_ones(project, spell):
    lunch = {**CANDIDATE, "id": "lunch", "content": "Lunch is on Tuesday.", "queries": ["lunch"]}
    items = [CANDIDATE, {**CANDIDATE, "id": "twin"}, {"id": "bare"}, 7, lunch]
    result = project.fails("add", "--file", "-", stdin=spell(items))
    statuses = [item["status"] for item in result["results"]]
    assert statuses == ["added", "conflict", "invalid", "invalid", "added"]
    assert [row["id"] for row in project.ok("list")["memories"]] == ["deploy-day", "lunch"]


@pytest.mark.parametrize(
    "rival", [{"content": "Backups, backups!"}, {"content": "Ask first.", "triggers": ["backups"]}]
)
def test_batch_refuses_what_would_break_an_earlier_item(project, rival):
    first = {"id": "old", "content": "Backups of everything run nightly at two.", "max_rank": 1}
    items = [first | {"queries": ["nightly backups", "backups"]}, {"id": "new", **rival}]
    words = ("add", "--file", "-", "--untested", "--priority", 60)
    result = project.fails(*words, stdin=items)
    assert [item["status"] for item in result["results"]] == ["added", "regression"]


def test_forced_batch_skips_the_proofs_but_not_the_secrets(project):
    leak = {**CANDIDATE, "id": "leak", "content": "Use postgres://app:s3cr3tpw9@db/x on Tuesday."}
    items = [CANDIDATE, {**CANDIDATE, "id": "twin"}, leak]
    result = project.fails("add", "--file", "-", "--force", stdin=items)
    assert [item["status"] for item in result["results"]] == ["added", "added", "secret"]
    assert "warnings" not in result
    alone = project.ok("add", "--file", "-", "--force", stdin={**CANDIDATE, "id": "third"})
    assert warning_codes(alone) == ["conflict"]
    assert list(alone)[-1] == "warnings"


def test_related_memory_is_shown_in_one_line(project):
    project.memory("guide", "Child processes end when Python exits.\n" + "More words here.\n" * 40)
    text = project.text(
        "add", "--id", "log", "Child processes log to the Python syslog handler.", "--untested"
    )
    assert "related: guide" in text
    assert len(text.splitlines()) == 2


def test_file_of_another_id_is_never_overwritten(project):
    project.write("memories/deploy-day.json", {"id": "other", "priority": 1, "content": "Mine."})
    project.ok("add", "--file", "-", stdin=CANDIDATE)
    assert {row["id"] for row in project.ok("list")["memories"]} == {"other", "deploy-day"}


def test_dry_run_writes_nothing(project):
    before = project.files()
    assert project.ok("add", "--file", "-", "--dry-run", stdin=CANDIDATE)["dry_run"] is True
    assert project.files() == before


def test_an_edge_to_nothing_is_a_warning_and_one_to_a_later_candidate_is_not(project):
    edges = [{"to": name, "relation": "related"} for name in ("lunch", "nope")]
    lunch = {**CANDIDATE, "id": "lunch", "content": "Lunch is on Tuesday.", "queries": ["lunch"]}
    result = project.ok("add", "--file", "-", stdin=[{**CANDIDATE, "edges": edges}, lunch])
    [warning] = result["warnings"]
    assert (warning["code"], "'nope'" in warning["message"]) == ("dangling_link", True)
