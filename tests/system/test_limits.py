"""Each stated limit is refused clearly, under a cap on memory and on processor time."""

import os
import resource
import sys
from functools import partial

import faults
import pytest

from memory_cli.git import trees
from memory_cli.store import limits

if sys.platform != "linux":
    pytest.skip("the caps are set through Linux", allow_module_level=True)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("start", "piece"), [('{"content": "', '\\"'), ("", "```a\n"), ("```\n", " "), ("```\n", "`")]
)
def test_unclosed_json_of_the_largest_size_is_refused_under_a_cap_on_time(project, start, piece):
    project.write("memories/cut.json", start + piece * (limits.FILE_BYTES // len(piece) - 20) + "x")
    (warning,) = faults.tool(project.root, "search", "cache", limited=capped).json["warnings"]
    assert "Not valid JSON" in warning["message"]


def test_huge_file_in_git_is_refused_unread(project, monkeypatch):
    project.memory("good", "The cache is cold.")
    project.write("memories/huge.json", bytes(limits.FILE_BYTES + 1))
    project.commit()
    huge, read_blobs = project.git("rev-parse", "HEAD:memories/huge.json"), trees.read_blobs
    read = []
    monkeypatch.setattr(trees, "read_blobs", lambda r, ids: read.extend(ids) or read_blobs(r, ids))
    (project.root / "memories/huge.json").unlink()
    result = project.ok("search", "cache", "--at", "HEAD")
    assert ([match["id"] for match in result["matches"]], huge in read) == (["good"], False)
    assert "2 MiB" in result["warnings"][0]["message"]


@pytest.mark.parametrize(
    ("path", "words", "told"),
    [
        (".write/journal.json", ["add", "A fact.", "--untested"], "too large"),
        ("memories/huge.json", ["checkpoint", "create", "all"], "2 MiB"),
        ("huge.json", ["add", "--file", "huge.json"], "256 MiB"),
    ],
)
def test_huge_file_stops_a_writer_clearly_under_a_cap_on_memory(project, path, words, told):
    os.truncate(project.write(path, ""), 8 * 2**30)
    answer = faults.tool(project.root, *words, limited=capped)
    assert (answer.code, told in answer.json["message"]) == (1, True)


def test_change_too_large_for_its_journal_is_refused(project, monkeypatch):
    before = project.files()
    monkeypatch.setattr(limits, "INPUT_BYTES", 100)
    assert project.fails("add", "A fact.", "-q", "fact")["error"] == "too_large"
    assert project.files() == before


def test_running_out_of_memory_is_not_called_a_bug(project):
    project.write("many.json", "[" + "[[]]," * 10**7 + "[]]")
    debugless = partial(os.environ.pop, "MEMORY_CLI_DEBUG")
    answer = faults.tool(
        project.root, "add", "--file", "many.json", limited=lambda: (capped(), debugless())
    )
    assert answer.json["error"] == "out_of_memory"


def test_limits_are_refused_under_a_cap_on_memory(project):
    project.memory("good", "The cache is cold.")
    with (project.root / "memories/huge.json").open("wb") as sparse:
        sparse.truncate(8 * 2**30)
    project.write("memories/deep.json", '{"id": "d", "x": ' + "[" * 500_000)
    laughs = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    project.write("concepts/bomb.md", f"---\na0: &a0 [x]\n{laughs}tags: *a12\n---\nText.\n")
    result = faults.tool(project.root, "search", "cache", limited=capped).json
    messages = {warning["path"]: warning["message"] for warning in result["warnings"]}
    assert [match["id"] for match in result["matches"]] == ["good"]
    assert "2 MiB" in messages["memories/huge.json"]
    assert "nested" in messages["memories/deep.json"]
    assert "alias" in messages["concepts/bomb.md"].lower()
    long_query = "x " * limits.QUERY_CHARS
    assert (
        faults.tool(project.root, "search", long_query, limited=capped).json["error"] == "too_large"
    )
