import json

from conflicts import measure, refused_in_turn

from tests.project import ROOT

DEVELOPMENT_PAIRS = ROOT / "benchmarks/data/conflicts-development-topics.jsonl"


def test_few_everyday_facts_are_refused():
    facts = DEVELOPMENT_PAIRS.with_name("conflicts-compatible.txt").read_text("utf-8").splitlines()
    assert len(refused_in_turn(facts, semantic=False)) <= 0.03 * len(facts)


def test_the_development_pairs_keep_their_figures():
    figures = measure(
        list(map(json.loads, DEVELOPMENT_PAIRS.read_bytes().splitlines())), semantic=False
    )
    assert figures["contradiction"]["refused"] >= 0.8
    assert figures["compatible"]["refused"] <= 0.03
    assert min(figures[label]["returned"] for label in ("contradiction", "duplicate")) >= 0.95
