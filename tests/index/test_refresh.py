"""The files are the only truth: the index follows them, and never shows through."""

import os
import random
import shutil
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli import Store
from memory_cli.index import refresh
from tests.project import Project

WORDS = "cache queue deploy index branch token schema backup worker staging alert report".split()


def settle():
    """Let the files' times become old enough for the index to trust."""
    time.sleep(0.06)


def fill(project, count):
    chance = random.Random(1)
    for number in range(count):
        project.memory(f"m{number}", " ".join(chance.choices(WORDS, k=chance.randint(2, 9))))


def state_files(project):
    return [p for p in (project.root / ".git/memory-cli").rglob("entries*") if p.is_file()]


@pytest.fixture
def analysed(monkeypatch):
    """The paths whose bytes the index reads."""
    paths = []
    real = refresh._documents

    def spy(snapshot, area, wanted, *rest):
        paths.extend(wanted)
        return real(snapshot, area, wanted, *rest)

    monkeypatch.setattr(refresh, "_documents", spy)
    return paths


def test_deleted_file_and_other_branch_are_gone(project):
    project.memory("old", "The cache is cold.")
    project.commit()
    project.git("checkout", "-qb", "feature")
    project.memory("new", "The cache is warm.")
    project.commit()
    assert project.found("cache") == ["new", "old"]
    project.git("checkout", "-q", "main")
    assert project.found("cache") == ["old"]
    (project.root / "memories/old.json").unlink()
    assert project.found("cache") == []


@pytest.mark.parametrize("wait", [lambda: None, settle])
@pytest.mark.posix
def test_edit_that_keeps_size_and_time_is_seen(project, wait):
    project.memory("day", "Deploys are on Monday.")
    wait()
    assert project.found("Monday") == ["day"]
    file = project.root / "memories/day.json"
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"Monday", b"Friday"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (project.found("Friday"), project.found("Monday")) == (["day"], [])


def test_only_changed_files_are_read(project, analysed):
    fill(project, 400)
    project.commit()
    project.git("checkout", "-qb", "other")
    for number in range(20):
        project.memory(f"m{number}", "Something else entirely.")
    project.commit()
    settle()
    assert len(project.found("entirely", "--limit", 99)) == 20
    analysed.clear()
    project.found("cache")
    assert analysed == []
    project.git("checkout", "-q", "main")
    assert project.found("entirely") == []
    assert len(analysed) == 20


@pytest.mark.parametrize("content", ["{", "", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> b\n", "[1]"])
def test_broken_file_warns_search_and_fails_test(project, content):
    project.memory("good", "The cache is cold.", ["cache"])
    project.write("memories/bad.json", content)
    result = project.ok("search", "cache")
    assert [match["id"] for match in result["matches"]] == ["good"]
    assert [warning["path"] for warning in result["warnings"]] == ["memories/bad.json"]
    assert project.fails("test")["unreadable"] == 1


def test_broken_config_does_not_stop_search(project):
    project.memory("good", "The cache is cold.")
    project.write("memory.config.json", "{")
    assert project.ok("search", "cache")["warnings"][0]["path"] == "memory.config.json"
    assert project.fails("test")["unreadable"] == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[::-1]]
)
@pytest.mark.parametrize("suffix", [".segment", ".manifest"])
def test_damaged_index_is_rebuilt(project, damage, suffix):
    fill(project, 320)
    settle()
    expected = project.ok("search", "cache queue")
    (file,) = (path for path in state_files(project) if path.suffix == suffix)
    file.write_bytes(damage(file.read_bytes()))
    assert project.ok("search", "cache queue") == expected


def test_reading_leaves_the_work_tree_alone(project):
    project.memory("m", "The cache is cold.", ["cache"])
    before = project.files()
    for words in (["search", "cache"], ["list"], ["show", "m"], ["test"], ["bench"], ["reindex"]):
        project.ok(*words)
    assert project.files() == before


def test_unwritable_git_and_home_fall_back_without_rebuilding(
    project, analysed, private_environment, tmp_path, monkeypatch
):
    # Files in the way of the folders refuse a write even to root.
    shutil.rmtree(project.root / ".git/memory-cli", ignore_errors=True)
    for blocked in (
        project.root / ".git/memory-cli",
        *(private_environment / n for n in (".cache", "Library", "AppData")),
    ):
        blocked.write_text("")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    project.ok("add", "The cache is cold.", "--id", "m", "-q", "cache")
    settle()
    assert project.ok("test")["total"] == 1
    analysed.clear()
    assert project.found("cache") == ["m"]
    assert analysed == []


def test_committed_git_directory_is_not_used(folder):
    folder.ok("init", "--no-git")
    folder.memory("m", "The cache is cold.")
    folder.write("HEAD", "ref: refs/heads/main\n")
    folder.write("config", "[core]\nrepositoryformatversion = 0\nworktree = .\n")
    folder.write("objects/keep", "")
    folder.write("refs/keep", "")
    folder.write("memory-cli/store/entries.manifest", b"planted")
    before = folder.files()
    assert folder.found("cache") == ["m"]
    assert folder.fails("search", "cache", "--at", "HEAD")["error"] == "not_a_repository"
    assert folder.files() == before


def test_other_snapshots_leave_the_kept_index_alone(project):
    project.memory("day", "Deploys are on Monday.")
    project.commit()
    project.memory("day", "Deploys are on Friday.")
    settle()
    project.found("Friday")
    kept = {path: path.read_bytes() for path in state_files(project)}
    assert project.found("Monday", "--at", "HEAD") == ["day"]
    project.ok("add", "Lunch is at noon.", "-q", "lunch", "--dry-run")
    assert {path: path.read_bytes() for path in state_files(project)} == kept


_ids = st.integers(0, 11).map("m{}".format)

_texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)

_steps = st.one_of(
    st.tuples(st.sampled_from(["write", "page", "add", "update"]), _ids, _texts),
    st.tuples(st.sampled_from(["remove", "retire", "break", "link", "commit", "back"]), _ids, _ids),
    st.tuples(st.sampled_from(["switch", "mv", "delete"]), _ids, _ids),
)


def test_updated_index_ranks_as_a_rebuilt_one(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(refresh, "_FEW_FILES", 4)  # so that segments are written and replaced

    @settings(max_examples=20)
    @given(st.lists(st.tuples(_steps, st.booleans()), min_size=3, max_size=14))
    def check(steps):
        project = Project(tmp_path_factory.mktemp("store"))
        store = Store.init(project.root)
        fill(project, 8)
        project.commit()
        project.git("checkout", "-qb", "other")
        for (verb, id, text), waits in steps:
            {
                "write": lambda i, t: project.memory(i, t),
                "page": lambda i, t: project.write(
                    f"concepts/{i}.md", f"# {t}\n\n[[m1]]\n## B\n{t}"
                ),
                "add": lambda i, t: project.run("add", t, "--id", i, "--untested", "--force"),
                "update": lambda i, t: project.run("update", i, "--content", t, "--force"),
                "remove": lambda i, _: (project.root / f"memories/{i}.json").unlink(True),
                "retire": lambda i, _: project.run("retire", i),
                "break": lambda i, _: project.write(f"memories/{i}.json", "{"),
                "link": lambda i, other: project.run("link", i, other, "--relation", "related"),
                "mv": lambda i, other: project.run("mv", i, other),
                "delete": lambda i, _: project.run("delete", i, "--force"),
                "switch": lambda *_: (project.commit(), project.git("checkout", "-q", "-")),
                "commit": lambda *_: project.commit(),
                "back": lambda *_: project.git("checkout", "-q", "HEAD", "--", "."),
            }[verb](id, text)
            if waits:  # a file that is very new is read again whatever its stamp
                settle()
            store.search("cache", record=False)
        queries = ["cache queue", "deploy index branch", "tok", "shema backup", "worker alert"]
        updated = project.ok("search", *queries)
        project.ok("reindex")
        assert project.ok("search", *queries) == updated

    check()


def test_files_that_share_an_id_rank_as_in_a_rebuilt_index(project):
    for number in reversed(range(7)):
        project.memory(f"near{number}", "Beside.")
        edges = [{"to": f"near{number}", "relation": "related"}]
        twin = {"id": "twin", "priority": 60, "content": "Alpha.", "edges": edges}
        project.write(f"memories/twin{number}.json", twin)
        updated = project.found("alpha")
    project.ok("reindex")
    assert len(updated) > 1
    assert project.found("alpha") == updated
