import pytest

from tests.support.verifying import FIVE, THRICE, is_stale, memory, outcome


@pytest.mark.parametrize("renamed", [False, True])
def test_confirm_carries_changed_lines_over_to_their_new_place(cited, edit, renamed):
    cited.ok("update", "retries", "--cite", "src/net.py:6-8")
    edit("def retries", "import os\n\n\ndef retries")
    edit("seconds = 30\n", "seconds = 30\n    log()\n")
    if renamed:
        cited.git("mv", "src/net.py", "src/http.py")
        cited.ok("maintain")
    [result] = cited.ok("verify", "retries", "--confirm")["results"]
    assert result["anchored"] == [f"src/{'http' if renamed else 'net'}.py:9-12"]


def test_confirm_refuses_when_nothing_is_left_to_stand_on(cited, edit):
    edit("def retries", "def attempts")
    assert "--cite" in cited.fails("verify", "retries", "--confirm")["message"]


@pytest.mark.parametrize(
    ("verdict", "confidence", "proposed", "flags", "expected"),
    [
        ("valid", 0.5, None, [], "revalidated"),
        ("valid", 0.9, "Uploads are retried  three times.", ["--auto-apply"], "revalidated"),
        ("valid", 0.49, None, [], "flagged_needs_review"),
        ("outdated", 0.49, FIVE, [], "flagged_needs_review"),
        ("ambiguous", 1, FIVE, ["--auto-apply"], "flagged_needs_review"),
        ("unsupported", 1, None, [], "flagged_needs_review"),
        ("outdated", 1, None, [], "flagged_needs_review"),
        ("partially_valid", 1, " ", [], "flagged_needs_review"),
        ("valid", 0.85, THRICE, ["--auto-apply"], "reworded"),
        ("valid", 0.84, THRICE, ["--auto-apply"], "correction_pending"),
        ("valid", 0.9, THRICE, [], "correction_pending"),
        ("outdated", 1, FIVE, ["--auto-apply"], "correction_pending"),
        ("partially_valid", 0.5, FIVE, [], "correction_pending"),
    ],
)
def test_the_policy(stale, judge, verdict, confidence, proposed, flags, expected):
    flags = ["--judge", judge.says(verdict, confidence, proposed), *flags]
    content, before = memory(stale)["content"], stale.files()
    assert outcome(stale, *flags, "--dry-run") == f"would_{expected}"
    assert stale.files() == before
    assert outcome(stale, *flags) == expected
    holds = verdict == "valid" and confidence >= 0.5
    assert memory(stale)["content"] == (proposed if expected == "reworded" else content)
    assert ("needs_review" in memory(stale)) == is_stale(stale) == (not holds)
    assert (stale.root / "reviews").exists() == (expected == "correction_pending")


def test_a_rewording_that_would_break_the_test_is_left_to_a_person(cited, judge):
    cited.ok("update", "retries", "--must-include", "three")
    command = judge.says("valid", proposed="Uploads are retried 3 times.")
    assert outcome(cited, "--judge", command, "--auto-apply") == "correction_pending"
    cited.ok("test")


def test_confirming_names_the_correction_that_still_waits(stale, judge):
    outcome(stale, "--judge", judge.says("outdated", proposed=FIVE))
    (warning,) = stale.ok("verify", "retries", "--confirm", "--force")["warnings"]
    assert warning["code"] == "review_pending" and "review reject retries-" in warning["message"]
