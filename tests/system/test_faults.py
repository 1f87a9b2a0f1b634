"""Nothing is lost under contention, kills or a failing machine."""

import os
import shutil
import subprocess
import sys
from itertools import chain

import faults
import pytest

from tests.project import warning_codes

if sys.platform != "linux":
    pytest.skip("the faults are injected through Linux", allow_module_level=True)


@pytest.mark.parametrize("work_trees", [1, 2])
def test_parallel_processes_lose_nothing(tmp_path, work_trees):
    assert faults.contend(tmp_path, 8, 24, work_trees=work_trees).faults == []


@pytest.mark.parametrize("verb", faults.KILL_TARGETS)
def test_killed_writer_leaves_the_store_whole(tmp_path, verb):
    kills, found = faults.kill_writers(
        tmp_path, verb, every=4 if "--now" not in faults.KILL_TARGETS[verb] else 9
    )
    assert (kills > 1, found) == (True, [])


def test_failing_machine_gets_an_answer_or_a_clear_error(tmp_path):
    assert faults.failing_machine(tmp_path).faults == []


@pytest.mark.parametrize(("verb", "every"), [("add", 3), ("ingest", 1)])
def test_full_disk_leaves_the_store_whole(tmp_path, verb, every):
    with faults.small_disk(tmp_path) as disk:
        if disk is None:
            pytest.skip("this user may not mount a tmpfs")
        trials, found = faults.filling_disk(tmp_path, disk, verb, every)
    assert (trials > 1, found) == (True, [])


@pytest.mark.parametrize("mode", ["--json", "--text"])
def test_output_to_a_full_disk_is_an_error(project, mode):
    project.memory("m", "A fact.")
    with open("/dev/full", "wb") as full:
        command = [sys.executable, "-m", "memory_cli", "list", mode]
        env = {**os.environ, "MEMORY_CLI_DEBUG": ""}
        done = subprocess.run(
            command, cwd=project.root, env=env, stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in done.stderr


@pytest.mark.parametrize("typed_in", ["utf-8", "latin-1"])
def test_latin_1_locale_gives_the_same_files(project, tmp_path, typed_in):
    make = ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "latin"]
    if not shutil.which("localedef") or subprocess.run(make, capture_output=True).returncode:
        pytest.skip("needs localedef and the sources of locales")
    project.memory("缓存", "Die Größe des Caches.")
    env = {"LOCPATH": str(tmp_path), "LC_ALL": "latin", "PYTHONUTF8": "0"}
    word = os.fsdecode("größe".encode(typed_in))
    assert project.spawn("search", word, env=env).json["matches"][0]["path"] == "memories/缓存.json"
    assert project.spawn("add", "Zebras graze.", "--id", word, "--untested", env=env).code == 0
    assert project.load("memories/größe.json")["id"] == "größe"


def test_temporary_folder_that_others_can_write_to_is_not_used(folder, tmp_path, monkeypatch):
    shared = tmp_path / f"memory-cli-{os.geteuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    folder.ok("init", "--no-git")
    folder.ok("add", "The cache is cold.", "--id", "m", "-q", "cache")
    assert (folder.found("cache"), list(shared.iterdir())) == (["m"], [])


def test_lock_of_a_killed_git_does_not_stop_checkpoints(project):
    for id in "ab":
        project.memory(id, "A fact.")
    assert project.ok("delete", "a", "--force")["checkpoint"] == "auto-1"
    (first,) = (project.root / ".git/refs").rglob("auto-1")
    first.with_name("auto-2.lock").touch()
    assert project.ok("delete", "b", "--force")["checkpoint"] == "auto-3"


def test_closed_output_loses_no_write(tmp_path):
    assert faults.closed_output(tmp_path).faults == []


def test_the_full_run_names_tests_that_exist():
    for node in chain.from_iterable(faults.HELD_BY_TESTS.values()):
        file, _, name = node.partition("::")
        assert f"def {name}" in (faults.TESTS / file).read_text("utf-8")


@pytest.mark.parametrize("revision", ["HEAD", "HEAD^{tree}"])
def test_unreadable_git_object_costs_only_history(tmp_path, revision):
    root = faults.small_store(tmp_path / "store")
    name = subprocess.check_output(["git", "rev-parse", revision], cwd=root, text=True).strip()
    faults.git(root, "rm", "-q", "manifest.json")
    faults.git(root, "commit", "-qm", "Go on")
    (root / ".git/objects" / name[:2] / name[2:]).chmod(0)

    def run(*words):
        return faults.tool(root, *words, limited=faults.obey_permissions)

    assert "Permission denied" in run("show", "m1").json["provenance"]["unavailable"]
    assert warning_codes(run("scores").json) == ["history_unavailable"]
    assert run("history", "m1").json["error"] == "history_unavailable"
