import shutil

import pytest

from memory_cli.git.deadline import time_limit
from tests.project import Project
from tests.support.cited import NET
from tests.support.citing import state

FROM_FILE = ("-c", "protocol.file.allow=always")


def clone(project, folder, *flags):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", *flags, project.root.as_uri(), folder)
    return Project(folder)


def assert_unknown(project):
    head = project.git("rev-parse", "HEAD")
    assert state(project) == "unknown"
    assert project.ok("list", "--stale")["memories"] == []
    assert "unknown" in project.ok("maintain", "--commit")["warnings"][0]["message"]
    assert project.ok("verify", "retries")["results"][0]["outcome"] == "unknown"
    assert project.fails("verify", "retries", "--confirm")["error"] == "citation_unknown"
    assert (project.git("status", "--porcelain"), project.git("rev-parse", "HEAD")) == ("", head)


@pytest.fixture
def vendored(project, tmp_path):
    library = Project(tmp_path / "library")
    library.git("init")
    library.write("net.py", NET)
    library.commit()
    project.git(*FROM_FILE, "submodule", "add", library.root, "vendor")
    words = ("add", "Uploads are retried three times.", "--id", "retries", "-q", "uploads")
    project.ok(*words, "--cite", "vendor/net.py::retries")
    project.commit()
    return project


@pytest.mark.parametrize("renamed", [False, True])
def test_a_file_outside_a_sparse_checkout(cited, renamed):
    if renamed:
        cited.git("mv", "src", "lib")
        cited.commit()
    cited.git("sparse-checkout", "set", "memories", "test-cases", "concepts", "schemas")
    assert_unknown(cited)


def test_a_file_that_is_deleted_is_gone_in_a_sparse_and_shallow_clone_too(cited, tmp_path):
    cited.git("rm", "src/net.py")
    cited.commit()
    partial = clone(cited, tmp_path / "partial", "--depth=2")
    partial.git("sparse-checkout", "set", "memories", "test-cases")
    assert state(partial) == "missing"


@pytest.mark.parametrize("flag", ["--depth=1", "--filter=blob:none"])
def test_a_rename_that_the_clone_cannot_follow(cited, edit, tmp_path, flag):
    edit("seconds = 30", "seconds = 60")
    cited.git("mv", "src/net.py", "src/client.py")
    cited.commit()
    assert_unknown(clone(cited, tmp_path / "partial", flag))


def test_an_empty_submodule(vendored, tmp_path):
    assert_unknown(clone(vendored, tmp_path / "plain"))


def test_diff_sees_a_change_inside_a_submodule(vendored, edit):
    edit("attempts = 3", "attempts = 5", "vendor/net.py")
    Project(vendored.root / "vendor").commit()
    vendored.commit()
    shutil.rmtree(vendored.root / ".git/memory-cli")
    for revisions in ("HEAD~", "HEAD~..HEAD"):
        [stale] = vendored.fails("diff", revisions, "--fail-on", "stale")["stale"]
        assert "three is now five" in stale["reason"]


def test_what_there_is_no_time_for_is_unknown_and_is_not_remembered(stale):
    with time_limit(0):
        assert state(stale) == "unknown"
        assert "was not checked" in stale.text("context", "how often are uploads retried")
    assert state(stale) == "changed"


def test_a_folder_that_is_partly_checked_out_is_not_stale(cited):
    cited.write("src/deep/a.py", "a = 1\n")
    cited.write("src/other/b.py", "b = 1\n")
    cited.ok("update", "retries", "--cite", "src")
    cited.commit()
    cited.git("sparse-checkout", "set", "memories", "test-cases", "src/deep")
    assert cited.ok("list", "--stale")["memories"] == []


@pytest.mark.parametrize("is_pasted", [True, False])
def test_a_definition_that_moved_out_of_a_sparse_checkout(cited, is_pasted):
    cited.write("src/net.py", "pass\n")
    cited.write("lib/policy.py", "".join(f"a{n} = 1\n" for n in range(30)) + NET * is_pasted)
    cited.commit()
    cited.git("sparse-checkout", "set", "memories", "test-cases", "concepts", "schemas", "src")
    if is_pasted:
        assert_unknown(cited)
        cited.git("sparse-checkout", "disable")
    assert state(cited) == ("moved" if is_pasted else "changed")
