from unittest import mock

from memory_cli.git.repository import Repository
from memory_cli.provenance.renames import renamed_to


def test_a_moved_folder_costs_no_more_runs_of_git_than_one_file(repo):
    names = [f"{number}.py" for number in range(20)]
    for name in names:
        repo.write(f"old/{name}", f"NAME = '{name}'\n")
    repo.commit()
    repo.git("mv", "old", "new")
    repo.commit()
    snapshot = repo.snapshot()
    assert renamed_to(snapshot, "old/0.py") == "new/0.py"
    with mock.patch.object(Repository, "attempt", side_effect=AssertionError):
        assert [renamed_to(snapshot, f"old/{name}") for name in names] == [
            f"new/{n}" for n in names
        ]


def test_a_path_that_was_used_again_follows_its_last_file(repo):
    repo.write("old/a.py", "first = 1\n")
    repo.write("old/b.py", "second = 2\n")
    repo.commit()
    repo.git("mv", "old", "new")
    repo.commit()
    assert renamed_to(repo.snapshot(), "old/b.py") == "new/b.py"
    repo.write("old/a.py", "third = 3\n")
    repo.commit()
    repo.git("mv", "old/a.py", "last.py")
    repo.commit()
    assert renamed_to(repo.snapshot(), "old/a.py") == "last.py"
