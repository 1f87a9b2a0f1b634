import pytest

from tests.project import warning_codes
from tests.support.unlinked import TYPED

pytestmark = pytest.mark.usefixtures("unlinked")


@pytest.mark.parametrize("source", ["a", "concepts/guide", "concepts/plain"])
@pytest.mark.parametrize("target", ["b", "concepts/other"])
def test_link_then_unlink_leaves_every_byte(project, wiki, source, target):
    wiki.write({"other": "Other"})
    before = project.files()
    flags = ("--relation", "caused", "--note", "see: #1, [x]")
    assert project.ok("link", source, target, *flags, "--dry-run")["dry_run"]
    assert project.files() == before
    assert project.ok("link", source, target, *flags)["status"] == "linked"
    assert project.ok("link", source, target, *flags[:2])["status"] == "unchanged"
    assert project.ok("trace", target)["edges"] == [
        {"from": source, "to": target, "relation": "caused", "note": "see: #1, [x]"}
    ]
    assert project.ok("unlink", source, target)["status"] == "unlinked"
    assert project.files() == before


def test_link_adds_only_its_lines(project, wiki):
    project.ok("link", "guide", "concepts/plain.md")
    assert wiki.read("guide") == TYPED.replace("30\r\n", "30\r\nedges:\r\n  - plain\r\n")


@pytest.mark.parametrize("source", ["a", "guide"])
def test_relations_are_separate_edges_and_a_note_is_replaced(project, source):
    for relation, note in (("caused", "one"), ("supports", "two"), ("supports", "three")):
        project.ok("link", source, "b", "--relation", relation, "--note", note)
    project.ok("unlink", source, "b", "--relation", "caused")
    assert [edge["note"] for edge in project.ok("trace", "b")["edges"]] == ["three"]


def test_a_page_links_to_a_memory_that_shares_a_name_with_a_page(project, wiki):
    wiki.write({"ops/a": "A page"})
    project.ok("link", "guide", "a")
    assert wiki.edges() == {("guide", "a")}


def test_refusals_write_nothing(project, wiki):
    wiki.write({"broken": "---\ntitle: Fix: it\n---\n", "prose": "\nSee [[a]]."})
    project.ok("link", "a", "b")
    before = project.files()
    assert project.fails("link", "a", "nowhere")["error"] == "not_found"
    assert project.fails("link", "a", "a", code=2)["error"] == "usage"
    assert "derived_from" in project.fails("link", "a", "b", "--relation", "x", code=2)["message"]
    assert "broken.md:2" in project.fails("link", "broken", "a")["message"]
    assert "prose.md:2" in project.fails("unlink", "prose", "a")["message"]
    assert "other way" in project.fails("unlink", "b", "a")["message"]
    assert project.files() == before


def test_unlink_removes_an_edge_to_what_is_gone(project, wiki):
    project.memory("e", "Fact e.", edges="gone")
    wiki.write({"p": "---\nlinks:\n  - gone — why\n  - a — stays\n---\n"})
    project.ok("unlink", "e", "gone")
    project.ok("unlink", "p", "concepts/gone")
    assert "edges" not in project.load("memories/e.json")
    assert wiki.read("p") == "---\nlinks:\n  - a — stays\n---\n"


def test_unlink_says_when_the_text_still_links(project, wiki):
    wiki.write({"p": "---\nedges: [a]\n---\n[[a]]"})
    assert warning_codes(project.ok("unlink", "p", "a")) == ["link_in_text"]
