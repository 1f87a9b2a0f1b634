import posixpath
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.store.change import WriteOptions, open_change
from memory_cli.store.reading import current
from memory_cli.store.review import base_digest, file_proposal, read_reviews
from memory_cli.store.workspace import Workspace
from tests.project import Project


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[ops/deploy#Steps|how]]", "[[run/ship it#Steps|how]]"),
        ("![[Deploy]] `[[Deploy]]`", "![[ship it]] `[[Deploy]]`"),
        ("[[concepts/ops/deploy]]", "[[concepts/run/ship it]]"),
        ("[[./ops/deploy.md]]", "[[./run/ship it.md]]"),
        ("[[Release]]", "[[Release]]"),
        ("[t](ops/deploy.md#steps 'T')", "[t](run/ship%20it.md#steps 'T')"),
        ("[t](<./ops/deploy>)", "[t](<./run/ship it>)"),
        ("[t](/ops/deploy.md)", "[t](/run/ship%20it.md)"),
        ("[t](/concepts/ops/deploy.md)", "[t](/concepts/run/ship%20it.md)"),
        ("[unused]: ops/deploy.md", "[unused]: run/ship%20it.md"),
        ('<a href="ops/deploy.html">', '<a href="run/ship%20it.html">'),
        (
            "---\nv: 3.10 # c\nedges: [ops/deploy]\n---",
            "---\nv: 3.10 # c\nedges: [run/ship it]\n---",
        ),
    ],
)
def test_each_link_keeps_its_manner(project, wiki, before, after):
    wiki.write({"ops/deploy": "---\naliases: Release\n---\n# Steps", "p": before})
    result = project.ok("mv", "concepts/ops/deploy", "concepts/run/ship it")
    assert wiki.read("p") == after
    assert result["updated"] == ["concepts/p.md"] * (before != after)
    assert wiki.faults() == []


def test_a_moved_page_keeps_its_own_links(project, wiki):
    project.write("src/app.py", "")
    text = (
        "# T\n[a]({0}other.md) ![i]({0}img/a%20b.png) [s]({0}../src/) [[other]] [[#T]] ![[b.png]]"
    )
    wiki.write({"p": text.format(""), "other": "Other"})
    project.ok("mv", "concepts/p.md", "concepts/deep/")
    assert wiki.read("deep/p") == text.format("../")
    assert not (project.root / "concepts/p.md").exists()


def test_the_new_name_captures_no_link(project, wiki):
    project.memory("notes", "A fact.")
    wiki.write({"a/setup": "A", "old": "B", "older": "C", "p": "[[setup]] [[notes]]"})
    project.ok("mv", "old", "setup")
    project.ok("mv", "older", "notes")
    assert wiki.read("p") == "[[a/setup]] [[memories/notes]]"


def test_a_memory_takes_its_edges_tests_and_reviews_along(project, wiki):
    project.memory("old", "Deploys go out on Tuesdays.", ["when are deploys"], custom=1)
    project.memory("other", "Lunch is at noon.", edges=["old"])
    project.memory("third", "The office is in Oslo.", ["office"], must_not_return=["old"])
    wiki.write({"p": "[[old|day]]"})
    with open_change(Workspace(project.root), WriteOptions()) as change:
        for entry in map(Corpus.of(change.before).require, ("old", "other")):
            file_proposal(change, entry, "correction", {"content": "Changed."}, ["why"])
        change.apply("Propose")
    project.ok("mv", "old", "new")
    assert not [path for path, data in project.files().items() if b'"old"' in data]
    assert project.load("memories/new.json")["custom"] == 1
    assert project.load("test-cases/new.json")["memory_id"] == "new"
    assert project.load("test-cases/third.json")["must_not_return"] == ["new"]
    assert wiki.edges() == {("other", "new"), ("p", "new")}
    assert project.ok("test")["failed"] == 0
    snapshot = wiki.snapshot()
    bases = {review.memory_id: review.base for review in read_reviews(snapshot)[0]}
    corpus = Corpus.of(snapshot)
    assert bases == {name: base_digest(snapshot, corpus.get(name)) for name in ("new", "other")}


def test_a_memory_that_cites_the_page_stays_current(project, wiki):
    wiki.write({"old": "Deploys go out on Tuesdays.\n"})
    project.ok(
        "add", "Tuesday is deploy day.", "--id", "m", "-q", "day", "--cite", "concepts/old.md"
    )
    project.memory("typed", "Another fact.", citations=["concepts/old.md:1", "concepts/older.md"])
    project.ok("mv", "old", "new")
    assert "stale" not in project.ok("show", "m")
    assert project.load("memories/typed.json")["citations"] == [
        "concepts/new.md:1",
        "concepts/older.md",
    ]


def test_a_page_takes_its_test_along_in_one_commit(project, wiki):
    wiki.write({"old": "---\ntitle: Fix: it\n---\nRetry on timeout."})
    project.write(
        "test-cases/concepts/old.json", {"memory_id": "concepts/old", "queries": ["retry"]}
    )
    project.memory("m", "A fact.", edges=[{"to": "concepts/old", "relation": "supports"}])
    project.commit()
    project.ok("mv", "old", "ops/New", "--commit")
    assert project.load("test-cases/concepts/ops/New.json")["memory_id"] == "concepts/ops/New"
    assert wiki.edges() == {("m", "ops/New")}
    assert project.git("status", "--porcelain") == ""
    assert project.ok("mv", "ops/New", "ops/new")["id"] == "concepts/ops/new"


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("p", "../x", "invalid"),
        ("p", "/abs/x", "invalid"),
        ("p", ".hidden/x", "invalid"),
        ("p", "a#b", "invalid"),
        ("p", "", "invalid"),
        ("p", "Q", "exists"),
        ("p", "p", "exists"),
        ("m", "concepts/m", "invalid"),
        ("m", "N", "exists"),
        ("m", "unreadable", "exists"),
        ("gone", "x", "not_found"),
    ],
)
def test_refusals_write_nothing(project, wiki, old, new, error):
    wiki.write({"p": "P", "q": "Q"})
    project.memory("m", "One.")
    project.memory("n", "Two.")
    project.write("memories/unreadable.json", "{")
    before = project.files()
    refusal = project.fails("mv", old, new)
    assert (refusal["error"], refusal["status"]) == (error, error)
    assert project.ok("mv", "p", "z", "--dry-run")["dry_run"]
    assert project.files() == before


slugs = st.builds(
    str.__add__, st.sampled_from(["", "d/", "d/e/", "f/"]), st.sampled_from(["a", "b c", "index"])
)


def links_between(source, target):
    relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
    name = target.rpartition("/")[2]
    folder = posixpath.dirname(relative) or "."
    return (
        f"[[{target}]] [[{name.upper()}]] [[./{relative}]] [t]({quote(relative)}.md) [t]({folder}/)"
    )


def targets(root):
    graph = Graph.of(current(Workspace(root)))
    return {
        (page.id, number): target.id
        for page in graph.corpus.entries()
        for number, link in enumerate(page.links)
        if (target := graph.resolver.among_entries(page, link).entry)
    }


@settings(max_examples=40)
@given(st.lists(slugs, min_size=2, max_size=5, unique=True))
def test_every_link_leads_where_it_did(names):
    new, *pages = names
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.write("memory.config.json", {"format": 1})
        for page in pages:
            project.write(f"concepts/{page}.md", " ".join(links_between(page, to) for to in pages))
        before = targets(project.root)
        project.ok("mv", pages[0], new)
        moved = {f"concepts/{pages[0]}": f"concepts/{new}"}
        wanted = {(moved.get(p, p), n): moved.get(to, to) for (p, n), to in before.items()}
        assert wanted.items() <= targets(project.root).items()


@pytest.mark.parametrize(
    ("where", "old", "new", "expected"),
    [
        ("concepts/ops", "a.md", "b.md", "concepts/ops/b"),
        ("concepts/ops", "./a.md", "../", "concepts/a"),
        ("src", "../concepts/ops/a.md", "../concepts/dev/", "concepts/dev/a"),
        ("src", "ops/a", "dev/b.md", "concepts/dev/b"),
        (".", "memories/fact.json", "memories/truth.json", "truth"),
    ],
)
def test_paths_are_taken_from_the_current_folder(project, where, old, new, expected):
    project.write("concepts/ops/a.md", "A page.")
    project.memory("fact", "A fact.")
    assert Project(project.root / where).ok("mv", old, new)["id"] == expected


def test_a_reason_after_a_hyphen_survives_a_name_with_a_space(project):
    project.write("concepts/a.md", "---\nlinks:\n  - b - why\n---\n# A\n")
    project.write("concepts/b.md", "# B\n")
    project.ok("mv", "b", "new name")
    links = project.ok("show", "a")["links"]
    assert links == [{"id": "concepts/new name", "relation": "related", "note": "why"}]
