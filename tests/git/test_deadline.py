import pytest

from memory_cli.git.deadline import OutOfTime, optional_work, time_limit
from memory_cli.git.repository import Repository


def test_git_is_stopped_only_in_optional_work(project):
    repository = Repository.find(project.root)
    with time_limit(0.05):
        with pytest.raises(OutOfTime), optional_work():
            repository.run("-c", "alias.wait=!exec sleep 1 >&- 2>&-", "wait")
        assert repository.run("version")
