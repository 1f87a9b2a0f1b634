"""search --explain, --set and --intent."""

import subprocess
import sys

import pytest

from memory_cli.search.intent import INTENTS, intent_for


def test_explain_gives_shares_that_add_up_and_the_words(project):
    turn = {"session": "s", "occurred_at": "2024-06-11"}
    project.memory("ask", "Ana: Which queue failed?", position=0, priority=80, **turn)
    project.memory("tell", "Bo: Billing.", position=1, needs_review="Unsure.", **turn)
    project.memory("rule", "Page someone.", triggers=["queue"])
    query = "Ana's queue failure in June"
    matches = project.ok("search", query, "--explain")["matches"]
    why = {match["id"]: match.pop("explain") for match in matches}
    assert matches == project.ok("search", query)["matches"]
    assert all(sum(w["lanes"].values()) == pytest.approx(1, abs=0.005) for w in why.values())
    assert why["rule"] == {"lanes": {"trigger": 1}, "words": []}
    assert set(why["ask"]["lanes"]) == {"lexical", "time", "neighbour", "speaker"}
    assert why["ask"]["words"] == ["ana", "queue"]
    assert why["ask"]["factors"] == {"priority": 1.05}
    assert why["tell"]["factors"] == {"needs_review": 0.6}
    assert "trigger 100%" in project.text("search", query, "--explain")


def test_explain_names_a_replacement(project):
    project.memory("old", "Deploy on Monday.")
    project.memory("new", "Friday.", edges=[{"to": "old", "relation": "supersedes"}])
    first = project.ok("search", "monday", "--explain")["matches"][0]
    assert first["explain"]["lanes"] == {"graph": 0.5, "supersedes": 0.5}


def test_explain_in_a_reference_store(folder):
    folder.memory("m", "Authentication uses tokens.")
    first = folder.ok("search", "auth zebra", "--explain")["matches"][0]
    assert first["explain"] == {"lanes": {"lexical": 1}, "words": ["auth"]}


def test_a_long_section_is_shown_from_its_match(project):
    project.write("concepts/p.md", "".join(f"Line {n}.\n\n" for n in range(20)) + "Die Häuser.\n")
    shown = project.text("search", "Haus", "--set", "search.languages=de")
    assert "… Line 15." in shown
    assert "Die Häuser." in shown


def test_a_long_section_is_shown_where_most_of_the_query_is(project):
    filler = "".join(f"Line {n}.\n" for n in range(20))
    project.write("concepts/p.md", f"An option.\n{filler}An option can be required.\n{filler}")
    assert "… An option can be required." in project.text("search", "required option")


def test_only_a_memory_as_long_as_a_document_is_shortened(project):
    project.memory("steps", "".join(f"Step {n}.\n" for n in range(19)) + "Deploy.")
    project.memory("skill", "".join(f"Line {n}.\n" for n in range(90)) + "Deploy.")
    shown = project.text("search", "deploy")
    assert "Step 0." in shown
    assert "… Line 85." in shown
    assert "Line 0." not in shown
    assert all("0." in match["content"][:7] for match in project.ok("search", "deploy")["matches"])


def test_set_changes_one_run_and_records_nothing(project):
    project.memory("a", "Deploy one.")
    project.memory("b", "Deploy two.")

    def logged():
        return any(b'"retrieved"' in f.read_bytes() for f in project.root.glob(".git/**/*.jsonl"))

    before = project.files()
    assert project.found("deploy", "--set", "search.limit=1") == ["a"]
    assert project.files() == before
    assert not logged()
    assert project.found("deploy") == ["a", "b"]
    assert logged()


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("search.limit", "KEY=VALUE"),
        ("search.limt=2", "search.limit"),
        ("search.weights.neighbor=2", "'neighbour'"),
        ("search.weights.time=-1", "search.weights.time"),
        ("search.weights.time=NaN", "search.weights.time"),
        ("search.weights.time=1e308", "search.weights.time"),
        ("search.semantic=perhaps", "search.semantic"),
    ],
)
def test_a_wrong_setting_is_a_usage_error(project, setting, named):
    assert named in project.fails("search", "x", "--set", setting, code=2)["message"]


def test_weights_come_from_the_config_and_a_wrong_lane_is_named(project):
    project.memory("a", "Deploy.")
    plain = project.ok("search", "deploy")["matches"][0]["score"]
    project.configure(search={"weights": {"lexical": 2, "grpah": 0}})
    result = project.ok("search", "deploy")
    assert result["matches"][0]["score"] == pytest.approx(2 * plain, abs=0.002)
    assert "'graph'" in result["warnings"][0]["message"]


@pytest.mark.parametrize("weight", ["1e6", "1e-323"])
def test_extreme_weights_still_answer(project, weight):
    project.memory("a", "Deploy now?", session="s", position=0)
    project.memory("b", "Deploy deploy.", session="s", position=1)
    assert project.found("deploy", "--explain", "--set", f"search.weights.lexical={weight}")


def test_intent_tilts_only_when_asked(project):
    project.memory("a-plain", "Sessions expire hourly.")
    project.memory("b-secure", "Sessions expire hourly.", tags=["Security"])
    project.memory("c-bug", "Sessions expire hourly.", tags=["known-bugs"], kind="episodic")
    project.memory("d-other", "Lunch is at noon.", tags=["security"])
    assert project.found("sessions")[0] == "a-plain"
    assert project.found("sessions", "--intent", "security_audit") == [
        *("b-secure", "a-plain", "c-bug")
    ]
    assert "intent" not in project.ok("search", "sessions crash")
    result = project.ok("search", "sessions crash", "--intent", "auto")
    assert (result["intent"], result["matches"][0]["id"]) == ("fix_bug", "c-bug")
    assert "fix_bug" in project.fails("search", "x", "--intent", "fix", code=2)["message"]


def test_auto_can_reach_every_intent():
    queries = {
        "add a way to export": "add_feature",
        "why did we choose Postgres": "find_decision",
        "the upload spec": "find_spec",
        "uploads fail": "fix_bug",
        "simplify the parser": "refactor",
        "audit for injection": "security_audit",
        "how does billing work": "understand",
    }
    assert {query: intent_for("auto", query).name for query in queries} == queries
    assert {*queries.values(), "auto"} == set(INTENTS)
    assert intent_for("auto", "lunch") is None


def test_an_idle_lane_is_not_imported(project):
    project.memory("a", "Deploy.")
    project.found("deploy")
    command = [sys.executable, "-X", "importtime", "-m", "memory_cli", "search", "deploy in May"]
    imported = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
    assert "lanes.lexical" in imported
    for module in ("numpy", "periods", "lanes.graph", "lanes.neighbour", "semantic.files"):
        assert module not in imported


@pytest.mark.parametrize("flags", [("--intent", "fix_bug"), ("--set", "search.weights.lexical=0")])
def test_a_reference_store_says_that_it_ignores_tuning(folder, flags):
    folder.memory("deploy", "Production deploys go out on Tuesdays.")
    assert "warnings" not in folder.ok("search", "deploy")
    assert "init --upgrade" in folder.ok("search", "deploy", *flags)["warnings"][0]["message"]
