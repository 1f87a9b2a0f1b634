import subprocess
import sys

import pytest

from memory_cli.hooks.clients import CLIENTS, codex
from memory_cli.hooks.event import Moment


@pytest.mark.parametrize(
    "payload",
    [b"", b"{", b"[]", b"\xff\xfe", b'{"hook_event_name": "Stop"}', b'{"hook_event_name": []}'],
)
def test_bad_input_is_met_with_silence(project, payload):
    run = project.spawn("hook", stdin=payload)
    assert (run.code, run.out, run.err) == (0, "", "")


@pytest.mark.posix
def test_endless_input_ends(project):
    with open("/dev/zero", "rb") as endless:
        command = [sys.executable, "-m", "memory_cli", "hook"]
        done = subprocess.run(command, cwd=project.root, stdin=endless, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_wrong_flag_is_still_a_usage_error(project):
    assert project.spawn("hook", "--client", "vim").json["error"] == "usage"


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
@pytest.mark.parametrize("moment", [Moment.TURN_END, Moment.COMPACTION, Moment.SESSION_END])
def test_the_ends_of_a_turn_and_a_session_name_the_transcript(client, moment):
    [name] = [name for name, each in client.EVENTS.items() if each is moment]
    payload = {"hook_event_name": name, "session_id": "s", "transcript_path": "/t.jsonl"}
    event = client.parse(payload)
    assert (event.moment, event.session, event.transcript) == (moment, "s", "/t.jsonl")
    assert not event.must_stop


@pytest.mark.parametrize(
    ("output", "error"),
    [
        ("Process exited with code 0\nOutput:\nerror: in a log", ""),
        ("Wall time: 1 seconds\nProcess exited with code 7\nOutput:\nno route", "no route"),
        (
            "Compiling\nerror[E0382]: use of moved value\nnote: here",
            "error[E0382]: use of moved value",
        ),
        ("No error: all 12 passed", ""),
        ('File "a.py", line 1\nf()\nKeyError: 1', 'KeyError: 1\nFile "a.py", line 1'),
        ("bash: pnpm: command not found", "bash: pnpm: command not found"),
        ("gc\nFATAL ERROR: Reached heap limit", "FATAL ERROR: Reached heap limit"),
        ("# app\n./a.go:9:2: undefined: x", "./a.go:9:2: undefined: x"),
    ],
)
def test_codex_fails_by_its_exit_code_or_else_by_lines_of_errors(output, error):
    payload = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": output}
    assert codex.parse(payload | {"tool_input": {"command": "make | tail"}}).error == error


def test_codex_takes_no_error_in_a_file_that_was_read_for_a_failure():
    payload = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": "error: x"}
    reading = {"command": "cd logs && rg -n error | head"}
    assert codex.parse(payload | {"tool_input": reading}).error == ""
