import pytest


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
