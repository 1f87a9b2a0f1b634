import os
import shutil

import pytest


@pytest.mark.posix
def test_a_checkpoint_that_finds_no_room_leaves_no_crash_report(project, tmp_path, monkeypatch):
    project.write("concepts/a.md", os.urandom(20_000).hex())
    limited = f"#!/bin/sh\ntrap '' XFSZ\nulimit -f 8\nexec {shutil.which('git')} \"$@\"\n"
    project.write(tmp_path / "bin/git", limited).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    told = project.fails("checkpoint", "create", "one")["message"]
    assert "fast-import failed" in told
    assert "crash" not in told
    assert list(project.root.glob(".git/fast_import_crash*")) == []
