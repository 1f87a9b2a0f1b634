"""A store with one memory to edit."""

import pytest


@pytest.fixture
def deploy(project):
    project.memory("deploy-day", "Deploys are on Tuesday.", ["deploy"], must_include=["Tuesday"])
    return project
