"""Writers, readers, editors and git get in each other's way, at chosen moments."""

import errno
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Timer

import pytest

from memory_cli import Refused, Store
from memory_cli.git import refs
from memory_cli.index import refresh
from memory_cli.store import checkpoint, journal, lock, work_tree
from memory_cli.store.change import WriteOptions, open_change
from memory_cli.store.reading import current, read
from memory_cli.store.workspace import Workspace
from tests.project import Project


def once_before(monkeypatch, module, name, interference):
    real = getattr(module, name)

    def interfered(*arguments, **keywords):
        monkeypatch.setattr(module, name, real)
        interference()
        return real(*arguments, **keywords)

    monkeypatch.setattr(module, name, interfered)


def fail_with(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def cut_short(project, monkeypatch, *words):
    """Run a writer that gets as far as its journal."""
    once_before(monkeypatch, journal, "_put_in_place", fail_with(errno.EIO))
    assert "next write finishes" in project.fails(*words)["message"]


def test_twenty_processes_each_update_another_field(project):
    project.memory("m", "A fact.")
    with ThreadPoolExecutor(20) as pool:
        runs = pool.map(
            lambda n: project.spawn("update", "m", "--file", "-", stdin={f"f{n}": n}), range(20)
        )
    assert {run.code for run in runs} == {0}
    assert [project.load("memories/m.json")[f"f{n}"] for n in range(20)] == list(range(20))


def test_lock_times_out_and_names_its_holder(project):
    with open_change(Workspace(project.root), WriteOptions()):
        run = project.spawn("add", "A fact.", "--untested", env={"MEMORY_CLI_LOCK_TIMEOUT": "0.1"})
        assert project.git("status", "--porcelain", "-uall").count(".write") == 0
    assert (run.json["error"], f"process {os.getpid()}" in run.json["message"]) == ("locked", True)


@pytest.mark.parametrize(
    "last_read",
    [
        lambda snapshot: snapshot.read("test-cases/m.json"),
        lambda snapshot: list(snapshot.read_many(["test-cases/m.json"])),
        lambda snapshot: snapshot.case_files(),
    ],
)
@pytest.mark.parametrize("refuses", [False, True])
def test_reader_starts_again_when_a_writer_gets_between_its_reads(project, last_read, refuses):
    def work(snapshot):
        has_memory = bool(snapshot.entry_files())
        if not has_memory:
            project.ok("add", "A fact.", "--id", "m", "-q", "fact")
        has_test = bool(last_read(snapshot))
        if refuses and not has_memory:
            raise Refused("not_found", "The test has no memory.")
        return has_memory, has_test

    assert read(Workspace(project.root), work) == (True, True)


def test_reader_that_has_read_all_it_needs_is_not_started_again(project):
    def work(snapshot):
        config = snapshot.read("memory.config.json")
        return config and project.ok("add", "A fact.", "--id", "m", "--untested")["status"]

    assert read(Workspace(project.root), work) == "added"


def test_reader_that_may_not_take_the_lock_outlasts_busy_writers(project, monkeypatch):
    monkeypatch.setattr(lock, "_acquire", fail_with(errno.EROFS))
    disturbances = list(range(25))

    def work(snapshot):
        if disturbances:
            os.utime(project.root, (disturbances.pop(),) * 2)
        return snapshot.read("memory.config.json")

    assert read(Workspace(project.root), work)


def test_writer_waits_for_a_reader_that_has_the_file_open(project, monkeypatch):
    """Only Windows makes it wait."""
    project.memory("m", "Old.")
    with (project.root / "memories/m.json").open("rb") as reader:
        once_before(monkeypatch, journal, "_put_in_place", Timer(0.1, reader.close).start)
        project.ok("update", "m", "--content", "New.")
    assert project.load("memories/m.json")["content"] == "New."


def test_hand_edit_during_a_write_is_not_overwritten(project):
    project.memory("m", "Old.")
    with open_change(Workspace(project.root), WriteOptions()) as change:
        change.write_json("memories/m.json", change.read_json("memories/m.json") | {"priority": 1})
        project.memory("m", "Mine.")
        with pytest.raises(Refused, match=r"memories/m\.json was changed"):
            change.apply("Lower m")
    assert project.load("memories/m.json") == {"id": "m", "priority": 60, "content": "Mine."}


def test_hand_edit_that_the_checkpoint_missed_is_not_deleted(project, monkeypatch):
    project.memory("m", "Old.")
    once_before(monkeypatch, refs, "save_files", lambda: project.memory("m", "Mine."))
    assert project.fails("delete", "m", "--force")["error"] == "changed_meanwhile"
    assert project.load("memories/m.json")["content"] == "Mine."


def test_journal_does_not_bring_back_a_file_that_was_removed_since(project, monkeypatch):
    project.memory("m", "The cache is cold.")
    cut_short(project, monkeypatch, "update", "m", "--priority", 80)
    (project.root / "memories/m.json").unlink()
    assert project.found("cache") == []
    project.ok("add", "A fact.", "--untested")
    assert not (project.root / "memories/m.json").exists()


def test_failure_to_finish_an_earlier_change_does_not_promise_this_one(project, monkeypatch):
    cut_short(project, monkeypatch, "add", "A fact.", "--untested")
    once_before(monkeypatch, journal, "_put_in_place", fail_with(errno.EIO))
    assert "Nothing was changed" in project.fails("add", "Zebras graze.", "--untested")["message"]


def test_change_that_needs_one_name_for_a_file_and_a_folder_writes_nothing(project):
    before = project.files()
    pages = [{"slug": slug, "content": "Text."} for slug in ("first", "a.md/b", "a")]
    assert project.fails("ingest", "--file", "-", stdin=pages)["error"] == "unsafe_path"
    assert project.files() == before
    project.ok("ingest", "--file", "-", stdin=pages[:2])


@pytest.mark.posix
def test_git_clean_under_a_writer_does_not_make_it_deny_its_change(project):
    with open_change(Workspace(project.root), WriteOptions()) as change:
        change.write("concepts/a.md", b"Text.\n")
        change.apply("Add a")
        shutil.rmtree(project.root / ".write")
    assert project.found("text") == ["concepts/a"]


@pytest.fixture
def case_is_ignored(monkeypatch):
    """Reads find a file by its name in any case, as they do on macOS and Windows."""
    real = work_tree._read_file

    def read_file(path):
        wanted = Path(path)
        same = (
            file for file in wanted.parent.iterdir() if file.name.lower() == wanted.name.lower()
        )
        return real(str(next(same, wanted)))

    monkeypatch.setattr(work_tree, "_read_file", read_file)


@pytest.mark.parametrize("dies", [None, "before the removal", "after the removal"])
def test_rename_that_only_changes_case_keeps_the_page(project, monkeypatch, case_is_ignored, dies):
    page = project.write("concepts/api.md", "Text.\n")
    words = ("mv", "concepts/api", "concepts/API")
    if dies:
        cut_short(project, monkeypatch, *words)
        if dies == "after the removal":
            page.unlink()
    else:
        project.ok(*words)
    assert project.found("text") == ["concepts/API"]
    project.ok("add", "A fact.", "--untested")
    assert [file.name for file in page.parent.glob("*.md")] == ["API.md"]


def test_rename_that_only_changes_case_is_committed(project):
    project.write("concepts/api.md", "Text.\n")
    project.commit()
    project.write("app.py", "")
    project.git("add", "app.py")
    assert project.ok("mv", "concepts/api", "concepts/API", "--commit")["commit"]
    changed = project.git("show", "--name-status", "--format=")
    assert changed.split() == ["R100", "concepts/api.md", "concepts/API.md"]
    assert project.git("status", "--porcelain") == "A  app.py"


@pytest.mark.parametrize("code", [errno.EIO, errno.EACCES, errno.ENOENT])
def test_index_does_not_remember_that_a_read_once_failed(project, monkeypatch, code):
    """The next reader may be another user, or outside the sandbox."""
    project.memory("m", "The cache is cold.")
    time.sleep(0.06)
    real = work_tree._read_file

    def failing(path):
        return (fail_with(code) if path.endswith("m.json") else real)(path)

    with monkeypatch.context() as patch:
        patch.setattr(work_tree, "_read_file", failing)
        assert project.found("cache") == []
    assert project.found("cache") == ["m"]


@pytest.fixture
def segments(project, monkeypatch):
    monkeypatch.setattr(refresh, "_FEW_FILES", 2)
    for number in range(5):
        project.memory(f"m{number}", f"Topic{number} is known." + " And more." * 2000)
    time.sleep(0.06)
    return lambda: list((project.root / ".git/memory-cli").rglob("entries-*.segment"))


def test_index_that_is_damaged_under_a_warm_process_is_rebuilt(project, segments):
    store = Store(project.root)
    store.search("topic1")
    for file in segments():
        file.write_bytes(b"\xff" * 100)
    assert [match.id for match in store.search("topic2").matches][:1] == ["m2"]


@pytest.mark.posix
def test_two_processes_that_build_the_index_at_once_leave_one(project, segments, monkeypatch):
    once_before(monkeypatch, refresh, "write_segment", lambda: project.found("topic1"))
    project.found("topic1")
    assert len(segments()) == 1


def test_two_work_trees_save_a_checkpoint_at_once(project, tmp_path, monkeypatch):
    project.memory("m", "A fact.")
    project.commit()
    project.git("worktree", "add", "-q", tmp_path / "other")
    other = Project(tmp_path / "other")
    once_before(monkeypatch, refs, "save_files", lambda: other.ok("delete", "m", "--force"))
    assert checkpoint.save_automatic(current(Workspace(project.root)), "Test") == "auto-2"


@pytest.mark.parametrize("variable", ["LITERAL", "GLOB", "ICASE"])
def test_pathspec_mode_of_the_calling_git_is_not_inherited(project, monkeypatch, variable):
    """Magit runs `git --literal-pathspecs`, and git hands that on to its hooks."""
    project.commit()
    monkeypatch.setenv(f"GIT_{variable}_PATHSPECS", "1")
    assert project.ok("add", "A fact.", "-q", "fact", "--commit")["commit"]
    assert project.ok("test", "--at", "HEAD")["total"] == 1
