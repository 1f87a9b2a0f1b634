"""`verify`, with a scripted judge as a real process."""

import json
import shutil
import time

import pytest

from tests.project import warning_codes
from tests.support.verifying import FIVE, THRICE, VALID, is_stale, memory, outcome


def test_a_check_that_finds_nothing_is_logged_and_leaves_no_diff(cited, edit):
    cited.memory("bare", "Nothing is cited.")
    edit("def retries", "import os\ndef retries")
    before = cited.files()
    results = cited.ok("verify", "retries", "bare")["results"]
    assert [result["outcome"] for result in results] == ["revalidated", "unsupported"]
    assert cited.files() == before
    assert {check["id"] for check in cited.ok("review", "list", "--all")["checks"]} == {
        "retries",
        "bare",
    }


def test_stale_citations_raise_a_flag_that_falls_when_the_code_returns(stale, edit):
    assert outcome(stale, "--dry-run") == "would_correction_pending"
    assert stale.git("status", "--porcelain") == ""
    assert "checks" not in stale.ok("review", "list", "--all")
    assert outcome(stale) == "correction_pending"
    assert "src/net.py::retries" in memory(stale)["needs_review"]
    edit("attempts = 5", "attempts = 3")
    assert outcome(stale) == "revalidated"
    assert "needs_review" not in memory(stale)


def test_sound_citations_do_not_clear_a_persons_flag(cited):
    cited.ok("update", "retries", "--file", "-", stdin={"needs_review": "ask the team"})
    assert outcome(cited) == "revalidated"
    assert memory(cited)["needs_review"] == "ask the team"


@pytest.mark.parametrize(
    "way_out",
    [
        ("verify", "retries", "--confirm", "--force"),
        ("update", "retries", "--cite", "src/net.py::retries"),
    ],
)
def test_anchoring_anew_clears_the_flag(stale, way_out):
    outcome(stale)
    stale.ok(*way_out)
    assert "needs_review" not in memory(stale)
    assert not is_stale(stale)


def test_the_judge_sees_the_diff_the_commits_and_related_memories(stale, judge):
    stale.memory("backoff", "Retried uploads wait twice as long each time.")
    stale.memory("private", "Retried uploads go through my own proxy.")
    stale.write(".gitignore", "private.json\n")
    outcome(stale, "--judge", judge.says("valid"))
    assert "proxy" not in judge.prompts[0]
    items = [json.loads(line) for line in judge.prompts[0].splitlines() if '"kind"' in line]
    texts = {item["kind"]: item["text"] for item in items}
    assert "-    attempts = 3\n+    attempts = 5" in texts["diff"]
    assert "Retry more often" in texts["commit"]
    assert "twice as long" in texts["related_memory"]


def test_the_old_text_is_found_without_the_commit_that_is_named(stale):
    written = memory(stale)
    written["citations"][0]["commit"] = "f" * 40
    stale.write("memories/retries.json", written)
    shutil.rmtree(stale.root / ".git/memory-cli")
    assert "attempts = 3" in stale.ok("verify", "retries", "--packet")["prompt"]


def test_neither_secrets_nor_the_past_of_an_ignored_file_reach_a_prompt(cited, edit):
    edit("attempts = 3", "attempts = 'postgres://app:s3cr3tpw9@db/x'")
    prompt = cited.ok("verify", "retries", "--packet")["prompt"]
    assert "postgres://app:" in prompt
    assert "s3cr3tpw9" not in prompt
    cited.git("rm", "-qf", "src/net.py")
    cited.write(".gitignore", "net.py\n")
    cited.commit()
    assert "attempts" not in cited.ok("verify", "retries", "--packet")["prompt"]


@pytest.mark.parametrize(
    ("reply", "after", "error"),
    [
        ("I think it is fine.", "", "judge_nonsense"),
        ("", "", "judge_nonsense"),
        ([VALID], "", "judge_nonsense"),
        (VALID | {"verdict": "fine"}, "", "judge_nonsense"),
        (VALID | {"confidence": 90}, "", "judge_nonsense"),
        (VALID | {"confidence": float("nan")}, "", "judge_nonsense"),
        (VALID | {"evidence": ["E1", "E99"]}, "", "verdict_void"),
        (VALID | {"proposed": "Use postgres://app:s3cr3tpw9@db/x"}, "", "verdict_void"),
        (VALID, "while True: print('x' * 9999)", "judge_nonsense"),
        (VALID, "sys.exit('out of credit')", "judge_failed"),
    ],
)
def test_a_judge_that_fails_changes_nothing(stale, judge, reply, after, error):
    before = stale.files()
    result = stale.fails("verify", "retries", "--judge", judge.prints(reply, after))
    assert result["error"] == error
    assert "s3cr3tpw9" not in json.dumps(result)
    assert stale.files() == before
    assert "checks" not in stale.ok("review", "list", "--all")


def test_a_time_out_ends_the_judge_and_its_children(stale, tmp_path):
    late = tmp_path / "late"
    command = f"(sleep 0.6; touch {late}) & wait"
    result = stale.fails("verify", "retries", "--judge", command, "--judge-timeout", "0.1")
    assert result["error"] == "judge_timeout"
    time.sleep(0.8)
    assert not late.exists()


def test_only_the_user_names_the_judge(stale, judge, monkeypatch):
    command = judge.says("ambiguous")
    stale.configure(verify={"judge": command}, memory={"judge": command})
    outcome(stale)
    assert not judge.prompts
    stale.git("config", "memory.judge", command)
    outcome(stale)
    outcome(stale, "--judge", "")
    assert len(judge.prompts) == 1
    monkeypatch.setenv("MEMORY_CLI_JUDGE", "exit 3")
    assert "code 3" in stale.fails("verify", "retries")["message"]
    outcome(stale, "--judge", command)
    assert len(judge.prompts) == 2


def test_an_edit_during_the_check_wins_and_meets_no_lock(stale, judge):
    update = ["memory-cli", "update", "retries", "--content", FIVE]
    meanwhile = f"import subprocess; subprocess.run({update}, check=True, capture_output=True)"
    command = judge.prints(VALID | {"proposed": THRICE}, meanwhile)
    result = stale.fails("verify", "retries", "--judge", command, "--auto-apply")
    assert (result["error"], memory(stale)["content"]) == ("changed_meanwhile", FIVE)


def test_due_does_not_ask_again_while_a_correction_waits(stale, judge):
    command = judge.says("outdated", proposed=FIVE)
    assert len(stale.ok("verify", "--due", "--judge", command)["results"]) == 1
    assert stale.ok("verify", "--due", "--judge", command)["results"] == []


def test_a_page_is_anchored_and_flagged_in_its_frontmatter(cited, edit):
    page = "---\ncountry: NO # kept\ncitations: [src/net.py::timeout]\n---\n# Timeouts\n"
    cited.write("concepts/net.md", page)
    cited.ok("verify", "concepts/net")
    edit("30", "60")
    cited.ok("verify", "concepts/net")
    assert "needs_review" in cited.read("concepts/net.md")
    cited.ok("verify", "concepts/net", "--confirm")
    text = cited.read("concepts/net.md")
    assert "needs_review" not in text
    assert text.startswith("---\ncountry: NO # kept\n")
    assert not is_stale(cited)


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["retries", "--due"],
        ["--due", "--confirm"],
        ["a", "--force"],
        ["--due", "--answer", "-"],
    ],
)
def test_wrong_usage(project, words):
    assert project.fails("verify", *words, code=2)["error"] == "usage"


@pytest.mark.parametrize("command", [("maintain",), ("verify", "--due")])
def test_a_shallow_clone_says_that_it_cannot_follow_a_rename(cited, tmp_path, command):
    cited.git("mv", "src/net.py", "src/client.py")
    cited.commit()
    cited.git("clone", "--depth=1", cited.root.as_uri(), tmp_path / "shallow")
    shallow = type(cited)(tmp_path / "shallow")
    assert warning_codes(shallow.ok(*command)) == ["history_cut"]
    shallow.git("fetch", "--unshallow")
    assert "warnings" not in shallow.ok("maintain")
    assert "needs_review" not in memory(shallow) and not is_stale(shallow)


def test_a_moved_citation_is_told_as_show_tells_it(cited, edit):
    edit("def retries", "import os\n\n\ndef retries")
    moved = [{"citation": "src/net.py::retries", "state": "moved", "now_at": "src/net.py:4-6"}]
    assert cited.ok("show", "retries")["citations"] == moved
    assert cited.ok("verify", "retries")["results"][0]["citations"] == moved
