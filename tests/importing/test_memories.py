"""`import` of instructions, rules, skills and JSON."""

import json

import pytest

AGENTS = """\
# Guide

[![CI](ci.svg)](https://example.com/ci)

- [Testing](#testing)

<!-- a note to editors -->

## Testing

- Run the linter before a push.
- Integration tests need Docker.
  - Start it with `colima start`.

Run one file like this:

```sh
# not a heading

- not a bullet
```

### Café
Lunch is at noon,
in the kitchen.

<!-- memory-cli:begin -->
## Memory
Search before you work.
<!-- memory-cli:end -->
"""


def memories(project):
    files = project.root.glob("**/memories/*.json")
    return {m["content"]: m for m in (json.loads(file.read_bytes()) for file in files)}


@pytest.mark.parametrize(
    "data",
    [AGENTS, AGENTS.replace("\n", "\r\n").encode("utf-8-sig"), AGENTS.encode("utf-16")],
    ids=["plain", "bom-crlf", "utf-16"],
)
def test_instructions_become_one_memory_for_each_statement(project, data):
    project.write("AGENTS.md", data)
    result = project.ok("import", "AGENTS.md")
    assert [outcome["place"] for outcome in result["results"]] == [11, 12, 15, 24]
    found = memories(project)
    assert {content: memory["subject"] for content, memory in found.items()} == {
        "Run the linter before a push.": "Guide > Testing",
        "Integration tests need Docker.\n- Start it with `colima start`.": "Guide > Testing",
        "Run one file like this:\n\n```sh\n# not a heading\n\n- not a bullet\n```": (
            "Guide > Testing"
        ),
        "Lunch is at noon,\nin the kitchen.": "Guide > Testing > Café",
    }
    assert {(m["source"], m.get("applies_to")) for m in found.values()} == {("AGENTS.md", None)}
    assert len(project.ok("list", "--untested")["memories"]) == 4
    project.ok("validate", "--strict")


@pytest.mark.parametrize("line", ["**[Role](role.md)**: who it is", "role.md — who it is"])
def test_a_line_that_only_points_to_a_topic_is_no_memory(project, line):
    project.write("notes/MEMORY.md", f"- {line}\n")
    project.write("notes/role.md", "The user writes Go.\n")
    project.ok("import", "notes/MEMORY.md")
    assert [memory["source"] for memory in project.ok("list")["memories"]] == ["notes/role.md"]


def test_importing_again_adds_only_what_is_new(project):
    project.write("AGENTS.md", "- Lunch is at noon.\n- The cache is Redis.\n- Logs are JSON.\n")
    first, second, _ = (outcome["id"] for outcome in project.ok("import", "AGENTS.md")["results"])
    project.ok("retire", first)
    project.ok("update", second, "--file", "-", stdin={"content": "The cache is Valkey."})
    before = project.files()
    assert project.ok("import", "AGENTS.md")["skipped"] == 3
    assert project.files() == before
    project.write("CLAUDE.md", "# Other\n- logs are JSON\n- Tabs are banned.\n")
    result = project.ok("import", ".")
    assert (result["added"], result["skipped"]) == (1, 4)


@pytest.mark.parametrize(
    ("path", "front", "scope"),
    [
        ("services/api/AGENTS.md", "", ["services/api/**"]),
        ("web/.claude/CLAUDE.md", "", ["web/**"]),
        (".cursorrules", "", None),
        (".github/copilot-instructions.md", "", None),
        (".cursor/rules/a.mdc", "globs: *.ts, src/*.{js,jsx}", ["*.ts", "src/*.js", "src/*.jsx"]),
        (".cursor/rules/a.mdc", 'description: Fix: it\nglobs: ["*.ts", "*.go"]', ["*.ts", "*.go"]),
        (".cursor/rules/a.mdc", "globs:\n  - *.ts\n  - *.go", ["*.ts", "*.go"]),
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", None),
        (".cursor/rules/a.mdc", "globs: **/*.ts, /lib/* # why", ["**/*.ts", "lib/*"]),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: false", None),
        ("web/.cursor/rules/a.mdc", "globs: src/**", ["web/src/**"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.py"', ["**/*.py"]),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', None),
        (".claude/rules/a.md", 'paths:\n  - "lib/**"', ["lib/**"]),
        (".cursor/rules/a.mdc", "globs: *", None),
        (
            ".windsurf/rules/a.md",
            "trigger: glob\nglobs: *.js, src/**/*.ts",
            ["*.js", "src/**/*.ts"],
        ),
        (".windsurf/rules/a.md", "trigger: always_on\nglobs: *.js", None),
        (".clinerules/a.md", 'paths:\n  - "src/hooks/**"', ["src/hooks/**"]),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: "*.tsx"', ["*.tsx"]),
        (".kiro/steering/a.md", "inclusion: always", None),
    ],
)
def test_a_folder_or_globs_become_the_scope(project, path, front, scope):
    project.write(path, f"---\n{front}\n---\n" * bool(front) + "Use tabs.\n")
    project.ok("import", ".")
    [memory] = memories(project).values()
    assert memory["content"] == "Use tabs."
    assert (memory["source"], memory.get("applies_to")) == (path, scope)


def test_the_same_words_for_two_folders_are_two_memories(project):
    for folder in ("api", "web"):
        project.write(f"{folder}/AGENTS.md", "Use tabs.\n")
    assert [project.ok("import", ".")["added"] for _ in range(2)] == [2, 0]


def test_an_index_brings_its_topic_files_and_no_absolute_path(project, tmp_path):
    notes = tmp_path / "agent" / "memory"
    index = "- [Builds](builds.md) — how to build\n- Lunch is at noon.\n- [Out](../out.md)\n"
    project.write(notes / "MEMORY.md", index)
    project.write(notes / "builds.md", "---\nname: Builds\ntype: project\n---\nBuild with make.\n")
    project.write(notes / "unlisted.md", "Logs are JSON.\n")
    project.write(notes.parent / "out.md", "Not to be read.\n")
    assert project.ok("import", notes / "MEMORY.md")["added"] == 4
    found = memories(project)
    assert found["Build with make."]["subject"] == "Builds"
    assert {m["source"] for m in found.values()} == {"MEMORY.md", "builds.md", "unlisted.md"}


@pytest.mark.posix
def test_a_folder_gives_up_nothing_private_vendored_or_outside(project, tmp_path):
    project.write(".gitignore", "CLAUDE.local.md\nprivate.md\n")
    project.write("CLAUDE.md", "@docs/style.md\n\n@private.md\n\n@../outside.md\n")
    project.write("docs/style.md", "Use tabs.\n")
    for path in ("CLAUDE.local.md", "private.md", "node_modules/x/AGENTS.md", "../outside.md"):
        project.write(path, "Not to be read.\n")
    (project.root / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    project.ok("import", ".")
    assert list(memories(project)) == ["Use tabs."]
    assert project.ok("import", "CLAUDE.local.md")["added"] == 1


def test_a_skill_is_one_procedural_memory(project):
    path = ".claude/skills/release/SKILL.md"
    project.write(path, "---\nname: release\ndescription: Cut a release.\n---\n# Steps\n- Tag.\n")
    project.write(".claude/skills/memory-cli/SKILL.md", "---\nname: memory-cli\n---\nOurs.\n")
    result = project.ok("import", ".claude")
    assert (result["added"], result["files"]) == (1, [path])
    assert project.ok("import", ".claude/skills/memory-cli/SKILL.md")["added"] == 0
    memory = project.load("memories/skill-release.json")
    assert (memory["kind"], memory["tags"]) == ("procedural", ["skill"])
    assert memory["content"] == "Cut a release.\n\n# Steps\n- Tag."
    project.write(path, "Another text.\n")
    assert project.ok("import", path)["updated"] == 1
    project.write("other/release/SKILL.md", "A third text.\n")
    assert project.ok("import", "other")["warnings"][0]["code"] == "exists"
    assert project.load("memories/skill-release.json")["content"] == "Another text."


RECORDS = [
    {"id": "lunch", "content": "Lunch is at noon.", "priority": 80, "queries": ["lunch"]},
    {"id": 7, "memory": "Logs are JSON.", "tags": ["ops"], "metadata": None},
    "Tabs are banned.",
]


@pytest.mark.parametrize(
    "data", [RECORDS, {"memories": RECORDS}, "".join(f"{json.dumps(r)}\n" for r in RECORDS)]
)
def test_json_keeps_its_fields_and_its_own_tests(project, data):
    project.write("export.json", data)
    assert project.ok("import", "export.json")["added"] == 3
    assert project.load("memories/7.json")["tags"] == ["ops"]
    assert project.ok("test")["total"] == 1
    assert project.ok("import", "-", stdin=data)["skipped"] == 3


def test_what_is_refused_does_not_hold_up_the_rest(project):
    project.write("a.md", "- Use postgres://app:s3cr3tpw9@db/x here.\n- Lunch is at noon.\n")
    project.write("b.jsonl", '{"id": "../x", "content": "Out."}\n{"title": "x"}\n4\n')
    project.write("c.md", b"Fine.\ncaf\xe9\n")
    run = project.run("import", "a.md", "b.jsonl", "c.md")
    assert (run.code, list(memories(project))) == (1, ["Lunch is at noon."])
    assert [(r["source"], r["place"], r.get("error")) for r in run.json["results"]] == [
        ("c.md", 2, "parse_failure"),
        ("a.md", 1, "secret"),
        *(("b.jsonl", place, "invalid") for place in (1, 2, 3)),
        ("a.md", 2, None),
    ]
    assert "s3cr3tpw9" not in run.out


def test_a_contradiction_is_imported_with_a_warning(project):
    project.write("AGENTS.md", "- Deploys go out on Tuesday.\n- Deploys go out on Friday.\n")
    result = project.ok("import", "AGENTS.md")
    assert (result["added"], result["warnings"][0]["code"]) == (2, "conflict")
    assert "--supersedes" not in result["warnings"][0]["message"]


def test_a_transcript_becomes_episodes_that_are_not_committed_unasked(project):
    turns = [{"role": "user", "content": "Move the demo."}, {"role": "assistant", "content": "OK."}]
    project.write("chat.json", turns)
    project.write("AGENTS.md", f"Send this:\n\n```json\n{json.dumps(turns)}\n```\n")
    project.configure(git={"auto_commit": True})
    project.commit()
    result = project.ok("import", "chat.json", "AGENTS.md")
    assert (result["added"], result["transcripts"][0]["added"]) == (3, 2)
    assert "--user" in result["note"]
    assert memories(project)["OK."]["kind"] == "episodic"
    assert project.git("status", "--porcelain", "-uall").count("memories/turn-") == 2
    assert project.ok("import", "-", stdin=turns)["skipped"] == 2


def test_a_dry_run_or_a_wrong_path_writes_nothing(project):
    project.write("AGENTS.md", AGENTS)
    before = project.files()
    assert project.ok("import", "AGENTS.md", "--dry-run")["added"] == 4
    assert project.fails("import", "AGENTS.md", "typo.md")["error"] == "unreadable_file"
    assert project.fails("import", "concepts")["error"] == "nothing_to_import"
    assert project.files() == before
    assert project.ok("import", "AGENTS.md", "--commit")["commit"]


def test_an_include_is_followed_outside_code_and_is_no_memory(project):
    fenced = "Include a file so:\n\n```\n@docs/a.md\n```"
    project.write("CLAUDE.md", f"See @README for an overview.\n\n- @docs/b.md\n\n{fenced}\n")
    project.write("README", "The service bills monthly.\n")
    project.write("docs/a.md", "Not to be read.\n")
    project.write("docs/b.md", "Use tabs.\n")
    project.ok("import", "CLAUDE.md")
    assert set(memories(project)) == {fenced, "The service bills monthly.", "Use tabs."}


def test_a_note_about_the_user_is_kept_out_of_a_teams_store(project):
    project.write("memory/MEMORY.md", "- [Role](role.md) — who it is\n")
    project.write("memory/role.md", "---\ntype: user\n---\nThe user writes Go.\n")
    result = project.ok("import", "memory/MEMORY.md")
    assert (result["added"], result["warnings"][0]["code"]) == (0, "personal")
    assert project.ok("import", "memory/MEMORY.md", "--user")["added"] == 1


def test_a_pointer_is_no_memory_though_a_fenced_one_follows(project):
    project.write("README", "The service sells tickets.")
    project.write("docs/a.md", "Only an example.")
    project.write("CLAUDE.md", "See @README for an overview.\n\n```\n@docs/a.md\n```\n")
    assert [each["source"] for each in project.ok("import", "CLAUDE.md")["results"]] == ["README"]


@pytest.mark.parametrize(
    ("text", "is_followed"),
    [
        ("**@docs/a\\ b.md**", True),
        ("- Guides\n\n    - @docs/a\\ b.md", True),
        ("<!-- @docs/a\\ b.md -->", False),
        ("Include a file so:\n\n    @docs/a\\ b.md", False),
    ],
)
def test_other_ways_to_write_or_quote_an_include(project, text, is_followed):
    project.write("CLAUDE.md", text)
    project.write("docs/a b.md", "Use tabs.\n")
    project.ok("import", "CLAUDE.md")
    assert ("Use tabs." in memories(project)) == is_followed
    assert not any(content.startswith("**@") for content in memories(project))


def test_a_page_about_agents_is_imported_only_if_named(project):
    project.write("agents.md", "Use tabs.\n")
    project.write("docs/agents.md", "The product has three agents.\n")
    project.ok("import", ".")
    assert set(memories(project)) == {"Use tabs."}
    assert project.ok("import", "docs/agents.md")["added"] == 1


@pytest.mark.parametrize("rules", [".roo/rules", ".kilocode/rules"])
def test_rules_of_clines_forks_speak_for_their_folder(project, rules):
    project.write(f"web/{rules}/style.md", "Use tabs.\n")
    project.ok("import", ".")
    assert memories(project)["Use tabs."]["applies_to"] == ["web/**"]
