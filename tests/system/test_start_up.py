"""The shortcuts that keep start-up short change nothing else."""

import subprocess
import sys

import pytest
from platformdirs import user_data_path

from memory_cli.store.workspace import personal_root


@pytest.mark.parametrize("data_home", [None, "", "/srv/data", "relative"])
def test_personal_store_is_where_platformdirs_puts_it(monkeypatch, data_home):
    monkeypatch.delenv("MEMORY_CLI_USER_STORE")
    if data_home is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data_home)
    assert personal_root() == user_data_path("memory-cli", appauthor=False) / "personal"


def test_whoosh_still_works_in_full_after_its_quick_import(tmp_path):
    program = """
import sys, memory_cli.index.segment
assert "pickle" not in sys.modules
from whoosh import fields, index
made = index.create_in(".", fields.Schema(text=fields.TEXT(stored=True)))
with made.writer() as writer:
    writer.add_document(text="hello")
print(index.open_dir(".").searcher().document(text="hello"))
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stdout.strip() == b"{'text': 'hello'}", done.stderr
