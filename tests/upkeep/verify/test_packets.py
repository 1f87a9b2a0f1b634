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
    assert outcome(stale) == "correction_pending"
    stale.commit()
    stale.ok("verify", "retries", "--answer", "-", stdin=VALID)
    assert not is_stale(stale)


def test_one_packet_and_one_answer_serve_several_entries(stale):
    citations = stale.load("memories/retries.json")["citations"]
    for name in ("second", "third"):
        stale.memory(name, f"Uploads give up in the end, says the {name}.", citations=citations)
    packet = stale.ok("verify", "--due", "--packet")
    assert packet["answer_with"] == "memory-cli verify retries second third --answer FILE"
    answer = [VALID | {"id": "second"}, VALID | {"id": "retries", "verdict": "outdated"}]
    done = stale.fails(*packet["answer_with"].split()[1:-1], "-", stdin=answer)
    outcomes = [result["outcome"] for result in done["results"]]
    assert outcomes == ["flagged_needs_review", "revalidated", "failed"]


def test_a_packet_holds_the_changed_part_that_bears_on_the_entry(project):
    lines = [f"setting_{number} = {number}" for number in range(2000)]
    project.write("app.cfg", "\n".join([*lines, "upload_timeout = 30"]))
    project.ok("add", "Uploads time out.", "--id", "t", "-q", "uploads", "--cite", "app.cfg")
    project.commit()
    lines[::20] = ["other = 0"] * 100
    project.write("app.cfg", "\n".join([*lines, "upload_timeout = 0"]))
    prompt = project.ok("verify", "t", "--packet")["prompt"]
    assert "+upload_timeout = 0" in prompt and len(prompt) < 3000
