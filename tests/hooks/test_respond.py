import json
import subprocess

import pytest


@pytest.fixture
def store(project, monkeypatch):
    for name in ("CLAUDE_ENV_FILE", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    project.memory("deploy-day", "Production deploys go out on Tuesdays.")
    return project


def event(project, name, **fields):
    common = {"session_id": "abc-1", "transcript_path": "/none.jsonl", "cwd": str(project.root)}
    return {**common, "hook_event_name": name, **fields}


def told(project, name, **fields):
    run = project.run("hook", stdin=event(project, name, **fields))
    assert (run.code, run.err) == (0, "")
    assert len(run.out.encode("utf-16-le")) // 2 < 10_000
    if not run.out:
        return ""
    text = run.json["hookSpecificOutput"]["additionalContext"]
    assert run.json == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return text


def test_a_prompt_gets_its_memory_once(store):
    assert told(store, "UserPromptSubmit", prompt="thanks, go on") == ""
    assert "Tuesdays" in told(store, "UserPromptSubmit", prompt="when do we deploy?")
    assert told(store, "UserPromptSubmit", prompt="when do we deploy?") == ""


def test_the_prompt_has_its_own_budget(store):
    for n in range(60):
        store.memory(f"kafka-{n}", f"Kafka consumers of group g{n} commit their offsets by hand.")
    assert 2000 < len(told(store, "UserPromptSubmit", prompt="kafka consumers")) <= 600 * 4


def test_after_compaction_it_is_all_said_again_but_not_after_a_resume(store):
    assert "Tuesdays" in told(store, "SessionStart", source="startup")
    assert told(store, "SessionStart", source="resume") == ""
    assert "Tuesdays" in told(store, "SessionStart", source="compact")
    assert [row["session"] for row in store.ok("session", "list")["sessions"]] == ["abc-1"]


def test_what_does_not_fit_at_the_start_comes_with_the_next_prompt(store):
    for n in range(12):
        store.memory(f"rule-{n}", f"Rule {n}: {'say 😀 ' * 150}", pinned=True)
    first = told(store, "SessionStart", source="startup")
    second = told(store, "UserPromptSubmit", prompt="hello")
    assert "left out" in first
    assert [(first + second).count(f"[rule-{n}]") for n in range(12)] == [1] * 12


def test_a_file_brings_what_is_known_of_it_once_to_each_agent(store):
    file = store.write("src/db.py", "POOL = 5\n")
    store.memory("pool", "The pool holds five.", citations=["src/db.py"])
    store.memory("rule", "Never force-push.", pinned=True)

    def after(tool, path=file, **more):
        return told(
            store, "PostToolUse", tool_name=tool, tool_input={"file_path": str(path)}, **more
        )

    assert (
        after("Bash") == after("Read", "other.py") == after("Read", store.root.parent / "x") == ""
    )
    text = after("Read")
    assert "[pool]" in text
    assert "[rule]" not in text
    assert after("Edit") == ""
    assert after("Edit", agent_id="sub") == text


@pytest.mark.parametrize(
    "payload",
    [b"", b"{", b"[]", b"\xff\xfe", b'{"hook_event_name": "Stop"}', b'{"hook_event_name": []}'],
)
def test_bad_input_is_met_with_silence(store, payload):
    run = store.run("hook", stdin=payload)
    assert (run.code, run.out, run.err) == (0, "", "")


def test_so_are_a_judge_a_store_that_cannot_be_read_and_no_store(store, tmp_path, monkeypatch):
    ask = {"prompt": "when do we deploy?"}
    assert told(type(store)(tmp_path / "elsewhere"), "UserPromptSubmit", **ask) == ""
    with monkeypatch.context() as patch:
        patch.setenv("MEMORY_CLI_JUDGING", "1")
        assert told(store, "UserPromptSubmit", **ask) == ""
    store.write("memory.config.json", {"format": 99})
    assert told(store, "UserPromptSubmit", **ask) == ""


@pytest.mark.posix
def test_shell_commands_learn_their_session(store, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "env"))
    told(store, "SessionStart", source="startup")
    told(store, "SessionStart", source="startup", session_id="$(false) x")
    script = f". {tmp_path / 'env'}; echo $MEMORY_CLI_SESSION"
    assert subprocess.check_output(["sh", "-c", script], text=True) == "abc-1\n"


def test_cursor_gets_its_own_shape(store):
    answer = store.ok("hook", stdin={"hook_event_name": "sessionStart", "session_id": "c"})
    assert list(answer) == ["additional_context"]
    assert "Tuesdays" in answer["additional_context"]


def test_the_real_process_imports_nothing_heavy(store):
    given = event(store, "UserPromptSubmit", prompt="when do we deploy?")
    store.ok("search", "deploy")
    run = store.spawn("hook", stdin=given, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "Tuesdays" in json.loads(run.out)["hookSpecificOutput"]["additionalContext"]
    modules = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "memory_cli.gate.decision" in modules
    assert not modules & {"pygit2", "yaml", "rich", "jsonschema", "numpy", "subprocess"}
