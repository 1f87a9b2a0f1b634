import pytest

from tests.support.verifying import VALID, is_stale, outcome


def test_the_packet_is_the_judges_prompt(stale, judge):
    before = stale.files()
    packet = stale.ok("verify", "--due", "--packet")
    assert stale.files() == before
    outcome(stale, "--judge", judge.says("valid"))
    assert [packet["prompt"]] == judge.prompts
    assert "verify retries --answer" in packet["answer_with"]


@pytest.mark.parametrize(
    ("path", "old", "new", "named"),
    [
        ("memories/retries.json", "three", "four", "retries has changed"),
        ("src/net.py", "attempts = 5", "attempts = 6", "The code that retries cites"),
        ("src/net.py", "def retries", "def tries", "The code that retries cites"),
    ],
)
def test_an_answer_to_an_outdated_packet_is_not_taken(stale, edit, path, old, new, named):
    stale.ok("verify", "retries", "--packet")
    edit(old, new, path)
    before = stale.files()
    refusal = stale.fails("verify", "retries", "--answer", "-", stdin=VALID)
    assert refusal["error"] == "packet_outdated" and named in refusal["message"]
    assert stale.files() == before
    stale.ok("verify", "retries", "--packet")
    stale.ok("verify", "retries", "--answer", "-", stdin=VALID)


def test_an_answer_outlasts_changes_that_it_is_not_about(stale, edit):
    stale.ok("verify", "retries", "--packet")
    edit("def retries", "import os\n\n\ndef retries")
    edit("seconds = 30", "seconds = 60")
    assert outcome(stale) == "flagged_needs_review"
    stale.commit()
    stale.ok("verify", "retries", "--answer", "-", stdin=VALID)
    assert not is_stale(stale)
