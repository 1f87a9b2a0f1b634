"""`memory.include` is found wherever git finds it, and git starts only if it may be there."""

import pytest

from memory_cli.git.config import included_paths
from memory_cli.git.repository import Repository


@pytest.mark.parametrize(
    "section",
    [
        "[include]\n\tpath = ~/shared/one # ours\n",
        '[includeIf "gitdir:**"]\r\n\tPath = "shared/one"\r\n',
        "[include] path=shared/one\n",
    ],
)
def test_included_files_are_followed(project, private_environment, monkeypatch, section):
    home, repository = private_environment, Repository.find(project.root)
    (home / ".gitconfig").write_bytes(section.encode())
    (home / "shared").mkdir()
    (home / "shared/one").write_text("[include]\npath = two\npath = absent\n")
    (home / "shared/two").write_text("[core]\neditor = vi\n")
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert included_paths(repository) == []
    (home / "shared/two").write_text("[Memory]\ninclude = ../org\n")
    assert included_paths(repository) == ["../org"]
