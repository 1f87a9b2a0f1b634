import json
import shlex
import sys

import pytest

DRAFT = ("maintain", "--draft-tests")
JUDGE = """
import json, sys
entries = [json.loads(line) for line in sys.stdin if line.startswith('{"id"')]
print(json.dumps([{"id": e["id"], "queries": [e["text"].split()[1]]} for e in entries]))
"""


@pytest.fixture
def store(project):
    project.memory("logs", "Logs are written as JSON.")
    project.memory("deploy", "The changelog is written by release-please.", priority=90)
    project.memory("lunch", "Lunch is at noon.", ["lunch"])
    return project


def asked(project):
    lines = project.ok(*DRAFT, "--packet")["prompt"].split("\n")
    return [json.loads(line)["id"] for line in lines if line.startswith('{"id"')]


def test_a_packet_has_the_untested_entries_by_importance(store):
    assert asked(store) == ["deploy", "logs"]
    store.ok(*DRAFT, "--answer", "-", stdin={"tests": []})
    store.memory("tabs", "Tabs are banned.")
    assert asked(store) == ["tabs", "deploy", "logs"]


def test_what_passes_is_written_and_the_rest_is_listed_with_its_cause(store):
    good, prompt = "who writes the changelog", "Remind me how the changelog is written."
    drafts = [
        {"id": "deploy", "queries": [good, "zebra"], "prompts": [prompt], "must_include": ["x y"]},
        {"id": "logs", "queries": ["Logs are written as JSON."]},
        {"id": "lunch", "queries": ["noon"]},
        {"id": "nobody", "queries": ["x"]},
    ]
    before = store.files()
    store.ok(*DRAFT, "--answer", "-", "--dry-run", stdin={"tests": drafts})
    assert store.files() == before
    result = store.ok(*DRAFT, "--answer", "-", stdin={"tests": drafts})
    assert result["written"] == [{"id": "deploy", "queries": [good], "prompts": [prompt]}]
    assert [(f["id"], f["kind"]) for f in result["failed"] if f["message"]] == [
        *(("deploy", "must_include"), ("deploy", "query"), ("logs", "query")),
        *(("lunch", "entry"), ("nobody", "entry")),
    ]
    assert result["untested"] == 1
    store.ok("test", "--strict")


def test_a_judge_gets_many_entries_to_a_call(project):
    for number in range(35):
        project.memory(f"m{number}", f"The gadget{number} is blue.")
    project.write("judge.py", JUDGE)
    result = project.ok(*DRAFT, "--judge", shlex.join([sys.executable, "judge.py"]))
    assert (len(result["written"]), result["untested"]) == (35, 0)
    assert "prompt" not in project.ok(*DRAFT, "--packet")


def test_a_wrong_reply_or_no_judge_is_an_error(store):
    assert store.fails(*DRAFT, "--answer", "-", stdin={"tests": 1})["error"] == "judge_nonsense"
    store.fails(*DRAFT, code=2)
    store.fails("maintain", "--packet", code=2)
