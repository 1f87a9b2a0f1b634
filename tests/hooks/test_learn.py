"""The whole loop, through the hooks in the files that `setup` wrote."""

import json
import os
import shlex
import shutil
import time
from pathlib import Path

import pytest

from tests.project import Project, warning_codes
from tests.support.agents import Claude, Codex, CopilotCli, Cursor, Gemini, OpenCode

TYPED = "Please add a nickname column to the accounts table"
REJECTION = "The user doesn't want to proceed with this tool use. To proceed, the user said:\n"
LESSON = {
    "id": "migrations",
    "content": "To add a column to a database table, write an Alembic migration.",
    "queries": ["how to write a migration"],
    "prompts": ["add a column to the orders database table", TYPED],
    "commands": ["psql"],
}
PENDING = ("retrospective", "run", "--pending")


def say(agent, role, content):
    record = {"type": role, "sessionId": agent.session, "message": {"content": content}}
    with open(agent.transcript, "a", encoding="utf-8") as file:
        print(json.dumps(record), file=file)


def correct(agent):
    say(agent, "user", TYPED)
    say(agent, "assistant", [{"type": "tool_use", "id": "1", "input": {"command": "psql -f a"}}])
    result = {"type": "tool_result", "tool_use_id": "1", "is_error": True}
    say(agent, "user", [result | {"content": f"{REJECTION}Use Alembic for that."}])


def learning_check(app):
    return next(check for check in app.ok("doctor")["checks"] if check["name"] == "learning")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_a_correction_comes_back_as_a_tested_diff_and_is_delivered(app, judge):
    app.ok("setup", "claude", "--learn")
    config = ".memory/memory.config.json"
    app.write(config, app.load(config) | {"git": {"auto_commit": True}})
    app.git("config", "memory.judge", judge.prints({"candidates": [LESSON]}))
    head, first = app.commit(), Claude(app)
    first.start()
    correct(first)
    assert first.fire("Stop") == first.fire("SessionEnd", reason="other") == []
    wait_until(lambda: learning_check(app)["message"] == "No session is pending.")

    [asked] = judge.prompts
    row = {"request": TYPED, "agent_did": ["psql -f a"], "correction": "Use Alembic for that."}
    assert asked.index(json.dumps(row)) < asked.index("The conversation:")
    assert app.git("rev-parse", "HEAD") == head
    assert "?? .memory/memories/migrations.json" in app.git("status", "--short")
    files = app.files()
    assert any(LESSON["prompts"][0].encode() in d for p, d in files.items() if "test-cases" in p)
    assert not any(TYPED.encode() in data for data in files.values())
    assert app.ok("test")["ok"]

    second = Claude(app, "s2")
    assert "Alembic" in second.prompt("add a column to the invoices database table")
    assert "Alembic" in Claude(app, "s3").run("psql -c 'select 1'")
    copy = Path(first.transcript)
    copy.write_text(copy.read_text("utf-8").replace('"s1"', '"s2"'), "utf-8")
    second.fire("SessionEnd", reason="other")
    wait_until(lambda: learning_check(app)["message"] == "No session is pending.")
    assert (app.files(), len(judge.prompts)) == (files, 1)


@pytest.mark.parametrize(
    ("client", "end"),
    [
        *((Claude, "SessionEnd"), (Claude, "PreCompact"), (Codex, "SessionEnd")),
        *((Cursor, "sessionEnd"), (Gemini, "SessionEnd"), (CopilotCli, "Stop")),
    ],
)
def test_without_learn_a_session_only_waits(app, judge, client, end):
    app.ok("setup", client.SETUP)
    app.git("config", "memory.judge", judge.prints([]))
    correct(agent := client(app))
    assert agent.fire(end, transcript_path=agent.transcript) == []
    later = client(app, "s2")
    later.transcript += ".2"
    assert "1 earlier session pending" in later.start()
    assert judge.prompts == []


def test_pending_sessions_are_answered_one_packet_at_a_time(app):
    app.ok("setup", "claude")
    for name in ("first", "second"):
        agent = Claude(app, name)
        agent.transcript += name
        say(agent, "user", f"The {name} session.")
        agent.fire("SessionEnd")
    assert app.fails(*PENDING, "--judge", "exit 3")["error"] == "judge_failed"
    assert "Pending: 2 sessions. The last run failed" in learning_check(app)["message"]
    assert "The second session." in app.ok(*PENDING, "--packet")["prompt"]
    answer = (*PENDING, "--answer", "-")
    assert app.ok(*answer, stdin=[LESSON])["remaining"] == 1
    assert app.ok(*answer, stdin=[LESSON])["turns_read"] == 0
    assert "The first session." in app.ok(*PENDING, "--packet")["prompt"]
    assert app.ok(*answer, stdin=[LESSON])["known"] == 1
    assert learning_check(app)["message"] == "No session is pending."


def test_with_no_judge_the_agent_is_asked_rarely_and_once(app):
    app.ok("setup", "claude", "--learn")
    app.ok("setup", "claude")
    say(agent := Claude(app), "user", "Don't change the API, and add a flag.")
    assert agent.fire("Stop") == []
    correct(agent)
    assert agent.fire("Stop", stop_hook_active=True) == []
    [reply] = agent.fire("Stop")
    assert reply["decision"] == "block"
    assert "--packet" in reply["reason"]
    say(agent, "user", reply["reason"])
    for number in range(19):
        say(agent, "user", f"Now step {number}.")
    assert agent.fire("Stop") == []
    say(agent, "user", "And the last step.")
    assert "long session" in agent.fire("Stop")[0]["reason"]


def test_a_command_that_the_conversation_does_not_show_is_left_out(app):
    correct(agent := Claude(app))
    say(agent, "assistant", "I will run `uv run alembic revision` instead.")
    say(agent, "user", "And never git push before that.")
    kept = ["psql", "alembic revision", "git push"]
    lesson = LESSON | {"prompts": [], "commands": [*kept, "psql migrate", "mysql", "&&"]}
    answer = ("retrospective", "run", agent.transcript, "--answer", "-")
    [result] = app.ok(*answer, stdin=[lesson])["results"]
    assert len(result["dropped"]) == 3
    assert app.load(".memory/memories/migrations.json")["commands"] == kept


def test_a_session_waits_for_its_own_work_tree_while_that_exists(app, tmp_path):
    app.ok("setup", "claude")
    app.commit()
    app.git("worktree", "add", "-q", str(tree := tmp_path / "feature"))
    correct(agent := Claude(app))
    agent.fire("SessionEnd", cwd=str(tree))
    assert learning_check(app)["message"] == "No session is pending."
    assert TYPED in app.ok(*PENDING, "--packet", "--store", str(tree / ".memory"))["prompt"]
    app.git("worktree", "remove", str(tree))
    assert TYPED in app.ok(*PENDING, "--packet")["prompt"]


@pytest.mark.parametrize("in_work_tree", [False, True])
def test_a_session_that_ends_in_a_package_teaches_the_store_where_it_began(
    app, tmp_path, in_work_tree
):
    app.ok("setup", "claude", "--learn")
    app.ok("init", "--path", "src/.memory")
    app.commit()
    if in_work_tree:
        app.git("worktree", "add", "-q", str(tmp_path / "feature"))
    tree = Project(tmp_path / "feature") if in_work_tree else app
    correct(agent := Claude(app))
    agent.cwd = tree.root / "src"
    [reply] = agent.fire("Stop")
    command = shlex.split(reply["reason"].split("`")[1])[1:]
    answer_with = shlex.split(Project(agent.cwd).ok(*command)["answer_with"])[1:]
    assert answer_with[-4:] == ["--store", str(tree.root / ".memory"), "--answer", "FILE"]
    agent.fire("SessionEnd")
    assert tree.ok(*PENDING, "--answer", "-", stdin=[LESSON])["added"] == 1
    assert "Alembic" in Claude(tree, "s2").prompt("add a column to the invoices database table")


def test_doctor_counts_a_session_that_began_in_a_package(app):
    app.ok("setup", "claude")
    app.ok("init", "--path", "src/.memory")
    correct(agent := Claude(app))
    ended = {"hook_event_name": "SessionEnd", "session_id": "s1", "cwd": str(app.root / "src")}
    Project(app.root / "src").run("hook", stdin=ended | {"transcript_path": str(agent.transcript)})
    told, command, _ = learning_check(app)["message"].split("`")
    assert told == "Pending: 1 session. Run "
    assert app.ok(*shlex.split(command)[1:], "--answer", "-", stdin=[LESSON])["added"] == 1
    assert learning_check(app)["message"] == "No session is pending."


def test_cursor_is_not_set_going_after_the_user_stopped_it(app):
    app.ok("setup", "cursor", "--learn")
    correct(agent := Cursor(app))
    assert agent.fire("stop", status="aborted", loop_count=0) == []
    [reply] = agent.fire("stop", status="completed", loop_count=0)
    assert "--packet" in reply["followup_message"]


def test_a_run_that_cannot_reach_the_hooks_notes_says_so(app):
    assert warning_codes(app.ok(*PENDING)) == []
    shutil.rmtree(app.root / ".git/memory-cli")
    app.write(".git/memory-cli", "In the way of a write, as a sandbox is.")
    assert warning_codes(app.ok(*PENDING, "--packet")) == ["sandboxed"]


class LearningOpenCode(OpenCode):
    """With the two calls of OpenCode's SDK that the plugin makes."""

    DRIVER = OpenCode.DRIVER.replace(
        "const hooks = await plugin({",
        """let held;
        const session = {
          messages: async () => ({ data: held.messages }),
          promptAsync: async (request) => held.prompts.push(request),
        };
        const hooks = await plugin({ client: { session },""",
    ).replace("const thrown =", "held = output; const thrown =")

    def correct(self, finish="stop"):
        """The prompts that the plugin sends when the turn is over."""
        error = "The user rejected permission to use it with the following feedback: Use Alembic."
        state = {"input": {"command": "psql -f a"}, "error": error, "output": "A tool's output."}
        messages = [
            {"info": {"role": "user", "agent": "plan"}, "parts": [{"type": "text", "text": TYPED}]},
            {
                "info": {"role": "assistant", "finish": finish},
                "parts": [{"type": "tool", "tool": "bash", "state": state}],
            },
        ]
        idle = {"event": {"type": "session.idle", "properties": {"sessionID": self.session}}}
        return self.call("event", idle, {"messages": messages, "prompts": []})[0]["prompts"]


needs_node = pytest.mark.skipif(
    not (shutil.which("node") or os.environ.get("CI")), reason="needs Node"
)


@needs_node
def test_opencode_is_asked_once_and_not_after_it_was_stopped(app):
    app.ok("setup", "opencode")
    assert LearningOpenCode(app).correct() == []
    assert learning_check(app)["message"] == "No session is pending."
    app.ok("setup", "opencode", "--learn")
    agent = LearningOpenCode(app)
    assert agent.correct(finish="tool-calls") == []
    [request] = agent.correct()
    assert (request["path"], request["body"]["agent"]) == ({"id": "s1"}, "plan")
    assert "--packet" in request["body"]["parts"][0]["text"]
    assert agent.correct() == []
    assert '"correction": "Use Alembic."' in app.ok(*PENDING, "--packet")["prompt"]


@needs_node
def test_opencode_learns_with_a_judge_when_the_next_session_starts(app, judge):
    app.ok("setup", "opencode", "--learn")
    app.git("config", "memory.judge", judge.prints([LESSON]))
    assert LearningOpenCode(app).correct() == []
    LearningOpenCode(app, "s2").start()
    wait_until(lambda: learning_check(app)["message"] == "No session is pending.")
    assert "Alembic" in LearningOpenCode(app, "s3").run("psql -c 'select 1'")
