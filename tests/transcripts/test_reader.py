import json

import pytest

from memory_cli.transcripts.reader import is_transcript, read_transcripts

AT = "2026-03-01T10:00:00.000Z"
SAID = [("user", "Where is the cache?"), ("assistant", "In Redis.")]


def claude(role, content, **more):
    message = {"role": role, "content": content}
    return {"type": role, "sessionId": "s-1", "timestamp": AT, "message": message, **more}


def codex(kind, **payload):
    return {"timestamp": AT, "type": kind, "payload": payload}


def codex_says(role, text):
    block = {"type": "output_text" if role == "assistant" else "input_text", "text": text}
    return codex("response_item", type="message", role=role, content=[block])


def lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


CLAUDE = [
    {"type": "summary", "summary": "A title"},
    claude("user", "Caveat", isMeta=True),
    claude("user", "<command-name>/clear</command-name><command-args></command-args>"),
    claude("user", "Where is the cache?<system-reminder>x</system-reminder>"),
    claude("assistant", [{"type": "thinking", "thinking": "x"}, {"type": "tool_use", "input": {}}]),
    claude("user", [{"type": "tool_result", "content": [{"type": "text", "text": "x"}]}]),
    claude("assistant", "x", isSidechain=True),
    claude("assistant", [{"type": "text", "text": "In Redis."}]),
    claude("user", "x", isCompactSummary=True),
]
CODEX = [
    codex("session_meta", id="s-1"),
    codex_says("developer", "x"),
    codex_says("user", "# AGENTS.md instructions for /x\n\n<INSTRUCTIONS>x</INSTRUCTIONS>"),
    codex_says("user", "<environment_context>x</environment_context>"),
    codex_says(*SAID[0]),
    codex("event_msg", type="user_message", message=SAID[0][1]),
    codex("response_item", type="function_call_output", output="x"),
    codex_says(*SAID[1]),
]
PLAIN = [{"role": r, "content": c} for r, c in [("system", "x"), *SAID, ("tool", "x")]]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (lines(CLAUDE), "claude-code"),
        (lines(CLAUDE).decode().replace("\n", "\r\n").encode("utf-16"), "claude-code"),
        (lines(CODEX), "codex"),
        (lines(PLAIN), "plain"),
        (json.dumps(PLAIN, indent=2).encode("utf-8-sig"), "plain"),
        (json.dumps({"messages": PLAIN}).encode(), "plain"),
    ],
)
def test_only_what_was_said_is_read(data, kind):
    [transcript] = read_transcripts(data, "t")
    assert is_transcript(data)
    assert transcript.format == kind
    assert [(turn.role, turn.text) for turn in transcript.turns] == SAID
    assert kind == "plain" or (transcript.session, transcript.turns[0].at) == ("s-1", AT)


@pytest.mark.parametrize("torn", [b'{"type": "us', b'{"type": "caf\xc3'])
def test_a_line_that_is_still_being_written_is_a_warning(torn):
    [transcript] = read_transcripts(lines(CLAUDE) + torn, "t")
    assert len(transcript.turns) == 2
    assert [notice.line for notice in transcript.warnings] == [len(CLAUDE) + 1]


@pytest.mark.parametrize("data", [b"", b"# Notes", b"[1]", b'{"id": "a", "content": "b"}', b"\xff"])
def test_other_files_are_refused_by_name(project, data):
    assert not is_transcript(data)
    project.write("t.json", data)
    assert "t.json" in project.fails("retrospective", "run", "t.json", "--packet")["message"]


def test_import_keeps_turns_masks_secrets_and_never_commits(project):
    project.configure(git={"auto_commit": True})
    head = project.commit()
    records = [*CLAUDE, claude("user", "Use postgres://app:s3cr3tpw9@db/x")]
    project.write("t.jsonl", lines(records))
    result = project.ok("import", "t.jsonl")
    assert "--user" in json.dumps(result)
    assert project.git("rev-parse", "HEAD") == head
    episodes = [json.loads(d) for p, d in sorted(project.files().items()) if "memories/turn" in p]
    assert [(e["position"], e["content"]) for e in episodes] == list(
        enumerate([SAID[0][1], SAID[1][1], "Use postgres://app:[secret]@db/x"])
    )
    assert {(e["kind"], e["session"], e["occurred_at"]) for e in episodes} == {
        ("episodic", "s-1", AT)
    }
    before = project.files()
    project.ok("import", "t.jsonl")
    assert project.files() == before
    project.write("t.jsonl", lines([*records, claude("assistant", "word " * 2000)]))
    project.ok("import", "t.jsonl")
    added = [json.loads(data) for path, data in project.files().items() if path not in before]
    assert sorted(len(episode["content"].split()) for episode in added) == [400, 1600]


def test_any_role_but_the_machinery_is_a_speaker():
    roles = (" User.", "AI", "guest", "tool_result", "System")
    [transcript] = read_transcripts(lines({"role": r, "content": "Hi."} for r in roles), "t")
    assert [turn.role for turn in transcript.turns] == ["user", "assistant", "guest"]


def test_turns_come_into_context_only_when_asked_for(project):
    project.write("t.jsonl", lines(CLAUDE))
    project.ok("import", "t.jsonl")
    assert project.ok("context")["text"] == ""
    assert "In Redis." in project.ok("context", "do we use Redis?")["text"]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("DB_PASSWORD=hunter2hunter2", "DB_PASSWORD=[secret]"),
        ("export API_KEY=9f8e7d6c5b4a3928 && make", "export API_KEY=[secret] && make"),
        ("Authorization: Bearer abcDEF1234567890", "Authorization: Bearer [secret]"),
        ('{"password": "Summer2024!"}', '{"password": "[secret]"}'),
        ("POSTGRES_PASSWORD: s3cr3tPassw0rd", "POSTGRES_PASSWORD: [secret]"),
        ("token = sha256_of(data)", None),
        ("max_token: 10000000, password: required", None),
        ("API_KEY=${OAUTH2_KEY} or API_KEY=<your-v2-key>", None),
    ],
)
def test_import_masks_what_is_named_as_a_secret(project, said, kept):
    project.write("t.json", [{"role": "user", "content": said}])
    project.ok("import", "t.json")
    [turn] = (project.root / "memories").glob("turn*")
    assert project.load(turn)["content"] == (kept or said)


def said_in(*records):
    return [(t.role, t.text) for each in read_transcripts(lines(records), "t") for t in each.turns]


def result(text, **more):
    return claude("user", [{"type": "tool_result", "tool_use_id": "1", "content": text, **more}])


def event(kind, **data):
    return {"type": kind, "data": data}


def node(parent, role, text):
    return {"parent": parent, "message": {"author": {"role": role}, "content": {"parts": [text]}}}


QUESTION, ANSWER = SAID[0][1], SAID[1][1]
QUEUED = {"type": "queue-operation", "operation": "enqueue", "content": "Use uv."}
REJECTED = "The user doesn't want to proceed with this tool use. To proceed, the user said:\n"
TABS = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\n"


@pytest.mark.parametrize(
    "records",
    [
        [QUEUED, claude("assistant", [])],
        [QUEUED, claude("user", "Use uv.")],
        [claude("user", []), {"attachment": {"type": "queued_command", "prompt": "Use uv."}}],
        [result(f"{REJECTED}Use uv.\n\nNote: The user's next message may...", is_error=True)],
        [result(f"{REJECTED}A file that reads so.", is_error=False), claude("user", "Use uv.")],
        [result('User has answered your questions: "Which?"="Use uv.". You can now continue.')],
        [codex_says("user", f"{TABS}Use uv.")],
        [claude("user", "<private>a<private>b</private>c</private>Use uv. <PRIVATE>never closed")],
        [
            event("session.start"),
            event("user.message", content="A skill's text", source="skill-pdf"),
            event(
                "tool.execution_complete",
                error={"message": "The user rejected this tool call. User feedback: Use uv."},
            ),
        ],
    ],
)
def test_all_that_the_user_said_is_kept_once_and_no_more(records):
    assert [text for role, text in said_in(*records) if role == "user"] == ["Use uv."]


GEMINI = [
    {"id": "1", "type": "user", "content": [{"text": "file"}], "displayContent": QUESTION},
    {"id": "2", "type": "info", "content": "x"},
    {"id": "3", "type": "gemini", "content": ANSWER},
]
TREE = {
    "a": node(None, "user", QUESTION),
    "b": node("a", "assistant", ANSWER),
    "c": node("a", "assistant", "x"),
}


@pytest.mark.parametrize(
    "records",
    [
        [{"sessionId": "s", "projectHash": "p", "messages": GEMINI}],
        [{"sessionId": "s", "projectHash": "p"}, *GEMINI, {"$set": {}}, GEMINI[2]],
        [event("user.message", content=QUESTION), event("assistant.message", content=ANSWER)],
        [
            {
                "role": "user",
                "message": {"content": f"<a>x</a><user_query>{QUESTION}</user_query>"},
            },
            {"role": "assistant", "message": {"content": [{"type": "text", "text": ANSWER}]}},
        ],
        [{"chat_messages": [{"sender": s, "text": t}]} for s, t in [("human", QUESTION), SAID[1]]],
        [{"mapping": TREE, "current_node": "b"}],
    ],
    ids=["gemini", "gemini lines", "copilot", "cursor", "claude.ai", "chatgpt"],
)
def test_each_format_gives_the_same_turns(records):
    assert said_in(*records) == SAID


def test_the_same_turns_under_a_new_id_are_not_imported_again(project):
    project.write("a.jsonl", lines(CLAUDE))
    project.write("b.jsonl", lines(record | {"sessionId": "s-2"} for record in CLAUDE))
    assert [project.ok("import", name)["added"] for name in ("a.jsonl", "b.jsonl")] == [2, 0]


def test_an_unknown_format_is_one_error(project):
    project.write("t.jsonl", lines({"event": "said", "words": str(n)} for n in range(5)))
    assert project.fails("import", "t.jsonl")["refused"] == 1
