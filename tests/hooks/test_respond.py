import json
import re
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
    steps = "Check the lag and wait. " * 28
    for n in range(4):
        store.memory(f"kafka-{n}", f"Kafka consumers of group g{n} commit by hand. {steps}")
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


def test_a_judge_a_broken_store_and_no_store_get_silence(store, tmp_path, monkeypatch):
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


def after_command(project, command, name="PostToolUse", **more):
    return told(project, name, tool_name="Bash", tool_input={"command": command}, **more)


def after_reading(project, path):
    return told(project, "PostToolUse", tool_name="Read", tool_input={"file_path": path})


def test_text_that_the_client_wrote_uses_nothing_up(store):
    store.memory("lint", "The linter's exit code 2 means a bad config.")
    store.memory("rule", "Never force-push.", pinned=True)
    written = "<task-notification>The linter is done (exit code 0)</task-notification>"
    assert told(store, "UserPromptSubmit", prompt=written) == ""
    text = told(store, "UserPromptSubmit", prompt="what does the linter's exit code 2 mean?")
    assert "[lint]" in text and "[rule]" in text


@pytest.mark.parametrize("name", ["PreToolUse", "PostToolUse", "PostToolUseFailure"])
def test_a_command_brings_the_live_entries_that_list_it(store, name):
    store.ok(
        "add", "A push starts a release.", "-q", "release", "--id", "push", "--command", "git pul"
    )
    store.ok("update", "push", "--command", "git push")
    store.ok("add", "--user", "I sign tags.", "-q", "sign", "--id", "mine", "--command", "git")
    store.memory("gone", "Push twice.", commands=["git push"], status="retired")
    store.memory("rule", "Be brief.", pinned=True)
    store.write("concepts/ship.md", "---\ncommands: [git push]\n---\n# Ship\n\nTag first.\n")
    assert after_command(store, 'grep "git push" f', name) == ""
    text = after_command(store, "CI=1 git push", name)
    assert set(re.findall(r"(?m)^- \[(.*?)\]", text)) == {"push", "mine", "concepts/ship"}
    assert after_command(store, "git push", name) == ""


def test_only_a_failure_is_matched_against_the_store(store):
    store.memory("watch", "ENOSPC from the file watcher means that inotify's limit is too low.")
    error = "ENOSPC: System limit for number of file watchers reached"
    failure = (store, "npm start", "PostToolUseFailure")
    assert after_command(store, "cat log", tool_response={"stdout": error}) == ""
    assert after_command(*failure, error=error, is_interrupt=True) == ""
    assert after_command(*failure, error="Exit code 1\nnpm: not found") == ""
    assert "[watch]" in after_command(*failure, error=error)
    coloured = " ".join(f"\x1b[31m{word}\x1b[0m" for word in error.split())
    assert "[watch]" in after_command(*failure, error=coloured, session_id="other")


def test_the_guard_holds_what_was_told_before_but_never_without_a_session(store):
    store.memory("rule", "Never force-push.", pinned=True, commands=["git push"])
    assert "[rule]" in told(store, "SessionStart", source="startup")
    push = event(store, "PreToolUse", tool_name="Bash", tool_input={"command": "git push"})
    assert store.run("hook", "--guard", stdin=push | {"session_id": None}).out == ""
    held = store.ok("hook", "--guard", stdin=push)["hookSpecificOutput"]
    assert held["permissionDecision"] == "deny" and "[rule]" in held["permissionDecisionReason"]
    told(store, "SessionStart", source="compact")
    assert store.run("hook", "--guard", stdin=push).out == ""


def test_a_subagent_gets_the_rules_and_the_warning_alone(store):
    store.memory("rule", "Never force-push.", pinned=True)
    store.write("memories/torn.json", "<<<<<<< HEAD\n{}\n=======\n>>>>>>> x\n")
    assert "memories/torn.json could not be read" in told(store, "SessionStart", source="startup")
    text = told(store, "SubagentStart", agent_id="a1")
    assert re.findall(r"(?m)^- \[(.*?)\]", text) == ["memory-cli", "rule"]


@pytest.mark.parametrize("pinned", [True, False])
def test_an_ignored_file_gets_only_what_names_it(store, pinned):
    store.write(".gitignore", "node_modules/\ndist/\n.env\n")
    for path in ("node_modules/x/i.d.ts", "dist/a.ts", "dist/kept/b.ts", ".env"):
        store.write(path, "x\n")
    store.memory("strict", "No any.", applies_to=["**/*.ts"], pinned=pinned)
    store.memory("built", "Never edit these.", applies_to=["dist/**"])
    store.memory("env", "Made by setup.", citations=[".env"])
    assert after_reading(store, "node_modules/x/i.d.ts") == ""
    assert re.findall(r"(?m)^- \[(.*?)\]", after_reading(store, "dist/a.ts")) == ["built"]
    assert "[env]" in after_reading(store, ".env")
    store.git("add", "--force", "dist/kept/b.ts")
    assert "[strict]" in after_reading(store, "dist/kept/b.ts")


def test_a_plugin_and_the_project_brief_once_at_each_start(store, monkeypatch):
    for source in ("startup", "compact", "compact"):
        assert "Tuesdays" in told(store, "SessionStart", source=source)
        with monkeypatch.context() as patch:
            patch.setenv("CLAUDE_PLUGIN_ROOT", "/plugins/memory-cli")
            assert told(store, "SessionStart", source=source) == ""
