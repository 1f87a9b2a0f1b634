import pytest

from tests.project import warning_codes

NEW = ("add", "Uploads are retried five times.", "--id", "new")


@pytest.fixture
def rule(stale):
    scope = ("--applies-to", "src/**", "--tag", "net")
    stale.ok("update", "retries", "--priority", "100", "--pinned", *scope)
    return stale


def handed_on(memory):
    return [memory.get(name) for name in ("priority", "pinned", "applies_to", "tags")]


def test_a_successor_takes_over_and_is_anchored_to_todays_code(rule):
    rule.ok(*NEW, "--supersedes", "retries")
    shown = rule.ok("show", "new")
    assert handed_on(shown["memory"]) == [100, True, ["src/**"], ["net"]]
    assert shown["citations"] == [{"citation": "src/net.py::retries", "state": "current"}]


def test_what_is_given_wins(rule):
    given = ("--tier", "normal", "--applies-to", "lib/**", "--tag", "io", "--cite", "src/net.py")
    assert "rule_dropped" in warning_codes(rule.ok(*NEW, "--supersedes", "retries", *given))
    memory = rule.load("memories/new.json")
    assert handed_on(memory) == [60, None, ["lib/**"], ["io"]]
    assert "symbol" not in memory["citations"][0]


def test_a_proposed_replacement_takes_over_too(rule):
    rule.ok("review", "apply", rule.ok(*NEW, "-q", "uploads retried", "--propose")["review"])
    memory = rule.load("memories/new.json")
    assert handed_on(memory) == [100, True, ["src/**"], ["net"]] and memory["citations"]


def test_a_citation_that_is_gone_is_dropped_with_a_warning(rule):
    rule.git("rm", "src/net.py")
    assert "citation_dropped" in warning_codes(rule.ok(*NEW, "--supersedes", "retries"))
    assert "citations" not in rule.load("memories/new.json")
