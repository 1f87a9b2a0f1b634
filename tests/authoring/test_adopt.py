import pytest

from tests.project import warning_codes

GUIDE = "# Guide\nIntro [[unwritten]]\n\n## Rollback\nRevert the release tag.\n"


@pytest.mark.parametrize(("pages", "slug"), [("docs", "ops/guide"), (".", "docs/ops/guide")])
def test_a_folder_is_adopted_where_it_is(folder, pages, slug):
    folder.write("docs/ops/guide.md", GUIDE)
    folder.write("docs/.obsidian/hidden.md", "Hidden")
    before = folder.files()
    assert folder.ok("init", "--pages", pages, "--dry-run")["dry_run"]
    assert folder.files() == before
    assert folder.ok("init", "--pages", pages)["page_count"] == 1
    assert before.items() <= folder.files().items()
    [hit] = folder.ok("search", "revert")["matches"]
    assert (hit["id"], hit["type"]) == (f"concepts/{slug}", "concept")
    assert (hit["path"], hit["heading"], hit["line"]) == ("docs/ops/guide.md", "Rollback", 4)
    assert [(p["code"], p["severity"]) for p in folder.ok("validate")["problems"]] == [
        ("dangling_link", "warning")
    ]


def test_adopted_pages_can_be_renamed(folder):
    folder.write("README.md", "Read me")
    folder.write("docs/a.md", "[r](../README.md) [b](../docs/b.md)")
    folder.write("docs/b.md", "B")
    folder.ok("init", "--pages", "docs")
    folder.ok("mv", "docs/a.md", "docs/sub/a.md")
    assert folder.read("docs/sub/a.md") == "[r](../../README.md) [b](../b.md)"


@pytest.mark.parametrize(
    ("pages", "error"),
    [("missing", "not_found"), ("..", "outside_repository"), (".git", "outside_repository")],
)
def test_a_wrong_folder_makes_no_store(folder, pages, error):
    folder.git("init")
    assert folder.fails("init", "--pages", pages)["error"] == error
    assert folder.files() == {}


def test_an_existing_store_keeps_its_settings_and_is_told_of_pages_left(project, wiki):
    wiki.write({"old": "Old"})
    project.write("docs/new.md", "New")
    project.configure(validate={"severity": {"dangling_link": "off"}})
    assert warning_codes(project.ok("init", "--pages", "docs")) == ["pages_left"]
    severity = project.load("memory.config.json")["validate"]["severity"]
    assert severity == {"dangling_link": "off", "oversized_page": "warning"}


def test_a_page_with_broken_frontmatter_is_found_with_a_warning(project, wiki):
    wiki.write({"fix": "---\ntitle: Fix: retry on timeout\n---\nUse exponential backoff."})
    result = project.ok("search", "backoff")
    assert [match["id"] for match in result["matches"]] == ["concepts/fix"]
    assert [(w["code"], w["line"]) for w in result["warnings"]] == [("parse_failure", 2)]


@pytest.mark.parametrize(
    "page",
    [
        "---\ntitle: Quorum\n---\nText.",
        "---\naliases: [Quorum]\n---\nText.",
        "Text.\n## Quorum\nMore.",
    ],
)
def test_titles_aliases_and_headings_outweigh_the_body(project, wiki, page):
    wiki.write({"z": page, "a": "Quorum text."})
    assert project.found("quorum") == ["concepts/z", "concepts/a"]


def test_a_test_case_applies_to_the_whole_page(project, wiki):
    wiki.write({"guide": GUIDE})
    case = {"memory_id": "concepts/guide", "queries": ["revert"], "must_include": ["Intro"]}
    project.write("test-cases/concepts/guide.json", case)
    assert project.ok("test")["failed"] == 0
    project.write("test-cases/concepts/guide.json", case | {"must_include": ["absent"]})
    assert project.fails("test")["failed"] == 1


def test_semantic_makes_no_store_without_a_model(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_CLI_MODEL_DIR", str(tmp_path / "no-model"))
    assert folder.ok("init", "--semantic", "--dry-run")["semantic"]
    assert folder.fails("init", "--semantic")["error"] == "model_unavailable"
    assert folder.files() == {}
