import pytest

from memory_cli.store import checkpoint, limits
from tests.support.stocked import names


def test_restore_goes_back_and_can_itself_be_undone(stocked):
    repo = stocked
    head = repo.commit()
    repo.memory("uncommitted", "Never added to git.")
    repo.write("memories/broken.json", b"\xff{")
    repo.write("code.py", "staged\n")
    repo.git("add", "code.py")
    index, saved = (repo.root / ".git/index").read_bytes(), repo.files()
    repo.ok("checkpoint", "create", "good")
    (repo.root / "memories/uncommitted.json").unlink()
    (repo.root / "memories/broken.json").unlink()
    repo.memory("newer", "Added since.")
    repo.edit("memories/a.json", priority=10)
    repo.write("code.py", "edited since\n")
    replaced = repo.files()
    repo.ok("checkpoint", "restore", "good", "--dry-run")
    assert repo.files() == replaced
    result = repo.ok("checkpoint", "restore", "good")
    assert result["removed"] == ["memories/newer.json"]
    assert repo.files() == saved | {"code.py": b"edited since\n"}
    repo.ok("checkpoint", "restore", result["checkpoint"])
    assert repo.files() == replaced
    assert (repo.git("rev-parse", "HEAD"), (repo.root / ".git/index").read_bytes()) == (head, index)


def test_a_checkpoint_needs_no_commit_or_identity_and_survives_gc(stocked, private_environment):
    (private_environment / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    stocked.git("config", "core.autocrlf", "true")
    stocked.write('memories/odd "name" é.json', "{}")
    stocked.write("concepts/large.md", b"x" * (limits.FILE_BYTES + 100))
    saved = stocked.files()
    stocked.ok("checkpoint", "create", "first")
    stocked.git("gc", "--prune=now")
    stocked.git("fsck", "--strict")
    for path in saved.keys() - {"memory.config.json"}:
        (stocked.root / path).unlink()
    stocked.ok("checkpoint", "restore", "first")
    assert stocked.files() == saved


def test_restore_across_a_change_of_the_pages_folder_loses_nothing(stocked):
    stocked.ok("checkpoint", "create", "old")
    stocked.configure(pages={"dir": "docs"})
    stocked.write("docs/manual.md", "# Manual\n")
    stocked.write("concepts/guide.md", "No page today, and never committed.\n")
    assert "concepts/guide.md" in stocked.fails("checkpoint", "restore", "old")["message"]
    (stocked.root / "concepts/guide.md").unlink()
    stocked.ok("checkpoint", "restore", "old")
    assert stocked.read("docs/manual.md") == "# Manual\n"
    assert "# Guide" in stocked.read("concepts/guide.md")


@pytest.mark.parametrize("name", ["", "a b", "../x", "a/b", "x.lock", "a..b", "auto-1", "x~1", "."])
def test_a_name_that_git_or_a_file_system_would_not_take_is_refused(stocked, name):
    assert stocked.fails("checkpoint", "create", name)["error"] == "invalid"
    assert names(stocked) == []


def test_names_are_unique_and_each_store_has_its_own(stocked):
    stocked.ok("checkpoint", "create", "数据")
    stocked.ok("checkpoint", "create", "one")
    assert stocked.fails("checkpoint", "create", "ONE")["error"] == "exists"
    stocked.write("other/memory.config.json", {"format": 1})
    assert names(stocked, "--store", "other") == []
    stocked.ok("checkpoint", "delete", "one")
    assert names(stocked) == ["数据"]
    assert stocked.fails("checkpoint", "restore", "one")["error"] == "not_found"


def test_only_the_last_fifty_automatic_ones_are_kept(stocked):
    stocked.ok("checkpoint", "create", "mine")
    made = [checkpoint.save_automatic(stocked.snapshot(), "test") for _ in range(52)]
    assert [name for name in names(stocked) if name != "mine"] == made[:1:-1]
    assert "mine" in names(stocked)


def test_read_only_mode_writes_no_ref(stocked, monkeypatch):
    monkeypatch.setenv("MEMORY_CLI_READ_ONLY", "1")
    assert stocked.fails("checkpoint", "create", "x")["error"] == "read_only"
    assert names(stocked) == []


def test_checkpoint_alone_lists_and_commit_has_nothing_to_commit(stocked):
    head = stocked.commit()
    stocked.ok("checkpoint", "create", "one", "--commit")
    assert [saved["name"] for saved in stocked.ok("checkpoint")["checkpoints"]] == ["one"]
    stocked.ok("checkpoint", "delete", "one", "--commit")
    assert (names(stocked), stocked.git("rev-parse", "HEAD")) == ([], head)
