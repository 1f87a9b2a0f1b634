"""The hook does not repeat what the client has read by itself."""

import pytest

FACT = "The changelog is written by release-please."
PROMPT = {
    "hook_event_name": "UserPromptSubmit",
    "prompt": "Remind me how the changelog is written.",
}


def is_injected(project, client, **event):
    event = {"session_id": client, "cwd": str(project.root), **(event or PROMPT)}
    return "release-please" in project.run("hook", "--client", client, stdin=event).out


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"CLAUDE.md": FACT}, ["codex"]),
        ({"AGENTS.md": FACT, "CLAUDE.md": "Be brief."}, ["claude"]),
        ({"AGENTS.md": FACT, "CLAUDE.md": "@AGENTS.md"}, []),
        ({"AGENTS.md": FACT, "CLAUDE.md": FACT}, []),
        ({".claude/rules/a.md": FACT}, ["codex"]),
        ({"GEMINI.md": FACT}, ["claude", "codex"]),
    ],
)
def test_only_the_clients_that_do_not_load_a_file_get_its_statements(project, files, told):
    for path, text in files.items():
        project.write(path, text)
    project.ok("import", ".")
    assert [client for client in ("claude", "codex") if is_injected(project, client)] == told
    assert project.found("changelog")


def test_a_reworded_statement_is_news(project):
    project.write("CLAUDE.md", FACT)
    name = project.ok("import", ".")["results"][0]["id"]
    project.ok("update", name, "--content", f"{FACT} Never edit it.")
    assert is_injected(project, "claude")


@pytest.mark.parametrize(("name", "expected"), [("CLAUDE.md", False), ("GEMINI.md", True)])
def test_a_nested_file_is_loaded_when_the_agent_reads_beside_it(project, name, expected):
    project.write(f"api/{name}", FACT)
    project.write("api/a.go", "package a")
    project.ok("import", ".")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project.root / "api/a.go")}}
    assert is_injected(project, "claude", hook_event_name="PostToolUse", **read) is expected
    assert not is_injected(project, "claude")


def test_a_weaker_memory_does_not_take_the_place_of_a_loaded_one(project):
    project.write(
        "CLAUDE.md", "".join(f"- The changelog is written by bot{n}.\n" for n in range(9))
    )
    project.ok("import", ".")
    project.memory(
        "archive",
        "Old tarballs in the archive each have a changelog, written long ago, and a licence.",
    )
    for number in range(200):
        project.memory(f"m{number}", f"The gadget{number} is blue.")
    assert "archive" not in project.ok("context", PROMPT["prompt"])["included"]
    assert "memory-context" not in project.run("hook", "--client", "claude", stdin=PROMPT).out


@pytest.mark.parametrize(("top", "expected"), [("CLAUDE.md", True), ("AGENTS.md", False)])
def test_a_claude_md_above_keeps_claude_from_a_nested_agents_md(project, top, expected):
    project.write(top, "Be brief.")
    project.write("api/AGENTS.md", FACT)
    project.write("api/a.go", "package a")
    project.ok("import", ".")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project.root / "api/a.go")}}
    assert is_injected(project, "claude", hook_event_name="PostToolUse", **read) is expected


@pytest.mark.parametrize("is_last", [True, False])
def test_codex_reads_only_the_start_of_a_long_file(project, is_last):
    parts = [FACT, f"<!-- {'x ' * 20_000} -->"]
    project.write("AGENTS.md", "\n\n".join(reversed(parts) if is_last else parts))
    project.ok("import", ".")
    assert is_injected(project, "codex") is is_last
