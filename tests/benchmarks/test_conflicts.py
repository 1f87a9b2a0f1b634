import json
from functools import cache

import pytest
from conflicts import measure, refused_in_turn

from tests.project import ROOT

DATA = ROOT / "benchmarks/data"
GOAL = 0.8
# The most freely reworded contradictions fall short of the goal: see docs/benchmarks.md.
MEASURED_BELOW_THE_GOAL = 0.63


@cache
def figures_of(name):
    lines = (DATA / f"conflicts-{name}.jsonl").read_bytes().splitlines()
    return measure(list(map(json.loads, lines)), semantic=False)


def refused_share(*names):
    counts = [figures_of(name)["contradiction"] for name in names]
    return sum(round(c["refused"] * c["pairs"]) for c in counts) / sum(c["pairs"] for c in counts)


def test_few_everyday_facts_are_refused():
    facts = (DATA / "conflicts-compatible.txt").read_text("utf-8").splitlines()
    assert len(refused_in_turn(facts, semantic=False)) <= 0.03 * len(facts)


def test_most_contradictions_are_refused():
    assert refused_share("development-topics") >= GOAL
    assert refused_share("held-out", "held-out-topics") >= GOAL


@pytest.mark.xfail(strict=True, reason="a contradiction in other words is only shown as related")
def test_most_reworded_contradictions_are_refused():
    assert refused_share("development") >= GOAL


def test_the_development_pairs_fall_no_further_below_the_goal():
    assert refused_share("development") >= MEASURED_BELOW_THE_GOAL


@pytest.mark.parametrize(
    "name", ["development", "development-topics", "held-out", "held-out-topics"]
)
def test_compatible_facts_pass_and_the_others_come_back_as_conflicts_or_related(name):
    figures = figures_of(name)
    assert figures["compatible"]["refused"] <= 0.03
    assert figures["contradiction"]["returned"] >= 0.95
    assert figures["duplicate"]["returned"] >= 0.95
