import json
import signal

import pytest

from memory_cli.commands._output import Output
from memory_cli.importing.ingest import BATCH, ingest_manifest
from memory_cli.results import Refused
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace
from tests.project import Project, warning_codes

PAGES = {
    "Café Zürich.md": b"\xef\xbb\xbf---\r\nv: 3.10\r\n---\r\nSee [[Deploy Guide]]  \r\n",
    "ops/deploy-guide.md": b"# Deploy\nNo final newline",
    "empty.md": b"",
}


@pytest.fixture
def vault(tmp_path):
    source = Project(tmp_path / "vault")
    for path, data in {**PAGES, ".obsidian/x.md": b"x", "plot.png": b"x"}.items():
        source.write(path, data)
    return source


def pages_of(project):
    files = project.files().items()
    return {p.removeprefix("concepts/"): data for p, data in files if p.endswith(".md")}


def manifest(**pages):
    return [{"slug": slug, "content": content} for slug, content in pages.items()]


def test_a_folder_arrives_byte_for_byte_and_once(project, vault):
    assert project.ok("ingest", "--dir", vault.root, "--dry-run")["written"] == 3
    assert pages_of(project) == {}
    result = project.ok("ingest", "--dir", vault.root)
    assert [(r["action"], r["warnings"]) for r in result["results"]] == [("written", [])] * 3
    assert warning_codes(result) == ["not_markdown"]
    assert pages_of(project) == PAGES
    again = project.ok("ingest", "--dir", vault.root)
    assert (again["written"], again["skipped"], again["invalid"]) == (0, 3, 0)


@pytest.mark.posix
def test_links_in_the_source_folder_are_not_followed(project, vault):
    private = project.write("../private.md", "Private")
    (vault.root / "linked.md").symlink_to(private)
    (vault.root / "loop").symlink_to(vault.root)
    assert project.fails("ingest", "--dir", vault.root)["invalid"] == 1
    assert pages_of(project) == PAGES


def test_the_store_does_not_ingest_itself(project):
    project.write("note.md", "Note")
    for _ in range(2):
        project.ok("ingest", "--dir", ".")
    assert not (project.root / "concepts/concepts").exists()


@pytest.mark.parametrize(
    ("item", "said"),
    [
        ({"slug": "../x", "content": "x"}, "leads out"),
        ({"slug": "/abs", "content": "x"}, "leads out"),
        ({"slug": "a\\b", "content": "x"}, "character"),
        ({"slug": ".git/x", "content": "x"}, "dot"),
        ({"slug": "con", "content": "x"}, "Windows"),
        ({"slug": "FIRST", "content": "x"}, "came earlier"),
        ({"slug": "THERE", "content": "x"}, "only in case"),
        ({"slug": "first.md/x", "content": "x"}, "is a file"),
        ({"slug": "x"}, '"content"'),
        ("x", '"slug"'),
        ({"slug": "x", "content": "---\ntitle: a: b\n---\n"}, "Line 2"),
        ({"slug": "x", "content": "postgres://app:" + "s3cr3tpw9@db/x"}, "--allow secret"),
    ],
)
def test_an_invalid_page_holds_up_no_other(project, wiki, item, said):
    wiki.write({"there": "0"})
    result = project.fails("ingest", stdin=[*manifest(first="1"), item, *manifest(last="2")])
    assert [page["action"] for page in result["results"]] == ["written", "invalid", "written"]
    assert said in result["results"][1]["message"]
    assert result["results"][1]["error"] in ("invalid", "secret")
    assert "s3cr3tpw9" not in json.dumps(result)
    assert pages_of(project) == {"there.md": b"0", "first.md": b"1", "last.md": b"2"}


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_length_and_dangling_links_only_warn(project, flags):
    project.write("pages.json", manifest(a="[[b]] [[nowhere]]", b="word " * 2000))
    results = project.ok("ingest", "--file", "pages.json", *flags)["results"]
    codes = [warning_codes(page) for page in results]
    assert codes == [["dangling_link"], ["oversized_page"]]


def test_the_text_view_warns_once_of_all_long_pages(project):
    project.write("pages.json", manifest(a="[[nowhere]]", b="word " * 2000, c="more " * 2000))
    shown = project.text("ingest", "--file", "pages.json")
    assert "concepts/b.md" not in shown and "concepts/c.md" not in shown
    assert "[[nowhere]]" in shown and shown.count("2 pages are longer than pages.max_chars") == 1


def test_overwriting_saves_a_way_back(project, wiki):
    wiki.write({"a": "Old"})
    assert "checkpoint" not in project.ok("ingest", "--overwrite", stdin=manifest(a="Old", b="B"))
    result = project.ok("ingest", "--overwrite", stdin=manifest(a="New"))
    assert wiki.read("a") == "New"
    project.ok("checkpoint", "restore", result["checkpoint"])
    assert wiki.read("a") == "Old"


def test_overwriting_without_git_needs_consent(folder):
    folder.ok("init", "--no-git")
    folder.write("concepts/a.md", "Old")
    pages = manifest(b="B", a="New")
    assert "--no-checkpoint" in folder.fails("ingest", "--overwrite", stdin=pages)["message"]
    assert pages_of(folder) == {"a.md": b"Old"}
    assert folder.ok("ingest", "--overwrite", "--no-checkpoint", stdin=pages)["written"] == 2


def test_a_link_may_have_a_no_break_space(project):
    pages = manifest(a="[[Deploy\xa0Guide]]", deploy_guide="B")
    assert project.ok("ingest", stdin=pages)["results"][0]["warnings"] == []


def test_ctrl_c_exits_130_and_says_how_far_it_came(project, monkeypatch):
    # A job that was started in the background inherits an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def press_ctrl_c(_, step, *__):
        if step == "Writing pages":
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Output, "progress", press_ctrl_c)
    pages = manifest(**{f"p{number}": f"Page {number}" for number in range(BATCH + 20)})
    stopped = project.fails("ingest", stdin=pages, code=130)
    assert (stopped["error"], stopped["written"]) == ("interrupted", BATCH)
    assert len(pages_of(project)) == BATCH


def test_an_interrupted_run_carries_on_into_one_commit(project):
    pages = manifest(**{f"p{number}": f"Page {number}" for number in range(BATCH + 20)})

    def press_ctrl_c(step, *_):
        if step == "Writing pages":
            raise KeyboardInterrupt

    project.commit()
    with pytest.raises(Refused, match="again to carry on"):
        ingest_manifest(Workspace(project.root, progress=press_ctrl_c), pages, WriteOptions())
    result = project.ok("ingest", "--commit", stdin=pages)
    assert (result["skipped"], result["written"]) == (BATCH, 20)
    assert project.git("status", "--porcelain") == ""
    assert project.git("rev-list", "--count", "HEAD") == "2"
