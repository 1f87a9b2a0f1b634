from memory_cli.search.intent import INTENTS, intent_for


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
