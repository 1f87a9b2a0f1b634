"""A store with entries to delete and restore."""

import pytest


@pytest.fixture
def stocked(repo):
    repo.memory("a", "Deploys go out on Tuesdays.", ["deploys"])
    repo.memory("b", "Lunch is at noon.", ["lunch"], edges=[{"to": "a", "relation": "related"}])
    repo.write("concepts/guide.md", "---\nedges: [a]\n---\n# Guide\n")
    repo.write("profile/USER.md", "- Likes tea.\r\n")
    return repo


def names(repo, *flags):
    return [saved["name"] for saved in repo.ok(*flags, "checkpoint", "list")["checkpoints"]]
