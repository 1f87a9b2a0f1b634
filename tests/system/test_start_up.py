"""The shortcuts that keep start-up short change nothing else."""

import subprocess
import sys

import pytest
from platformdirs import user_data_path

from memory_cli import Store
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


@pytest.mark.parametrize("words", [["search", "deploy"], ["hook"]])
def test_a_search_and_a_prompt_load_nothing_heavy(tmp_path, words):
    Store.init(tmp_path).add("Deploys go out on Tuesdays.", untested=True, pinned=True)
    event = b'{"hook_event_name": "UserPromptSubmit", "prompt": "when do deploys go out"}'
    command = [sys.executable, "-X", "importtime", "-m", "memory_cli", *words]
    for _ in range(2):  # the first fills the caches
        done = subprocess.run(command, cwd=tmp_path, input=event, capture_output=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert b"Tuesdays" in done.stdout
    assert loaded.isdisjoint({"atexit", "threading", "subprocess", "memory_cli.citations.checker"})
    assert "inspect" not in loaded or sys.version_info >= (3, 12)
    assert ("memory_cli.search.ranking" in loaded) == (words != ["hook"])
