"""A committed store to compare with."""

import pytest

DEPLOY, DEPLOY_TEST = "memories/deploy.json", "test-cases/deploy.json"

GROUPS = ("added", "changed", "retired", "removed")


@pytest.fixture
def base(repo):
    queries = ["production deploys", "tuesdays"]
    demands = {"must_include": ["Tuesday"], "max_rank": 1, "must_not_return": ["lunch"]}
    repo.memory("deploy", "Production deploys go out on Tuesdays.", queries, priority=80, **demands)
    repo.memory("lunch", "Lunch is at noon.", ["lunch"])
    repo.memory("spare", "Spare keys hang by the door.")
    repo.commit()
    return repo


def groups(result):
    return {name: [entry["id"] for entry in result[name]] for name in GROUPS if result[name]}
