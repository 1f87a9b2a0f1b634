"""A memory with several committed versions."""

import pytest

A = "memories/a.json"


@pytest.fixture
def commits(repo):
    repo.memory("a", "Deploys go out on Mondays.", ["deploys"], must_include=["Monday"])
    first = repo.commit("Add a", author="writer", date="2026-01-05")
    repo.memory("a", "Deploys go out on Fridays.", ["deploys"], must_include=["Friday"], tags=["x"])
    return first, repo.commit("Move the day", author="editor", date="2026-02-05")
