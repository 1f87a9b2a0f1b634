"""What has been released keeps working: the interface, and the stores that were written."""

import shutil
from pathlib import Path

import pytest

from tests.released import interface

STORES = Path(__file__).parent / "stores"


def test_nothing_of_the_interface_is_gone():
    assert sorted(interface.recorded() - interface.current()) == []


def test_what_is_new_in_the_interface_is_recorded():
    new = sorted(interface.current() - interface.recorded())
    assert new == [], "run: python -m tests.released.interface"


def check_out(folder, release):
    """Commit the store that `release` wrote, and give its memories by id."""
    shutil.copytree(STORES / release, folder.root, dirs_exist_ok=True)
    folder.git("init", "-q")
    folder.commit()
    return {path.stem: folder.load(path) for path in folder.root.glob(".memory/memories/*.json")}


@pytest.mark.parametrize("written", ["0.1.0"])
def test_store_of_a_release_opens_whole_and_unchanged(folder, written):
    memories = check_out(folder, written)
    before = folder.files()
    listed = {row["id"]: row for row in folder.ok("list")["memories"]}
    assert listed.keys() == {*memories, "concepts/ops/releases", "concepts/onboarding"}
    assert all(folder.ok("show", id)["memory"] == memory for id, memory in memories.items())
    assert [id for id, row in listed.items() if row.get("stale")] == []
    assert folder.ok("show", "retries")["citations"][0]["state"] == "current"
    assert folder.ok("test", "--strict")["total"] == 7
    assert folder.ok("validate", "--strict")["edge_count"] == 4
    assert len(folder.ok("review", "list", "--all")["reviews"]) == 2
    block = folder.ok("context")["text"]
    assert all(text in block for text in ("Never force-push", "Prefers short answers", "Tag 1.2"))
    assert folder.files() == before


def test_store_with_prompts_imports_and_layers_opens_whole_and_unchanged(folder):
    memories = check_out(folder, "0.2.0")
    before = folder.files()
    listed = {row["id"]: row for row in folder.ok("list")["memories"]}
    assert listed.keys() == {*memories, "concepts/releases"}
    assert all(folder.ok("show", id)["memory"] == memory for id, memory in memories.items())
    assert [id for id, row in listed.items() if row.get("stale")] == []
    assert folder.ok("test", "--strict")["total"] == 6
    assert folder.ok("validate", "--strict")["ok"]
    assert len(folder.ok("review", "list")["reviews"]) == 1
    assert folder.ok("import", "AGENTS.md")["added"] == 0
    assert "Never commit customer data" in folder.ok("context")["text"]
    assert "plain text" not in folder.ok("context", "What log format do services use?")["text"]
    assert folder.files() == before


def test_what_a_released_store_noted_of_the_code_keeps_its_meaning(folder):
    memories = check_out(folder, "0.2.0")

    def stale():
        return {row["id"] for row in folder.ok("list", "--stale")["memories"]}

    folder.write("upload.py", "RETRIES=3  # per file\n")
    folder.write("package.json", {"name": "app", "scripts": {"test": "vitest run"}})
    assert stale() == set()
    folder.write("upload.py", "RETRIES = 5\n")
    folder.write("package.json", {"scripts": {"test": "jest"}})
    folder.write("AGENTS.md", "# Rules\n")
    folder.git("rm", "-q", "scripts/gen.sh")
    assert stale() == memories.keys() - {"json-logs"}
