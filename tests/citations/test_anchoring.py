import hashlib
import os
from pathlib import Path
from unittest.mock import ANY

import pytest

from tests.project import Project
from tests.support.citing import match, state


def test_a_citation_is_anchored_with_the_digest_of_its_collapsed_text(cited):
    assert cited.load("memories/retries.json")["citations"] == [
        {
            "path": "src/net.py",
            "lines": "1-3",
            "symbol": "retries",
            "commit": cited.git("rev-parse", "HEAD~"),
            "digest": hashlib.sha256(b"def retries(): attempts = 3 return attempts").hexdigest(),
            "fingerprint": ANY,
        }
    ]
    assert state(cited) == "current"


@pytest.mark.posix
def test_a_path_is_stored_from_the_root_however_it_was_typed(cited):
    below = Project(cited.root / "src")
    os.symlink("src/net.py", cited.root / "link.py")
    for typed in ("net.py", "./net.py", "src/net.py", cited.root / "src/net.py", "link.py"):
        below.ok("update", "retries", "--cite", f"{typed}:2")
        [citation] = cited.load("memories/retries.json")["citations"]
        assert (citation["path"], citation["lines"]) == ("src/net.py", "2")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("src/gone.py", "no such file"),
        ("src:1", "is a folder"),
        ("src/net.py:7-99", "has 8 lines"),
        ("src/net.py:3-1", "first to last"),
        ("src/net.py:0", "count from 1"),
        ("src/net.py:4-5", "blank"),
        ("src/net.py::retires", "Did you mean retries?"),
        ("src/net.py::", "no definition"),
    ],
)
def test_what_is_not_there_is_refused(cited, typed, cause):
    before = cited.files()
    assert cause in cited.fails("add", "A fact.", "-q", "fact", "--cite", typed)["message"]
    assert cited.files() == before


@pytest.mark.parametrize("path", [".git/note", ".env", "to-env", "out", "../outside", "deep/x"])
@pytest.mark.posix
def test_forbidden_files_are_refused_and_never_read(cited, path, monkeypatch):
    cited.write(".env", "PRIVATE=1\n")
    cited.write(".git/note", "PRIVATE=1\n")
    cited.write("../outside", "PRIVATE=1\n")
    cited.write("../folder/x", "PRIVATE=1\n")
    for link, target in {"to-env": ".env", "out": "../outside", "deep": "../folder"}.items():
        os.symlink(target, cited.root / link)
    cited.commit()
    assert cited.fails("update", "retries", "--cite", path)["error"] == "unsafe_citation"

    digest = hashlib.sha256(" ".join(cited.read(path).split()).encode()).hexdigest()
    cited.memory(
        "retries", "Uploads are retried.", citations=[{"path": path, "digest": digest}, path]
    )
    opened, read_bytes = [], Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda p: opened.append(p.resolve()) or read_bytes(p))
    assert "not read" in match(cited)["stale_reason"]
    assert "PRIVATE" not in cited.ok("verify", "retries", "--packet")["prompt"]
    assert cited.ok("verify", "retries")["results"][0]["outcome"] == "flagged_needs_review"
    cited.fails("verify", "retries", "--confirm")
    assert opened
    assert (cited.root / path).resolve() not in opened


def test_a_file_in_a_submodule_can_be_cited_unless_that_ignores_it(cited, tmp_path):
    library = Project(tmp_path / "library")
    library.git("init")
    library.write("lib.py", "x = 1\n")
    library.write(".gitignore", "local.py\n")
    library.commit()
    cited.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor")
    cited.write("vendor/local.py", "x = 1\n")
    assert (
        cited.fails("update", "retries", "--cite", "vendor/local.py")["error"] == "unsafe_citation"
    )
    cited.ok("update", "retries", "--cite", "vendor/lib.py::x")
    cited.commit()
    assert "stale" not in match(cited, "--at", "HEAD")
    cited.write("vendor/lib.py", "x = 2\n")
    assert match(cited)["stale"]
