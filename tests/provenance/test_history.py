import random
import shutil
import subprocess
import sys
from datetime import UTC, date, datetime

import pytest

from memory_cli.git import compare
from memory_cli.provenance import walk
from memory_cli.provenance.history import find_history, growth
from memory_cli.provenance.ledger_cache import ledger_at
from memory_cli.provenance.renames import renamed_to
from memory_cli.results import Refused
from memory_cli.store.revision import Revision
from memory_cli.store.workspace import Workspace

A = "memories/a.json"
CODE = "".join(f"def step_{n}():\n    return {n}\n" for n in range(20))


def actions(history, path):
    return [(version.action, version.path) for version in history.versions(path)]


def ledger(repo):
    workspace = Workspace(repo.root)
    return ledger_at(workspace, workspace.repository, None)


def test_created_and_changed_name_the_author_the_date_and_the_commit(repo):
    repo.memory("a", "one")
    first = repo.commit("Add a", author="writer", date="2026-01-05")
    repo.memory("a", "two")
    second = repo.commit(author="editor")
    repo.write("other.txt", "x")
    repo.commit()
    history = repo.history()
    when = datetime(2026, 1, 5, 12, tzinfo=UTC)
    assert history.creation_commit(A) == (first, when, "writer", "writer@example.com", "Add a")
    assert (history.last_commit(A).id, history.last_commit(A).author) == (second, "editor")


def test_a_repository_with_no_commit_has_an_empty_history(repo):
    repo.memory("a", "one")
    assert repo.history().versions(A) == []
    assert repo.history().last_commit(A) is None


def test_renames_are_followed_there_and_back(repo):
    repo.write("old.py", CODE)
    repo.commit()
    repo.git("mv", "old.py", "new.py")
    repo.write("new.py", CODE + "# edited\n")
    repo.commit()
    repo.git("mv", "new.py", "old.py")
    repo.commit()
    history = repo.history()
    expected = [("renamed", "old.py"), ("renamed", "new.py"), ("added", "old.py")]
    assert actions(history, "old.py") == expected


def test_a_missing_file_is_found_through_committed_and_staged_renames(repo):
    repo.write("a.py", CODE)
    repo.write("gone.py", "unrelated\n")
    repo.commit()
    for old, new in ("ab", "bc"):
        repo.git("mv", f"{old}.py", f"{new}.py")
        repo.write(f"{new}.py", CODE + f"# {new}\n")
        repo.git("rm", "--ignore-unmatch", "gone.py")
        repo.commit()
    assert renamed_to(repo.snapshot(), "a.py") == "c.py"
    repo.git("mv", "c.py", "d.py")
    workspace = Workspace(repo.root)
    places = repo.snapshot(), Revision.staged(workspace), Revision.at(workspace, "HEAD~")
    assert [renamed_to(place, "a.py") for place in places] == ["d.py", "d.py", "b.py"]
    assert [renamed_to(repo.snapshot(), path) for path in ("gone.py", "never.py")] == [None, None]


def test_the_kept_answer_follows_later_commits_and_other_branches(repo):
    repo.write("a.py", CODE)
    start = repo.commit()
    answers = []
    for move in (["mv", "a.py", "b.py"], ["status"], ["mv", "b.py", "c.py"], ["rm", "c.py"]):
        repo.git(*move)
        repo.commit()
        answers.append(renamed_to(repo.snapshot(), "a.py"))
    assert answers == ["b.py", "b.py", "c.py", None]
    repo.git("switch", "-c", "other", start)
    repo.git("mv", "a.py", "z.py")
    repo.commit()
    assert renamed_to(repo.snapshot(), "a.py") == "z.py"


def test_a_new_file_at_a_vacated_path_has_its_own_history(repo):
    repo.write("old.py", CODE)
    repo.commit()
    repo.git("mv", "old.py", "new.py")
    repo.commit()
    repo.write("old.py", "fresh\n")
    repo.commit()
    assert actions(repo.history(), "old.py") == [("added", "old.py")]
    assert actions(repo.history(), "new.py") == [("renamed", "new.py"), ("added", "old.py")]


def test_a_memory_is_followed_by_its_id_not_by_its_looks(repo):
    tags = [f"shared-tag-{n}" for n in range(12)]
    repo.memory("a", "one", tags=tags)
    repo.commit()
    repo.git("rm", A)
    repo.memory("b", "two", tags=tags)
    repo.commit()
    assert repo.git("show", "--name-status", "--format=").startswith("R")
    repo.git("rm", "memories/b.json")
    repo.write("memories/c.json", {"content": "rewritten", "id": "b"})
    repo.commit()
    history = repo.history()
    assert actions(history, A) == [("deleted", A), ("added", A)]
    assert [action for action, _ in actions(history, "memories/c.json")] == ["renamed", "added"]


def test_a_merge_gives_credit_to_the_commit_that_won(repo):
    repo.memory("a", "base")
    repo.memory("b", "base")
    base = repo.commit(date="2026-01-01")
    repo.git("switch", "-c", "kept")
    repo.memory("b", "kept")
    kept = repo.commit(date="2026-01-02")
    repo.git("switch", "-c", "dropped", "main")
    repo.memory("a", "dropped")
    repo.commit(date="2026-01-03")
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "kept")
    repo.git("merge", "--strategy=ours", "dropped")
    history = repo.history()
    assert (history.last_commit(A).id, history.last_commit("memories/b.json").id) == (base, kept)


def test_a_wrong_clock_does_not_reorder_versions(repo):
    repo.memory("a", "one")
    first = repo.commit(date="2030-01-01")
    repo.memory("a", "two")
    second = repo.commit(date="2020-01-01")
    assert [version.commit.id for version in repo.history().versions(A)] == [second, first]


def test_a_folder_may_replace_a_file_and_names_may_be_anything(repo):
    repo.write("x", "file")
    repo.commit()
    (repo.root / "x").unlink()
    repo.write("x/生产 é.txt", "other")
    repo.commit()
    history = repo.history()
    assert actions(history, "x") == [("deleted", "x"), ("added", "x")]
    assert history.blob("x/生产 é.txt") == repo.git("rev-parse", "HEAD:x/生产 é.txt")


@pytest.mark.parametrize("seed", range(3))
def test_an_extended_ledger_equals_a_fresh_one_and_agrees_with_git(repo, seed):
    chance = random.Random(seed)
    branches = ["main", "one", "two"]
    repo.commit("The root, which is never amended")
    repo.write("start", "")
    repo.commit()
    for branch in branches[1:]:
        repo.git("branch", branch)
    for step in range(30):
        repo.git("switch", chance.choice(branches))
        move = chance.choice(["edit", "edit", "edit", "merge", "rebase", "amend"])
        if move in ("merge", "rebase"):
            repo.git(move, "-X", "ours", chance.choice(branches))
        else:
            repo.write(f"d{chance.randrange(2)}/f{chance.randrange(3)}", f"{step}\n")
            repo.git("add", "--all")
            repo.git("commit", "-m", f"Step {step}", *["--amend"] * (move == "amend"))
        extended = ledger(repo)
    shutil.rmtree(repo.root / ".git/memory-cli")
    assert ledger(repo) == extended
    history = repo.history()
    for path in repo.git("ls-files").split():
        assert history.blob(path) == repo.git("rev-parse", f"HEAD:{path}")
        assert history.blob(path) == repo.git("rev-parse", f"{history.last_commit(path).id}:{path}")
        logged = repo.git("log", "--format=%H", "--no-merges", "--full-history", "--", path)
        assert set(logged.split()) <= {version.commit.id for version in history.versions(path)}


def test_only_new_commits_are_read(repo, monkeypatch):
    repo.commit()
    repo.history()
    new = repo.commit()
    read = []
    real = walk.Objects.commit
    monkeypatch.setattr(walk.Objects, "commit", lambda self, id: read.append(id) or real(self, id))
    assert repo.history().tip == new
    assert read == [new]


def test_a_warm_cache_does_not_import_pygit2(repo):
    repo.commit()
    probe = (
        "import pathlib, sys\n"
        "from memory_cli.provenance.history import history_of\n"
        "from memory_cli.store import reading, workspace\n"
        "history_of(reading.current(workspace.Workspace(pathlib.Path(sys.argv[1]))))\n"
        "print('pygit2' in sys.modules)"
    )
    command = [sys.executable, "-c", probe, repo.root]
    runs = [subprocess.check_output(command, text=True).strip() for _ in range(2)]
    assert runs == ["True", "False"]


def test_a_damaged_cache_is_rebuilt(repo):
    repo.commit()
    whole = ledger(repo)
    (cache,) = repo.root.glob(".git/memory-cli/*/history")
    cache.write_bytes(cache.read_bytes()[:-9])
    assert ledger(repo) == whole


def test_a_shallow_clone_is_cut_until_it_is_deepened(repo):
    repo.memory("a", "one")
    first = repo.commit()
    last = repo.commit()
    clone = repo.clone("--depth=1")
    history = clone.history()
    assert (history.cut, history.creation_commit(A).id) == (True, last)
    always = datetime(2000, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
    assert history.count_commits([A], *always) == 0
    clone.git("fetch", "--unshallow")
    assert (clone.history().cut, clone.history().creation_commit(A).id) == (False, first)


def test_linked_work_tree_submodule_detached_head_and_blobless_clone(repo, make_repo):
    repo.memory("a", "one")
    repo.write("old.py", CODE)
    first = repo.commit()
    repo.memory("a", "two")
    repo.git("mv", "old.py", "new.py")
    repo.write("new.py", CODE + "# edited\n")
    second = repo.commit()
    inner = repo.as_submodule_of(make_repo("outer"))
    repo.git("config", "uploadpack.allowFilter", "true")
    assert repo.linked("--detach", first).history().last_commit(A).id == first
    for place in (repo, inner, repo.clone("--filter=blob:none")):
        assert (place.history().creation_commit(A).id, place.history().last_commit(A).id) == (
            first,
            second,
        )


def test_a_sha256_repository_is_refused_with_the_cause(make_repo):
    repo = make_repo("new", "--object-format=sha256")
    repo.commit()
    with pytest.raises(Refused, match=r"pygit2 cannot open.*SHA-256"):
        repo.history()
    assert find_history(repo.snapshot()) is None


def test_commits_are_counted_once_in_their_period(repo):
    commits = []
    for day in ("2026-01-01", "2026-02-01", "2026-03-01", "2026-04-01"):
        repo.write("x.py", day)
        repo.write("y.py", day)
        commits.append(repo.commit(date=day))
    period = datetime(2026, 1, 15, tzinfo=UTC), datetime(2026, 3, 15, tzinfo=UTC)
    history = repo.history()
    assert history.count_commits(["x.py", "y.py"], *period) == 2
    assert [c.id for c in history.commits_since(commits[1][:12], ["x.py"])] == commits[:1:-1]


def test_growth_counts_entries_and_not_their_renames(repo):
    repo.memory("a", "one", ["one"])
    repo.write("concepts/page.md", "# Page\n")
    repo.commit(date="2026-01-01")
    repo.git("mv", A, "memories/renamed.json")
    repo.commit(date="2026-01-02")
    repo.git("rm", "concepts/page.md")
    repo.commit(date="2026-01-03")
    assert growth(repo.snapshot()) == [(date(2026, 1, 1), 2), (date(2026, 1, 3), 1)]


def test_comparisons_reach_the_staging_area_and_survive_a_lost_commit(repo):
    repo.write("old.py", CODE)
    first = repo.commit()
    repo.git("mv", "old.py", "new.py")
    repo.write("new.py", CODE + "# edited\n")
    repository = Workspace(repo.root).repository
    for staged in (False, True):
        assert compare.renames(repository, first, staged=staged) == {"old.py": "new.py"}
    assert compare.file_at(repository, first, "old.py") == CODE.encode()
    for lost in ("0" * 40, "--stat"):
        assert compare.renames(repository, lost) == {}
        assert compare.file_at(repository, lost, "old.py") is None
