"""`validate` on the work tree and on a commit."""

import pytest

TOKEN = "ghp_" + "a1B2c3D4e5" * 4

MARKERS = "<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n"

REVIEW = {
    "id": "a-1",
    "memory_id": "a",
    "kind": "correction",
    "base": "0",
    "proposed": {"content": "New."},
    "reasons": [],
    "status": "pending",
}


def memory(id, **fields):
    return {"id": id, "priority": 60, "content": f"The fact called {id}.", **fields}


def found(project, *flags, code):
    report = project.fails("validate", *flags, code=code)
    assert report["ok"] == (code == 0)
    return [(p["code"], p["path"], p["line"]) for p in report["problems"]]


def test_a_sound_store_has_its_counts_and_no_problem(project):
    project.write("concepts/a.md", "[[b]] [[fact]] ![[plot.png]] [x](https://example.com)\n")
    project.write("concepts/b.md", "[a](a.md) and [the code](../src/app.py)\n")
    project.write("src/app.py", "")
    project.memory("fact", "A fact.", edges=[{"to": "concepts/b", "relation": "supports"}])
    before = project.files()
    expected = {"ok": True, "page_count": 2, "edge_count": 4, "problems": []}
    assert project.ok("validate", "--strict") == expected
    assert project.files() == before


@pytest.mark.parametrize(
    ("path", "content", "code", "line"),
    [
        ("concepts/a.md", "Text\n\n[[nowhere]]\n", "dangling_link", 3),
        ("memories/a.json", memory("a", edges=["gone"]), "dangling_link", 6),
        ("concepts/a.md", "word " * 1001, "oversized_page", 1),
        ("concepts/a.md", "---\ntitle: Fix: retry\n---\nText\n", "parse_failure", 2),
        ("memories/a.json", "{", "parse_failure", 1),
        ("test-cases/a.json", "", "parse_failure", 1),
        ("reviews/a.json", "[", "parse_failure", 1),
        ("profile/USER.md", b"- a\n- caf\xe9\n", "parse_failure", 2),
        ("memory.config.json", "{", "parse_failure", 1),
        ("memories/a.json", memory("a", priority="high"), "schema", 3),
        ("memory.config.json", {"format": 1, "search": {"limit": "many"}}, "schema", 1),
        ("reviews/a.json", REVIEW | {"status": "maybe"}, "schema", 1),
        ("test-cases/a.json", {"memory_id": "a", "queries": ["q"]}, "orphan_test", 2),
        ("memories/a.json", "{\n" + MARKERS + "}", "conflict_markers", 2),
        ("concepts/a.md", "Text\n\n" + MARKERS, "conflict_markers", 3),
        ("profile/USER.md", MARKERS, "conflict_markers", 1),
        ("profile/ASSISTANT.md", "- a line\n" * 300, "over_budget", 1),
        ("concepts/a.md", f"Text\n{TOKEN}\n", "secret", 2),
        ("memories/a.json", memory("a", content=f"Use\n{TOKEN}"), "secret", 4),
        ("profile/USER.md", f"- {TOKEN}\n".encode("utf-16"), "secret", 1),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_errors(project, path, content, code, line):
    project.write(path, content)
    assert found(project, code=1) == [(code, path, line)]


def test_the_schema_catches_what_the_reader_lets_pass(project):
    project.write("a.py", "")
    project.memory("a", "A fact.", citations=[{"path": "a.py", "lines": "top"}])
    assert found(project, code=1) == [("schema", "memories/a.json", 1)]


def test_the_test_of_an_unreadable_memory_is_no_orphan(project):
    project.memory("a", "A fact.", ["fact"])
    project.write("memories/a.json", "{")
    assert found(project, code=1) == [("parse_failure", "memories/a.json", 1)]


def test_a_secret_is_never_echoed(project):
    project.write("concepts/a.md", f"[[{TOKEN}]]\n")
    assert TOKEN not in project.run("validate").out + project.text("validate")


@pytest.mark.parametrize("other_id", ["a", "A"])
def test_both_holders_of_an_id_are_reported(project, other_id):
    project.memory("a", "One fact.")
    project.write("memories/copy.json", memory(other_id))
    assert found(project, code=1) == [
        ("duplicate_id", "memories/a.json", 2),
        ("duplicate_id", "memories/copy.json", 2),
    ]


def test_rules_warn_near_their_budget_and_fail_over_it(project):
    project.memory("rule", "Never push to main. " * 2, ["push to main"], pinned=True)
    project.configure(rules={"budget_tokens": 11})
    assert found(project, code=0) == [("rules_budget", "memory.config.json", 1)]
    project.configure(rules={"budget_tokens": 9})
    assert found(project, code=1) == [("over_budget", "memory.config.json", 1)]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (
            {"concepts/x/b.md": "X", "concepts/y/b.md": "Y", "concepts/a.md": "[[b]]"},
            "ambiguous_link",
        ),
        ({"concepts/a.md": "[[b#Nope]]", "concepts/b.md": "# B\n"}, "missing_heading"),
        ({"memories/a.json": memory("a", priority=70)}, "untested"),
        ({"memories/a.json": memory("a", keyword=["x"])}, "unknown_field"),
        ({"memories/a.json": memory("a", citations=["src/gone.py"])}, "stale_citation"),
        ({"reviews/a-1.json": REVIEW}, "orphan_review"),
        ({f"memories/{i}.json": memory(i, content="Same text.") for i in "ab"}, "conflict"),
    ],
)
def test_warnings_fail_only_under_strict(project, files, code):
    for path, content in files.items():
        project.write(path, content)
    assert [problem[0] for problem in found(project, code=0)] == [code]
    assert found(project, "--strict", code=1)


def test_a_cycle_of_supersedes_is_shown_in_order(project):
    for source, target in ("ab", "bc", "ca", "da"):
        edges = [{"to": target, "relation": "supersedes"}]
        project.write(f"memories/{source}.json", memory(source, edges=edges, status="retired"))
    problems = project.ok("validate")["problems"]
    assert [(p["code"], p["path"][9]) for p in problems] == [("supersedes_cycle", i) for i in "abc"]
    assert "a → b → c → a" in problems[0]["message"]


def test_conflicts_are_looked_for_only_in_changed_or_named_memories(project):
    project.memory("a", "Deploys go out on Tuesday.")
    project.commit()
    project.memory("b", "Deploys go out on Friday.")
    assert found(project, code=0) == [("conflict", "memories/b.json", 4)]
    project.commit()
    assert found(project, code=0) == []
    assert found(project, "memories/a.json", code=0) == [("conflict", "memories/a.json", 4)]
    assert found(project, "--at", "HEAD", code=0) == [("conflict", "memories/b.json", 4)]


def test_severity_is_set_by_code(project):
    project.write("concepts/a.md", "[[nowhere]]\n")
    project.memory("a", "A fact.", priority=80)
    project.configure(validate={"severity": {"dangling_link": "off", "untested": "error"}})
    assert found(project, code=1) == [("untested", "memories/a.json", 1)]
    project.configure(validate={"severity": {"dangling_link": "warning", "untestd": "off"}})
    assert len(found(project, code=0)) == 3
    assert "Did you mean 'untested'?" in project.text("validate")


def test_paths_narrow_the_report(folder):
    folder.write("README.md", "[[nowhere]]")
    folder.ok("init")
    folder.write(".memory/concepts/ops/bad.md", "[[nowhere]]\n")
    folder.write(".memory/concepts/good.md", "[[bad]]\n")
    assert found(folder, ".memory/concepts/good.md", code=0) == []
    for path in (".memory/concepts/ops/bad.md", "concepts/ops", ".", folder.root / ".memory"):
        assert found(folder, path, code=1) == [("dangling_link", ".memory/concepts/ops/bad.md", 1)]
    assert folder.ok("validate", "README.md")["warnings"][0]["code"] == "not_in_store"
    assert folder.fails("validate", "typo.md")["error"] == "not_found"


def test_at_judges_a_commit(project):
    project.write("concepts/a.md", "[[b]]\n")
    broken = project.commit()
    project.write("concepts/b.md", "B\n")
    assert found(project, code=0) == []
    assert found(project, "--at", broken, code=1) == [("dangling_link", "concepts/a.md", 1)]
    project.fails("validate", "--at", broken, "--staged", code=2)


def test_text_gives_the_place_and_the_nearest_target(project):
    project.write("concepts/deploy-guide.md", "Text\n")
    project.write("concepts/a.md", "\n[[deploy-giude]]\n")
    first = project.text("validate").splitlines()[0]
    assert first.startswith("concepts/a.md:2: ")
    assert "'deploy-guide'" in first


def test_a_cut_list_keeps_its_errors(project):
    project.memory("a", "A fact.", priority=80)
    project.write("test-cases/z.json", "{")
    report = project.fails("validate", "--limit", 1)
    assert (report["problems"][0]["code"], report["omitted"]) == ("parse_failure", 1)


def test_a_reference_store_outside_git_only_warns_of_an_orphan_test(folder):
    folder.write("memories/other-name.json", memory("a", kind="whatever"))
    folder.write("test-cases/b.json", {"memory_id": "b", "queries": ["q"]})
    assert found(folder, code=0) == [("orphan_test", "test-cases/b.json", 2)]
    assert folder.fails("validate", "--staged")["error"] == "not_a_repository"
