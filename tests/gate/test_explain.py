import math

import pytest


def test_the_factors_add_up_to_the_probability(store):
    store.configure(context={"threshold": 0.8})
    prompt = "are money amounts in production stored as cents?"
    passed, held_back = store.ok("context", prompt, "--explain")["explain"]
    assert (passed["id"], passed["passed"], held_back["passed"]) == ("cents", True, False)
    assert set(passed["words"]) == {"money", "amounts", "stored", "cents"}
    for row in (passed, held_back):
        odds = math.exp(sum(row["factors"].values()))
        assert row["probability"] == pytest.approx(odds / (1 + odds), abs=0.01)
    shown = store.text("context", prompt, "--explain")
    assert f"deploy-day  probability {held_back['probability']:.2f}, held back" in shown
    assert "words: production" in shown
