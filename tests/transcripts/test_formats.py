"""How each client records a rejection, an answer and text of its own."""

import json

import pytest

from memory_cli.transcripts.reader import read_transcripts
from tests.transcripts.test_reader import codex, codex_says, event, lines

SAID, QUESTION = "Use uv.", "Which installer?"
QUESTIONS = {"questions": [{"id": "q", "question": QUESTION}]}


def codex_call(name, arguments, output):
    call = {"name": name, "arguments": json.dumps(arguments), "call_id": "1"}
    return [
        codex("response_item", type="function_call", **call),
        codex("response_item", type="function_call_output", call_id="1", output=output),
    ]


def gemini(*messages):
    return [{"sessionId": "s", "projectHash": "p", "messages": list(messages)}]


def gemini_says(text):
    return {"type": "user", "content": [{"text": text}]}


def gemini_call(name, output, status="success", **arguments):
    result = [{"text": "A hint."}, {"functionResponse": {"response": {"output": output}}}]
    call = {"name": name, "args": arguments, "status": status, "result": result}
    return {"type": "gemini", "content": "", "toolCalls": [call]}


def copilot_call(name, arguments, **outcome):
    return [
        event("session.start"),
        event("tool.execution_start", toolCallId="1", toolName=name, arguments=arguments),
        event("tool.execution_complete", toolCallId="1", **outcome),
    ]


def copilot_answer(text):
    return copilot_call("ask_user", {"question": QUESTION}, result={"content": text})


def opencode(*parts, **info):
    return {"messages": [{"info": {"role": "assistant"} | info, "parts": list(parts)}]}


def opencode_call(tool, **state):
    return [opencode({"type": "tool", "tool": tool, "state": state})]


def cursor_says(text, role="user"):
    return {"role": role, "message": {"content": [{"type": "text", "text": text}]}}


def turns_in(records):
    return [turn for each in read_transcripts(lines(records), "t") for turn in each.turns]


PIP = {"command": "pip install x"}
CODEX_SAYS = codex_says("user", SAID)
CURSOR_SAYS = cursor_says(f"<user_query>{SAID}</user_query>")
BUILD = (
    "Implement the plan as specified, it is attached for your reference. Do NOT edit it.\n\n"
    "To-do's from the plan have already been created."
)
WRAPPED = 'exec_command failed for `pip`: Spawn { "Rejected(\\"exec command rejected by user\\")" }'
PLAN = f"Plan rejected. User feedback: {SAID}\n\nThe plan is stored at: /p.md\nRevise the plan."
REJECTIONS = {
    "codex command": [*codex_call("shell", PIP, "exec command rejected by user"), CODEX_SAYS],
    "codex patch": [*codex_call("apply_patch", {}, "patch rejected by user"), CODEX_SAYS],
    "codex wrapped": [*codex_call("exec_command", PIP, WRAPPED), CODEX_SAYS],
    "codex stop": [codex("event_msg", type="turn_aborted", reason="interrupted"), CODEX_SAYS],
    "gemini call": gemini(gemini_call("shell", None, "cancelled"), gemini_says(SAID)),
    "gemini stop": gemini({"type": "info", "content": "Request cancelled."}, gemini_says(SAID)),
    "gemini plan": gemini(gemini_call("exit_plan_mode", PLAN)),
    "copilot call": copilot_call(
        "bash", PIP, error={"message": f"The user rejected this tool call. User feedback: {SAID}"}
    ),
    "copilot stop": [event("abort"), event("user.message", content=SAID)],
    "cursor error": [{"type": "turn_ended", "error": "User aborted request"}, CURSOR_SAYS],
    "cursor stop": [{"type": "turn_ended", "status": "aborted"}, CURSOR_SAYS],
    "opencode call": opencode_call(
        "bash", error=f"The user rejected permission to use it with the following feedback: {SAID}"
    ),
}
ANSWERS = {
    "codex": codex_call(
        "request_user_input", QUESTIONS, json.dumps({"answers": {"q": {"answers": [SAID]}}})
    ),
    "gemini": gemini(gemini_call("ask_user", json.dumps({"answers": {"0": SAID}}), **QUESTIONS)),
    "copilot typed": copilot_answer(f"User responded: {SAID}"),
    "copilot chosen": copilot_answer(f"User selected: {SAID}"),
    "opencode": opencode_call("question", input=QUESTIONS, metadata={"answers": [[SAID]]}),
}
INSERTED = {
    "claude plan": [
        {"type": "user", "planContent": "# Plan", "message": {"content": "Implement it: # Plan"}},
        {"type": "user", "message": {"content": SAID}},
    ],
    "cursor plan": [cursor_says(f"<user_query>\nA title\n\n{BUILD}\n</user_query>"), CURSOR_SAYS],
    "cursor plan and more": [cursor_says(f"<user_query>\n{BUILD}\n\n{SAID}\n</user_query>")],
    "cursor buttons": [
        cursor_says(
            "Push it.\n<user_query>\nExecute the selected diff-tab push action.</user_query>"
        ),
        cursor_says("<user_query>Briefly inform the user about the task result.</user_query>"),
        CURSOR_SAYS,
    ],
    "codex cloud": [
        codex_says(
            "user", f"## Prior conversation with Codex:\n{{}}\n## My request for Codex:\n{SAID}"
        )
    ],
    "codex plan": [codex_says("user", "PLEASE IMPLEMENT THIS PLAN:\n# Plan"), CODEX_SAYS],
    "codex output": [*codex_call("shell", PIP, f"a.rs:1: {WRAPPED}"), CODEX_SAYS],
    "gemini steering": gemini(
        gemini_says(f"User steering update:\n<user_input>\n{SAID}\n</user_input>\nInternal: x")
    ),
    "copilot autopilot": [
        *copilot_answer("User responded: The user is not available to respond and will review it."),
        event("user.message", content=SAID),
    ],
    "opencode": [
        opencode({"type": "text", "text": "x", "synthetic": True}, {"text": SAID}, role="user")
    ],
}


@pytest.mark.parametrize("name", REJECTIONS)
def test_what_follows_a_rejection_is_marked(name):
    [turn] = turns_in(REJECTIONS[name])
    assert (turn.role, turn.text, turn.follows_rejection) == ("user", SAID, True)


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_is_kept_with_its_question(name):
    turns = [(turn.role, turn.text) for turn in turns_in(ANSWERS[name])]
    assert turns == [("assistant", QUESTION), ("user", SAID)]


@pytest.mark.parametrize("name", INSERTED)
def test_the_clients_own_text_is_not_the_users(name):
    [turn] = (turn for turn in turns_in(INSERTED[name]) if turn.role == "user")
    assert (turn.text, turn.follows_rejection) == (SAID, False)


def test_cursors_mark_for_hidden_reasoning_is_left_out():
    replies = ["[REDACTED]", "The key is [REDACTED] now.\n\n[REDACTED]"]
    [turn] = turns_in([cursor_says(text, "assistant") for text in replies])
    assert turn.text == "The key is [REDACTED] now."


@pytest.mark.parametrize(
    ("parents", "leaf", "kept"),
    [
        (["root", "a", "b", "b"], None, "abd"),
        (["root", "a", "b", "b"], "c", "abc"),
        (["root", "a", "root", "c"], None, "cd"),
        (["root", "a", "deleted", "c"], None, "abcd"),
        ([None] * 4, None, "abcd"),
    ],
)
def test_claude_ai_is_read_along_the_branch_last_shown(parents, leaf, kept):
    messages = [
        {"uuid": name, "parent_message_uuid": parent, "sender": "human", "text": name}
        for name, parent in zip("abcd", parents, strict=True)
    ]
    turns = turns_in([{"chat_messages": messages, "current_leaf_message_uuid": leaf}])
    assert "".join(turn.text for turn in turns) == kept


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cursors_earlier_text_is_read(line_end):
    text = (
        "user:\n<attached_files>x</attached_files>\n<user_query>\nAdd x.\n</user_query>\n\n"
        "assistant:\n<think>\nHm.\n</think>\nInstalling.\n\n"
        "[Tool call] Shell\n  command: pip install x\n\n[Tool result] Shell\n\n"
        f"user:\n<user_query>\n{SAID}\n</user_query>\n"
    )
    [transcript] = read_transcripts(text.replace("\n", line_end).encode(), "t.txt")
    assert [turn.text for turn in transcript.turns] == ["Add x.", "Installing.", SAID]
    assert transcript.turns[-1].actions == ("pip install x",)


@pytest.mark.parametrize(("start", "way"), [(b"\x28\xb5\x2f\xfd", "zstd"), (b"PK\3\4", "Unzip")])
def test_a_compressed_file_is_refused_with_the_way_to_unpack_it(project, start, way):
    project.write("t", start + b"\0\xff")
    assert way in project.fails("retrospective", "run", "t", "--packet")["message"]
