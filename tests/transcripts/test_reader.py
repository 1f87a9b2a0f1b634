import json

import pytest

from memory_cli.transcripts.reader import is_transcript, read_transcript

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
    transcript = read_transcript(data, "t")
    assert is_transcript(data)
    assert transcript.format == kind
    assert [(turn.role, turn.text) for turn in transcript.turns] == SAID
    assert kind == "plain" or (transcript.session, transcript.turns[0].at) == ("s-1", AT)


@pytest.mark.parametrize("torn", [b'{"type": "us', b'{"type": "caf\xc3'])
def test_a_line_that_is_still_being_written_is_a_warning(torn):
    transcript = read_transcript(lines(CLAUDE) + torn, "t")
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
    transcript = read_transcript(lines({"role": r, "content": "Hi."} for r in roles), "t")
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
